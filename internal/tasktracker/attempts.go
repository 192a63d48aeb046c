package tasktracker

import (
	"slices"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// attempt is kept until it is discarded or its job is released, so that a
// JobTracker that has restarted can be told of it.
type attempt struct {
	protocol.Running
	launch  tracker.Launch
	job     *job
	process *process // nil while it is queued

	progress tracker.AttemptProgressed // since the last report
	resident int64
	// sacrificed says why the machine has stopped it, if it has.
	sacrificed string
	// killed is when its process was first told to stop it.
	killed time.Time
	end    *protocol.Ended
}

func (a *attempt) kind() tracker.Kind { return a.Attempt.Task.Kind }

// hasOutput reports whether an attempt that has ended left something in its process for reduces to fetch.
func (a *attempt) hasOutput() bool {
	return a.end.Failure == nil && a.kind() == tracker.Map && a.job.Spec.Reduces > 0
}

func (tt *TaskTracker) enqueue(order tracker.Launch) {
	running := protocol.Running{Attempt: order.Attempt, Began: time.Now(), Ephemeral: order.Ephemeral}
	a := &attempt{Running: running, launch: order, job: tt.jobs[order.Attempt.Task.Job]}
	if a.job == nil || tt.attempts[a.Attempt] != nil {
		return
	}
	if tt.attempts[a.Attempt] = a; a.Ephemeral {
		tt.start(a)
	} else {
		tt.queued[a.kind()] = append(tt.queued[a.kind()], a)
	}
}

func (tt *TaskTracker) start(a *attempt) {
	tt.running[a.kind()] = append(tt.running[a.kind()], a)
	a.Began, a.process = time.Now(), tt.processFor(a.job)
	a.process.live++
	a.process.Post(protocol.Order{Launch: &a.launch})
}

func (tt *TaskTracker) hasSlotsFor(next *attempt) bool {
	taken := 1 + next.launch.ExtraSlots
	for _, a := range tt.running[next.kind()] {
		if !a.Ephemeral {
			taken += 1 + a.launch.ExtraSlots
		}
	}
	return taken <= tt.hello.Slots[next.kind()]
}

const slowLaunchPause = 100 * time.Millisecond

func (tt *TaskTracker) startQueued() {
	for kind := range tt.queued {
		for len(tt.queued[kind]) > 0 && tt.hasSlotsFor(tt.queued[kind][0]) && !time.Now().Before(tt.notBefore) && tt.fits(tt.queued[kind][0]) {
			tt.start(tt.queued[kind][0])
			tt.queued[kind] = tt.queued[kind][1:]
			if tt.slowLaunch {
				tt.notBefore = time.Now().Add(slowLaunchPause)
				time.AfterFunc(slowLaunchPause, func() { tt.post(func() {}) })
			}
		}
	}
}

func (tt *TaskTracker) kill(order *protocol.Kill) {
	switch a := tt.attempts[order.Attempt]; {
	case a == nil || a.end != nil:
	case a.process == nil:
		tt.finish(a, &protocol.Ended{Failure: &protocol.Failure{Cause: order.Reason}, Killed: true})
	default:
		if a.killed.IsZero() {
			a.killed = time.Now()
		}
		a.process.Post(protocol.Order{Kill: order})
	}
}

// unlist frees an attempt's slot, or its place in the queue.
func (tt *TaskTracker) unlist(a *attempt) {
	for _, list := range []*[]*attempt{&tt.queued[a.kind()], &tt.running[a.kind()]} {
		*list = slices.DeleteFunc(*list, func(other *attempt) bool { return other == a })
	}
}

func (tt *TaskTracker) finish(a *attempt, end *protocol.Ended) {
	if end.Running, end.At = a.Running, time.Now(); a.sacrificed != "" && end.Failure != nil {
		end.Killed, end.Fatal, end.Failure = true, false, &protocol.Failure{Cause: a.sacrificed}
	}
	a.end = end
	tt.unlist(a)
	if p := a.process; p != nil {
		if end.Process = p.name; a.hasOutput() {
			p.outputs++
		}
		p.live, p.idleSince = p.live-1, end.At
	}
	if tt.outOfBand {
		tt.tell(protocol.Report{Ended: end})
	} else {
		tt.untold = append(tt.untold, protocol.Report{Ended: end})
	}
}

func (tt *TaskTracker) discard(id tracker.AttemptID) {
	a := tt.attempts[id]
	if a == nil || a.end == nil {
		return
	}
	if delete(tt.attempts, id); a.process != nil {
		if a.hasOutput() {
			a.process.outputs--
		}
		a.process.Post(protocol.Order{Discard: &id})
	}
}

// hear takes a report of a job's process, which may speak only of its own attempts.
func (tt *TaskTracker) hear(p *process, report protocol.Report) {
	own := func(id tracker.AttemptID) *attempt {
		if a := tt.attempts[id]; a != nil && a.process == p && a.end == nil {
			return a
		}
		return nil
	}
	if p.lastHeard = time.Now(); report.Ended != nil || len(report.Progress) > 0 {
		p.phase = working
	}
	for i, progress := range report.Progress {
		if a := own(progress.Attempt); a != nil && i < len(report.Resident) {
			progress.Active = progress.Active || a.progress.Active
			a.progress, a.resident = progress, report.Resident[i]
		}
	}
	if end := report.Ended; end != nil && own(end.Attempt) != nil {
		end.Killed = false // or a task could be retried for ever
		tt.finish(own(end.Attempt), end)
	}
	if failed := report.FetchFailed; failed != nil && own(failed.Reduce) != nil && failed.Map.Task.Job == p.job.Spec.ID {
		tt.tell(protocol.Report{FetchFailed: failed})
	}
}

// report is the heartbeat.
func (tt *TaskTracker) report() {
	var report protocol.Report
	for kind := range tt.running {
		for _, a := range tt.running[kind] {
			a.progress.Attempt, a.progress.Active = a.Attempt, a.progress.Active || a.process.preparing()
			report.Progress = append(report.Progress, a.progress)
			a.progress.Active = false
		}
		for _, a := range tt.queued[kind] {
			report.Progress = append(report.Progress, tracker.AttemptProgressed{Attempt: a.Attempt, Queued: true, Active: true})
		}
	}
	for _, ended := range tt.untold {
		tt.tell(ended)
	}
	tt.untold = nil
	tt.tell(report)
	tt.dismissIdle(conf.ProcessIdleTime.Get(tt.Settings))
}
