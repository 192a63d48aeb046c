package jobtracker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker/sched"
)

// queues says which queues there are, and which take jobs. It is safe for concurrent use.
type queues struct {
	// anyName is for a cluster of one user, whose jobs may name a queue that means something elsewhere.
	anyName    bool
	refreshing sync.Mutex
	current    atomic.Pointer[[]queue]
}

type queue struct {
	name    string
	stopped bool

	label, labelPolicy string
}

func (jt *JobTracker) openQueues() error {
	list, err := readQueues(jt.Settings)
	jt.queues.anyName = jt.Transient
	jt.queues.current.Store(&list)
	return err
}

func readQueues(s *conf.Settings) (list []queue, err error) {
	if s, err = s.WithQueueACLs(); err != nil {
		return nil, err
	}
	for _, name := range conf.QueueNames.Get(s) {
		state, label, policy := conf.QueueState.For(name), conf.QueueLabel.For(name), conf.QueueLabelPolicy.For(name)
		if err := errors.Join(state.Check(s), policy.Check(s)); err != nil {
			return nil, err
		}
		if _, err := sched.ParseExpression(label.Get(s)); err != nil {
			return nil, label.Invalid(s, err.Error())
		}
		if queueNamed(list, name) == nil {
			list = append(list, queue{name, state.Get(s) == "STOPPED", label.Get(s), policy.Get(s)})
		}
	}
	if list == nil {
		return nil, conf.QueueNames.Invalid(s, "there must be at least one queue")
	}
	return list, nil
}

func queueNamed(list []queue, name string) *queue {
	if i := slices.IndexFunc(list, func(q queue) bool { return q.name == name }); i >= 0 {
		return &list[i]
	}
	return nil
}

func (q *queues) list() []queue { return *q.current.Load() }

// exists fails if there is no such queue.
func (q *queues) exists(name string) error {
	if q.anyName || queueNamed(q.list(), name) != nil {
		return nil
	}
	var names []string
	for _, known := range q.list() {
		names = append(names, known.name)
	}
	return fmt.Errorf("Queue %q does not exist; set %s to one of %s", name, conf.Queue.Name(), strings.Join(names, ", ")) //nolint:staticcheck // Hadoop's words
}

// running fails if the queue is stopped.
func (q *queues) running(name string) error {
	if found := queueNamed(q.list(), name); found != nil && found.stopped {
		return fmt.Errorf("Queue %q is not running", name) //nolint:staticcheck // Hadoop's words
	}
	return nil
}

// refreshQueues changes the queues and their access lists, or else nothing.
func (jt *JobTracker) refreshQueues(s *conf.Settings) error {
	jt.queues.refreshing.Lock()
	defer jt.queues.refreshing.Unlock()
	list, err := readQueues(s)
	if err != nil {
		return err
	}
	for _, old := range jt.queues.list() {
		if queueNamed(list, old.name) == nil {
			return errors.New("the queue " + old.name + " is gone from " + conf.QueueNames.Name() + "; a queue can be stopped now, but removed only by a restart")
		}
	}
	for i, q := range list {
		if queueNamed(jt.queues.list(), q.name) == nil {
			list[i].stopped = true
		}
	}
	if err := jt.policy.ReloadACLs(s); err != nil {
		return err
	}
	jt.queues.current.Store(&list)
	jt.post(jt.relabelJobs)
	return nil
}

func (jt *JobTracker) unfinishedByQueue() map[string]int {
	counts := map[string]int{}
	for _, j := range jt.active {
		counts[j.Queue]++
	}
	return counts
}

func (jt *JobTracker) getQueues(ctx context.Context, query *protocol.QueueQuery) (*protocol.Queues, error) {
	who, err := jt.actingAs(ctx, query.User)
	if err != nil {
		return nil, err
	}
	unfinished, err := ask(ctx, jt, func() (map[string]int, error) { return jt.unfinishedByQueue(), nil })
	if err != nil {
		return nil, err
	}
	answer := &protocol.Queues{User: who.User}
	for _, q := range jt.queues.list() {
		answer.Queues = append(answer.Queues, protocol.Queue{
			Name: q.name, Stopped: q.stopped, Unfinished: unfinished[q.name],
			MaySubmit: jt.policy.MaySubmit(who, q.name) == nil, MayAdminister: jt.policy.AdministersJobs(who, q.name),
		})
	}
	return answer, nil
}
