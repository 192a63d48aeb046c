// Package tasktracker is the daemon that runs a JobTracker's tasks on one machine.
//
// It runs no task itself. Each job gets a process, under the account of its user,
// which runs the same worker as a local job does and keeps the maps' output. One
// goroutine owns the daemon's state, and never waits for anything but work.
package tasktracker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/mem"
	"github.com/howdah-mr/howdah/internal/node"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// Config is what a TaskTracker is started with.
type Config struct {
	Settings *conf.Settings
	// Credential is the cluster's own.
	Credential *auth.Credential
	JobTracker string // its address
	Listener   net.Listener
	// Host is the name by which others reach the listener.
	Host    string
	Machine node.Machine
	Log     *slog.Logger

	// Private says that the cluster is one command's, which runs one job at a time. The
	// TaskTracker then ends once the JobTracker has been out of reach for Patience.
	Private  bool
	Patience time.Duration
	// Shared says that a private cluster runs several jobs at once after all.
	Shared bool
}

// TaskTracker is a running daemon.
type TaskTracker struct {
	Config
	client   *protocol.Client
	capacity node.Capacity
	accounts *auth.Accounts
	cache    cache
	hello    protocol.Hello // the part that never changes

	ctx        context.Context
	stop       context.CancelCauseFunc
	work       chan func()
	background sync.WaitGroup
	processes  sync.Map // name to *process, for shuffle connections to find
	connected  atomic.Bool

	// The rest belongs to the goroutine that runs work.
	session     *protocol.Outbox[protocol.Report] // nil or closed while there is no connection
	epoch       int64
	heartbeat   *time.Ticker
	jobs        map[tracker.JobID]*job
	attempts    map[tracker.AttemptID]*attempt
	queued      [2][]*attempt // by Kind
	running     [2][]*attempt
	notBefore   time.Time // the next start, when they are to be slow
	totalMemory int64     // for the buffers of jobs' processes
	freeMemory  int64     // that no job's process has claimed
	guards
}

var errStopped = errors.New("the TaskTracker is stopping")

// Open checks the settings and the machine. Run must follow.
func Open(c Config) (tt *TaskTracker, err error) {
	s := c.Settings
	tt = &TaskTracker{
		Config: c, client: protocol.NewClient(c.JobTracker, c.Credential), work: make(chan func(), 256),
		jobs: map[tracker.JobID]*job{}, attempts: map[tracker.AttemptID]*attempt{}, guards: newGuards(s),
		cache: cache{settings: s, lasting: !c.Private},
	}
	tt.ctx, tt.stop = context.WithCancelCause(context.Background())
	if tt.capacity, err = node.Measure(s, c.Machine); err != nil {
		return nil, err
	}
	if tt.accounts, err = auth.NewAccounts(s, c.Credential.User()); err != nil {
		return nil, err
	}
	tt.totalMemory = cmp.Or(conf.Memory.Get(s)<<20, min(mem.Available(), tt.capacity.Machine.MemoryMB<<20)/2)
	tt.freeMemory = tt.totalMemory
	address := net.JoinHostPort(c.Host, strconv.Itoa(c.Listener.Addr().(*net.TCPAddr).Port))
	tt.hello = protocol.Hello{
		Version: protocol.Version, Name: "tracker_" + address, Instance: rand.Text(), Host: c.Host, Address: address,
		Platform: protocol.Platform, Slots: [2]int{tt.capacity.MapSlots, tt.capacity.ReduceSlots},
		Prefetch:         int(conf.PrefetchMaps.Get(s).Float()*float64(tt.capacity.MapSlots) + 0.5),
		Ephemeral:        tt.capacity.EphemeralSlots,
		SeparateAccounts: tt.accounts.Separate() == nil,
	}
	_, err = tt.cache.open(nil)
	return tt, err
}

// Run serves until ctx ends or the JobTracker refuses this machine, and leaves no task running.
func (tt *TaskTracker) Run(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { tt.stop(errStopped) })()
	tt.heartbeat = time.NewTicker(time.Second)
	defer tt.heartbeat.Stop()
	statuses := node.NewMonitor(tt.Settings).Watch(tt.ctx)
	tt.status = <-statuses
	tt.background.Go(func() { tt.stop(tt.serve()) })
	tt.background.Go(func() { tt.stop(tt.stayConnected()) })
	tt.Log.Info("serving", "address", tt.hello.Address, "maps", tt.capacity.MapSlots, "reduces", tt.capacity.ReduceSlots)
	for tt.ctx.Err() == nil {
		select {
		case f := <-tt.work:
			f()
		case <-tt.heartbeat.C:
			tt.guard()
			tt.dismissStuck()
			tt.report()
		case tt.status = <-statuses:
			tt.reportHealth()
		case <-tt.ctx.Done():
		}
		tt.startQueued()
	}
	for id := range tt.jobs {
		tt.release(id)
	}
	tt.background.Wait()
	for range statuses { //nolint:revive // it closes once the health script is dead
	}
	err := tt.cache.close()
	if cause := context.Cause(tt.ctx); !errors.Is(cause, errStopped) {
		err = errors.Join(cause, err)
	}
	return err
}

// post has the owning goroutine run f, unless the daemon is stopping.
func (tt *TaskTracker) post(f func()) {
	select {
	case tt.work <- f:
	case <-tt.ctx.Done():
	}
}

// ask has the owning goroutine answer a question.
func ask[T any](ctx context.Context, tt *TaskTracker, question func() T) (answer T, err error) {
	answered := make(chan T, 1)
	go tt.post(func() { answered <- question() })
	select {
	case answer = <-answered:
		return answer, nil
	case <-ctx.Done():
		return answer, errors.New("the TaskTracker is stuck or stopping")
	}
}

// tell reports to the JobTracker if it can be reached. Whatever matters is in the next Hello.
func (tt *TaskTracker) tell(report protocol.Report) {
	if tt.session != nil {
		tt.session.Post(report)
	}
}
