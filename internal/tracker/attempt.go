package tracker

import (
	"cmp"
	"time"

	"github.com/howdah-mr/howdah/internal/counter"
)

var (
	launchedCounter = [2]counter.Builtin{counter.LaunchedMaps, counter.LaunchedReduces}
	failedCounter   = [2]counter.Builtin{counter.FailedMaps, counter.FailedReduces}
	killedCounter   = [2]counter.Builtin{counter.KilledMaps, counter.KilledReduces}
)

// attempt exists from its Launch until its AttemptEnded.
type attempt struct {
	id     AttemptID
	job    *job
	worker *worker

	lastActive   time.Time
	fraction     float64
	status       string
	statusSerial int

	// A Kill fixes the verdict, whatever the worker goes on to report.
	verdict   State // Running until then
	killCause error
}

func (a *attempt) phase() *phase { return &a.job.phases[a.id.Task.Kind] }
func (a *attempt) task() *task   { return &a.phase().tasks[a.id.Task.Index] }

func (t *Tracker) launch(j *job, kind Kind) {
	p := &j.phases[kind]
	index := p.dequeue()
	task := &p.tasks[index]
	a := &attempt{
		id:         AttemptID{TaskID{j.spec.ID, kind, index}, task.attempts},
		job:        j,
		worker:     t.slots.take(kind),
		lastActive: t.now,
		verdict:    Running,
	}
	task.live = a
	task.attempts++
	p.running = append(p.running, a)
	j.counters.Add(launchedCounter[kind], 1)
	t.emit(Launch{Worker: a.worker.id, Attempt: a.id})
}

// findLive returns nil for an attempt that has ended or never began.
func (t *Tracker) findLive(id AttemptID) *attempt {
	j := t.jobs[id.Task.Job]
	if j == nil || id.Task.Kind != Map && id.Task.Kind != Reduce {
		return nil
	}
	tasks := j.phases[id.Task.Kind].tasks
	if id.Task.Index < 0 || id.Task.Index >= len(tasks) {
		return nil
	}
	if a := tasks[id.Task.Index].live; a != nil && a.id == id {
		return a
	}
	return nil
}

func (t *Tracker) noteProgress(e AttemptProgressed) {
	a := t.findLive(e.Attempt)
	if a == nil {
		return
	}
	if e.Active {
		a.lastActive = t.now
	}
	if e.Fraction > a.fraction { // false for NaN and for a report that was overtaken
		a.fraction = min(e.Fraction, 1)
	}
	if e.Status != "" && e.Status != a.status {
		p := a.phase()
		p.statusSerial++
		a.status, a.statusSerial = e.Status, p.statusSerial
	}
}

func (t *Tracker) killSilentAttempts() {
	for _, j := range t.active {
		if j.spec.Timeout <= 0 {
			continue
		}
		// Until the maps are done, the reduces have every reason to be silent.
		kind := Reduce
		if j.stage == mapping {
			kind = Map
		}
		for _, a := range j.phases[kind].running {
			if silent := t.now.Sub(a.lastActive); silent >= j.spec.Timeout {
				t.kill(a, Failed, &TimeoutError{Silent: silent})
			}
		}
	}
}

func (t *Tracker) kill(a *attempt, verdict State, cause error) {
	if a.verdict != Running {
		return
	}
	a.verdict, a.killCause = verdict, cause
	t.emit(Kill{Worker: a.worker.id, Attempt: a.id, Cause: cause})
}

func (t *Tracker) settle(e AttemptEnded) {
	a := t.findLive(e.Attempt)
	if a == nil {
		return
	}
	j, p, kind := a.job, a.phase(), a.id.Task.Kind
	a.task().live = nil
	p.running = remove(p.running, a)
	t.slots.release(a.worker, kind)

	switch {
	case a.verdict == Killed:
		j.counters.Add(killedCounter[kind], 1)
		t.emit(AttemptSettled{Attempt: a.id, State: Killed, Err: a.killCause})
	case a.verdict == Failed || e.Err != nil:
		t.settleFailure(a, e)
	default:
		t.settleSuccess(a, e)
	}
	t.advance(j)
}

func (t *Tracker) settleSuccess(a *attempt, e AttemptEnded) {
	j, p, index := a.job, a.phase(), a.id.Task.Index
	p.markSucceeded(index)
	j.counters.Merge(e.Counters, j.spec.CounterLimits)
	t.emit(AttemptSettled{Attempt: a.id, State: Succeeded})
	if a.id.Task.Kind != Map {
		return
	}
	j.succeededMapBytes += p.size(index)
	j.phases[Reduce].bytes += e.OutputBytes
	if err := j.checkReduceInput(); err != nil {
		t.stop(j, Failed, err)
	}
}

func (t *Tracker) settleFailure(a *attempt, e AttemptEnded) {
	j, p, kind, index := a.job, a.phase(), a.id.Task.Kind, a.id.Task.Index
	err := cmp.Or(e.Err, a.killCause)
	// Attempts are killed only with their job, so all the earlier ones failed.
	failures := a.task().attempts
	retry := j.working() && !e.Fatal && !e.Permanent && failures < j.spec.MaxAttempts[kind]

	j.counters.Add(failedCounter[kind], 1)
	t.emit(AttemptSettled{Attempt: a.id, State: Failed, Err: err, WillRetry: retry})
	switch {
	case retry:
		p.retries = append(p.retries, index)
	case j.working():
		p.markGivenUp(index)
		j.givenUpMapBytes += p.size(index)
		if e.Fatal || p.givenUp*100 > j.spec.FailuresPercent[kind]*p.count {
			t.stop(j, Failed, &TaskError{Task: a.id.Task, Attempts: failures, Err: err})
		}
	}
}
