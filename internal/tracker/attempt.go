package tracker

import (
	"time"

	"github.com/howdah-mr/howdah/internal/counter"
)

var (
	launchedCounter = [2]counter.Builtin{counter.LaunchedMaps, counter.LaunchedReduces}
	failedCounter   = [2]counter.Builtin{counter.FailedMaps, counter.FailedReduces}
	killedCounter   = [2]counter.Builtin{counter.KilledMaps, counter.KilledReduces}
)

// attempt exists from its Launch or adoption until it is settled.
type attempt struct {
	// What reports of progress and the search for stragglers read comes first, and so shares cache lines.
	id       AttemptID
	job      *job  // nil for a stray
	size     int64 // of its input, as far as is known
	fraction float64

	speculative, searching, queued, takenBack, ephemeral bool

	verdict State // Running until a Kill fixes it, whatever the worker goes on to report

	lastActive, lastProgress time.Time
	timedFrom, began         time.Time

	worker *worker
	serial int // rises with each
	slots  int

	inRunning, inQueuedMaps, inEphemeral int32

	status       string
	statusSerial int
	accused      []*worker // that have lost output on the word of this reduce alone
	yieldsTo     *phase    // if it has been preempted
	killCause    error
}

func (a *attempt) phase() *phase { return &a.job.phases[a.id.Task.Kind] }
func (a *attempt) task() *task   { return &a.phase().tasks[a.id.Task.Index] }

func (a *attempt) restartClocks(now time.Time) {
	a.timedFrom, a.lastActive, a.lastProgress = now, now, now
}

func (t *Tracker) launch(p *phase, index int, w *worker, ephemeral bool) {
	j, task := p.job, &p.tasks[index]
	mustQueue := !ephemeral && w.idleSlots(p.kind) == 0
	a := t.occupySlots(AttemptID{TaskID{j.spec.ID, p.kind, index}, j.spec.FirstAttempt + task.attempts}, w, p.widthOn(w), ephemeral)
	j.enlist(a)
	t.setQueued(a, mustQueue)
	t.restate(p, true)
	t.emit(Launch{
		Worker: w.id, Attempt: a.id, Failures: task.failures, Skip: task.skip,
		Speculative: a.speculative, Ephemeral: ephemeral, ExtraSlots: a.slots - 1,
	})
}

func (t *Tracker) occupySlots(id AttemptID, w *worker, slots int, ephemeral bool) *attempt {
	a := &attempt{id: id, worker: w, slots: slots, ephemeral: ephemeral, began: t.now, verdict: Running}
	a.restartClocks(t.now)
	if t.cluster.occupy(a); ephemeral {
		t.ephemeral.add(a, &a.inEphemeral)
	}
	return a
}

// enlist makes an attempt one of its task's.
func (j *job) enlist(a *attempt) {
	a.job, j.started = j, true
	p, task := a.phase(), a.task()
	p.charge(a, 1)
	p.stopWaiting(a.id.Task.Index)
	a.size, a.speculative = p.size(a.id.Task.Index), len(task.live) > 0
	p.running.add(a, &a.inRunning)
	if task.live == nil {
		task.live = task.firstLive[:0]
	}
	task.live, task.copied = append(task.live, a), task.copied || a.speculative
	task.attempts = max(task.attempts, a.id.Number-j.spec.FirstAttempt+1)
	j.counters.Add(launchedCounter[a.id.Task.Kind], 1)
}

// findTask returns nil for a task that does not exist or whose job has ended.
func (t *Tracker) findTask(id TaskID) *task {
	j := t.jobs[id.Job]
	if j == nil || !id.Kind.valid() || id.Index < 0 || id.Index >= len(j.phases[id.Kind].tasks) {
		return nil
	}
	return &j.phases[id.Kind].tasks[id.Index]
}

// findLive returns nil for an attempt that has ended, never began or is a stray.
func (t *Tracker) findLive(id AttemptID) *attempt {
	if task := t.findTask(id.Task); task != nil {
		for _, a := range task.live {
			if a.id == id {
				return a
			}
		}
	}
	return nil
}

func (t *Tracker) killOnRequest(e AttemptKillRequested) {
	switch a := t.findLive(e.Attempt); {
	case a == nil:
	case e.Fail:
		t.kill(a, Failed, ErrFailRequested)
	default:
		t.kill(a, Killed, ErrKillRequested)
	}
}

func (t *Tracker) kill(a *attempt, verdict State, cause error) {
	if a.verdict != Running {
		return
	}
	a.verdict, a.killCause = verdict, cause
	t.dropFromQueuedMaps(a)
	t.emit(Kill{Worker: a.worker.id, Attempt: a.id, Cause: cause})
}
