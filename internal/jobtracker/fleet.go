package jobtracker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"connectrpc.com/connect"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/sharing"
	"github.com/howdah-mr/howdah/internal/topology"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// link is one connection of a TaskTracker. The tracker knows each as a new worker.
type link struct {
	protocol.Hello
	*protocol.Outbox[protocol.Order]
	id        tracker.WorkerID
	remote    string // the address that it came from
	lastHeard time.Time
	hangUp    func()
}

type fleet struct {
	links  map[tracker.WorkerID]*link
	order  []*link // of joining
	lastID tracker.WorkerID
	// instances has the latest of each name, to tell a TaskTracker that was started again.
	instances map[string]string

	hosts       *topology.Hosts
	racks       *topology.Racks
	expiry      time.Duration
	heartbeat   time.Duration
	lastRetired time.Time
	nextIssues  time.Time // of the jobs' bulletins
	ticks       int
	tally       tally
}

func (jt *JobTracker) openFleet() (err error) {
	jt.fleet = fleet{links: map[tracker.WorkerID]*link{}, instances: map[string]string{}, expiry: conf.TrackerExpiry.Get(jt.Settings)}
	if jt.hosts, err = topology.LoadHosts(jt.Settings); err == nil {
		jt.racks, err = topology.NewRacks(jt.Settings)
	}
	return err
}

// serveTracker lasts as long as a TaskTracker's connection.
func (jt *JobTracker) serveTracker(stream *protocol.Joiner) error {
	silence := time.AfterFunc(protocol.CallTimeout, stream.HangUp)
	reports, err := stream.Receive()
	if silence.Stop(); err != nil {
		return err
	}
	if reports[0].Hello == nil {
		return protocol.Refuse(connect.CodeInvalidArgument, "a TaskTracker must begin with its name")
	}
	l := &link{Hello: *reports[0].Hello, Outbox: protocol.NewOutbox[protocol.Order](), hangUp: stream.HangUp}
	l.remote, _, _ = net.SplitHostPort(stream.RemoteAddr())
	if _, err := ask(context.Background(), jt, func() (any, error) { return nil, jt.join(l) }); err != nil {
		return err
	}
	heard := make(chan struct{})
	go func() {
		defer close(heard)
		defer l.Close()
		jt.post(func() { jt.hear(l, reports[1:]) })
		for {
			next, err := stream.Receive()
			if err != nil {
				return
			}
			jt.post(func() { jt.hear(l, next) })
		}
	}()
	_ = l.Drain(stream.Send) // either way it is lost
	stream.HangUp()
	<-heard
	jt.post(func() { jt.lose(l, "its connection closed") })
	return nil
}

func (jt *JobTracker) join(l *link) error {
	switch {
	case l.Version != protocol.Version:
		return protocol.Refuse(connect.CodeFailedPrecondition,
			"the TaskTracker speaks protocol %d and the JobTracker %d; use one release of Howdah for both", l.Version, protocol.Version)
	case l.Epoch > jt.epoch:
		jt.Log.Error("a later JobTracker has taken over", "tracker", l.Name)
		return unavailable(errors.New("this JobTracker has been replaced by a later one"))
	}
	if err := cmp.Or(jt.hosts.Admit(l.Host, l.remote), jt.admitAccounts(l)); err != nil {
		jt.Log.Warn("tracker refused", "tracker", l.Name, "cause", err.Error())
		return connect.NewError(connect.CodePermissionDenied, err)
	}
	if i := slices.IndexFunc(jt.order, func(other *link) bool { return other.Name == l.Name }); i >= 0 {
		jt.lose(jt.order[i], "it has connected again")
	}
	jt.lastID++
	l.id, l.lastHeard = jt.lastID, jt.now
	jt.links[l.id], jt.order = l, append(jt.order, l)
	jt.Log.Info("tracker joined", "tracker", l.Name, "maps", l.Slots[tracker.Map], "reduces", l.Slots[tracker.Reduce])
	before, known := jt.instances[l.Name]
	if jt.instances[l.Name] = l.Instance; known && before != l.Instance {
		jt.step(tracker.HostBlacklisted{Host: l.Host, Listed: false})
	}

	// Only a TaskTracker's first connection to this JobTracker can have work that is still wanted.
	var keep []tracker.JobID
	if before != l.Instance {
		keep = jt.worthKeeping(l)
	}
	l.Post(protocol.Order{Welcome: &protocol.Welcome{Epoch: jt.epoch, Keep: keep}})
	if !jt.scaleHeartbeat() {
		l.Post(protocol.Order{Heartbeat: jt.heartbeat})
	}
	if l.Prefetch > 0 && jt.scheduler.rules.Preempt {
		jt.Log.Warn("a tracker will queue no maps, since preemption is on", "tracker", l.Name)
	}
	jt.step(tracker.WorkerJoined{
		Worker: l.id, Slots: l.Slots, Prefetch: l.Prefetch, Host: l.Host, Paused: true, Ephemeral: l.Ephemeral, Labels: jt.labelsOf(l),
	})
	jt.adopt(l, keep)
	jt.step(tracker.WorkerPaused{Worker: l.id, Paused: l.Health.Problem != ""})
	jt.returned(l.Name)
	jt.watchChores()

	jt.durably(jt.journal.noteTracker(l.Name, true), nil)
	jt.findRack(l)
	return nil
}

func (jt *JobTracker) findRack(l *link) {
	racks := jt.racks
	jt.background.Go(func() {
		found, warning := racks.Resolve(jt.ctx, l.Host)
		jt.post(func() {
			if jt.step(tracker.RackLearned{Worker: l.id, Rack: found[0]}); warning != nil && jt.links[l.id] != nil {
				jt.Log.Warn("cannot place a tracker in a rack", "tracker", l.Name, "cause", warning.Error())
				time.AfterFunc(time.Minute, func() { jt.post(func() { jt.findRack(l) }) })
			}
		})
	})
}

// scaleHeartbeat tells everyone the interval if it has changed by a tenth.
func (jt *JobTracker) scaleHeartbeat() bool {
	// A few must fit in the time after which a TaskTracker is taken for lost.
	interval := min(topology.HeartbeatInterval(jt.Settings, len(jt.links)), jt.expiry/3)
	if (interval - jt.heartbeat).Abs() <= jt.heartbeat/10 {
		return false
	}
	if jt.heartbeat = interval; !jt.Transient {
		jt.step(tracker.DelaysChanged{Delays: sharing.Delays(jt.Settings, interval)})
	}
	for _, l := range jt.order {
		l.Post(protocol.Order{Heartbeat: interval})
	}
	return true
}

func (jt *JobTracker) hear(l *link, reports []protocol.Report) {
	if jt.links[l.id] == nil {
		return
	}
	l.lastHeard = jt.now
	for _, report := range reports {
		for _, progress := range report.Progress {
			jt.step(progress)
		}
		switch {
		case report.Ended != nil:
			jt.attemptEnded(l, report.Ended)
		case report.FetchFailed != nil:
			jt.step(*report.FetchFailed)
		case report.ChoreDone != nil:
			jt.choreDone(l, *report.ChoreDone)
		case report.Health != nil:
			l.Health = *report.Health
			jt.Log.Info("tracker's health changed", "tracker", l.Name, "problem", l.Health.Problem)
			jt.step(tracker.WorkerPaused{Worker: l.id, Paused: l.Health.Problem != ""})
		}
	}
}

func (jt *JobTracker) lose(l *link, why string) {
	if jt.links[l.id] == nil {
		return
	}
	jt.Log.Warn("tracker lost", "tracker", l.Name, "cause", why)
	jt.tally.trackersLost++
	delete(jt.links, l.id)
	jt.order = slices.DeleteFunc(jt.order, func(other *link) bool { return other == l })
	l.Close()
	l.hangUp()
	for _, j := range jt.active {
		if j.links[l] != nil && j.stage == running {
			j.announce(protocol.Event{Text: fmt.Sprintf("Lost the TaskTracker %s, since %s. Its work will be done again.", l.Name, why)})
		}
		delete(j.links, l)
		delete(j.bulletin.followers, l)
	}
	jt.step(tracker.WorkerLost{Worker: l.id})
	jt.scaleHeartbeat()
	jt.durably(jt.journal.noteTracker(l.Name, false), nil)
}

// flushTicks is how many ticks a held order may wait for another to share its write.
// Writes are a busy JobTracker's greatest cost, so a larger cluster is flushed a part at a time.
func (jt *JobTracker) flushTicks() int {
	const flushesPerTick, mostTicks = 200, 10
	return min(1+len(jt.order)/flushesPerTick, mostTicks)
}

func (jt *JobTracker) watchFleet() {
	jt.ticks++
	period := jt.flushTicks()
	for _, l := range slices.Clone(jt.order) {
		if (jt.ticks+int(l.id))%period == 0 {
			l.Flush()
		}
		if silent := jt.now.Sub(l.lastHeard); silent > jt.expiry {
			jt.lose(l, fmt.Sprint("it has been silent for ", silent.Round(time.Second)))
		}
	}
}

// callTracker calls the TaskTracker at an address.
func callTracker[Request, Answer any](
	ctx context.Context, jt *JobTracker, address string, procedure protocol.Procedure[Request, Answer], request *Request,
) (*Answer, error) {
	answer, err := procedure.Call(ctx, jt.peers.At(address), request)
	if unreachable, found := errors.AsType[*protocol.UnreachableError](err); found {
		err = unreachable.Err // its own words would blame a JobTracker
	}
	return answer, err
}
