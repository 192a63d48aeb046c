package sim

import (
	"fmt"
	"slices"
	"time"

	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/tracker/sched"
)

// Auditor drives a tracker and checks its promises, mostly against books of its
// own that it keeps from the events and orders alone. Each order is checked as it
// comes, at a cost that does not follow the size of the cluster. What takes a look
// at everything is checked in sweeps.
type Auditor struct {
	Tracker *tracker.Tracker
	Now     time.Time
	// SweepEvery is the number of events from one sweep to the next. It starts as 1.
	SweepEvery int

	rules       tracker.Rules
	allocations *sched.Allocations
	fail        func(error)
	events      int
	about       any // what is being checked

	workers  map[tracker.WorkerID]*workerBook
	roster   []*workerBook // those that have not been lost, in order of joining
	jobs     map[tracker.JobID]*jobBook
	active   int // jobs that have not ended
	attempts map[tracker.AttemptID]*attemptBook
	ending   int // attempts to be settled in this step

	poolSlots          [2]map[string]int // by Kind
	userJobs, poolJobs map[string]int    // that have started and not ended
}

type workerBook struct {
	tracker.WorkerJoined
	attempts  []*attemptBook
	running   [2]int // slots
	ephemeral int
	lost      bool
}

type jobBook struct {
	spec  tracker.JobSpec
	label *sched.Expression // nil if it cannot be parsed

	// These are by Kind.
	tasks           [2][]taskBook // nil once it has ended
	sealed, running [2]int
	onHost          [2]map[string]int

	held, started, mapsFinished, granted, committed, ended bool
}

type taskBook struct {
	attempts, failures, fetchLosses int
	live                            []*attemptBook
	failedOn                        []tracker.WorkerID
	win                             *attemptBook // the latest
	reprieved                       bool         // a kill or a loss earns another try
	sealed                          bool         // it is not to run again
	givenUp                         bool
}

// attemptBook is in Auditor.attempts until the attempt is settled.
type attemptBook struct {
	id     tracker.AttemptID
	worker *workerBook
	job    *jobBook // nil for a stray
	slots  int

	ephemeral, killed, ended bool
}

var kinds = [...]tracker.Kind{tracker.Map, tracker.Reduce}

// NewAuditor starts a tracker. fail is told of the first promise that it breaks, and must not return.
func NewAuditor(rules tracker.Rules, fail func(error)) *Auditor {
	return &Auditor{
		Tracker: tracker.NewWith(rules), SweepEvery: 1, rules: rules, allocations: sched.NoAllocations(), fail: fail,
		workers: map[tracker.WorkerID]*workerBook{}, jobs: map[tracker.JobID]*jobBook{}, attempts: map[tracker.AttemptID]*attemptBook{},
		poolSlots: [2]map[string]int{{}, {}}, userJobs: map[string]int{}, poolJobs: map[string]int{},
	}
}

// Allocations returns those that are in force.
func (a *Auditor) Allocations() *sched.Allocations { return a.allocations }

// Step is the tracker's, at Now.
func (a *Auditor) Step(e tracker.Event) []tracker.Order {
	freed := a.noteEvent(e)
	orders := a.Tracker.Step(a.Now, e)
	a.checkOrders(orders)
	a.about = e
	a.require(a.ending == 0, "an attempt that ends is settled")
	if freed != nil && freed.job != nil {
		a.checkRefilled(freed)
	}
	if a.events++; a.events%a.SweepEvery == 0 {
		a.sweep()
	}
	return orders
}

func (a *Auditor) require(holds bool, promise string) {
	if !holds {
		a.fail(fmt.Errorf("broken promise: %s: %T %.500s", promise, a.about, fmt.Sprintf("%+v", a.about)))
	}
}

// task returns nil if there is no such task, or its job has ended.
func (a *Auditor) task(id tracker.TaskID) *taskBook {
	if j := a.jobs[id.Job]; j != nil && id.Index >= 0 && id.Index < len(j.tasks[id.Kind]) {
		return &j.tasks[id.Kind][id.Index]
	}
	return nil
}

func (j *jobBook) allSealed(kind tracker.Kind) bool { return j.sealed[kind] == len(j.tasks[kind]) }

func (j *jobBook) seal(kind tracker.Kind, task *taskBook, sealed bool) {
	if sealed && !task.sealed {
		j.sealed[kind]++
	} else if task.sealed && !sealed {
		j.sealed[kind]--
	}
	task.sealed = sealed
}

func (j *jobBook) relabel(text string) {
	j.spec.Label, j.label = text, nil
	if expression, err := sched.ParseExpression(text); err == nil {
		j.label = &expression
	}
}

// noteEvent returns the attempt whose slot the event frees, if it is such an event.
func (a *Auditor) noteEvent(e tracker.Event) (freed *attemptBook) {
	switch e := e.(type) {
	case tracker.WorkerJoined:
		if a.rules.Fair && a.rules.Preempt {
			e.Prefetch = 0
		}
		if a.workers[e.Worker] == nil {
			a.workers[e.Worker] = &workerBook{WorkerJoined: e}
			a.roster = append(a.roster, a.workers[e.Worker])
		}
	case tracker.WorkerResized:
		a.amendWorker(e.Worker, func(w *workerBook) { w.Slots = e.Slots })
	case tracker.WorkerPaused:
		a.amendWorker(e.Worker, func(w *workerBook) { w.Paused = e.Paused })
	case tracker.WorkerLabeled:
		a.amendWorker(e.Worker, func(w *workerBook) { w.Labels = e.Labels })
	case tracker.RackLearned:
		a.amendWorker(e.Worker, func(w *workerBook) { w.Rack = e.Rack })
	case tracker.WorkerLost:
		a.amendWorker(e.Worker, a.noteLoss)
	case tracker.AllocationsChanged:
		if a.rules.Fair {
			a.allocations = e.Allocations
		}
	case tracker.JobSubmitted:
		a.noteJob(e)
	case tracker.JobResumed:
		a.amendJob(e.Job, func(j *jobBook) { j.held = false })
	case tracker.JobLabeled:
		a.amendJob(e.Job, func(j *jobBook) { j.relabel(e.Label) })
	case tracker.CommitEnded:
		a.amendJob(e.Job, func(j *jobBook) { j.committed = j.granted && e.Err == nil })
	case tracker.AttemptAdopted:
		a.noteAdoption(e)
	case tracker.AttemptEnded:
		if freed = a.attempts[e.Attempt]; freed != nil {
			a.noteEnd(freed)
		}
	}
	return freed
}

func (a *Auditor) amendWorker(id tracker.WorkerID, amend func(*workerBook)) {
	if w := a.workers[id]; w != nil && !w.lost {
		amend(w)
	}
}

func (a *Auditor) amendJob(id tracker.JobID, amend func(*jobBook)) {
	if j := a.jobs[id]; j != nil && !j.ended {
		amend(j)
	}
}

func (a *Auditor) noteLoss(w *workerBook) {
	w.lost, a.roster = true, without(a.roster, w)
	for _, attempt := range slices.Clone(w.attempts) {
		attempt.killed = true
		a.noteEnd(attempt)
	}
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}

func (a *Auditor) noteJob(e tracker.JobSubmitted) {
	if a.jobs[e.Spec.ID] != nil {
		return
	}
	j := &jobBook{spec: e.Spec, held: e.Held, onHost: [2]map[string]int{{}, {}}}
	if j.relabel(e.Spec.Label); !a.rules.Fair {
		j.spec.Pool = ""
	}
	for kind, count := range [2]int{len(e.Spec.MapSizes), e.Spec.Reduces} {
		j.tasks[kind] = slices.Repeat([]taskBook{{attempts: e.Spec.FirstAttempt}}, count)
	}
	a.jobs[e.Spec.ID], a.active = j, a.active+1
}

func (a *Auditor) noteAdoption(e tracker.AttemptAdopted) {
	id, w, task := e.Attempt, a.workers[e.Worker], a.task(e.Attempt.Task)
	if a.attempts[id] != nil || w == nil || w.lost || task != nil && task.win != nil && task.win.id == id {
		return
	}
	attempt := &attemptBook{id: id, worker: w, slots: 1, ephemeral: e.Ephemeral}
	if task != nil {
		attempt.slots = a.slotsOn(w, a.jobs[id.Task.Job], id.Task.Kind)
	}
	if task != nil && a.Tracker.ViewPhase(id.Task.Job, id.Task.Kind).Working {
		attempt.job, task.attempts = a.jobs[id.Task.Job], max(task.attempts, id.Number+1)
	}
	a.noteStart(attempt)
}

func (a *Auditor) noteStart(attempt *attemptBook) {
	a.attempts[attempt.id], attempt.worker.attempts = attempt, append(attempt.worker.attempts, attempt)
	a.count(attempt, 1)
	if j := attempt.job; j != nil {
		task := a.task(attempt.id.Task)
		if task.live = append(task.live, attempt); !j.started {
			j.started = true
			a.userJobs[j.spec.User]++
			a.poolJobs[j.spec.Pool]++
		}
	}
}

func (a *Auditor) noteEnd(attempt *attemptBook) {
	attempt.ended, attempt.worker.attempts = true, without(attempt.worker.attempts, attempt)
	a.ending++
	if a.count(attempt, -1); attempt.job != nil {
		task := a.task(attempt.id.Task)
		task.live = without(task.live, attempt)
	}
}

func (a *Auditor) count(attempt *attemptBook, sign int) {
	w, j, kind := attempt.worker, attempt.job, attempt.id.Task.Kind
	if attempt.ephemeral {
		w.ephemeral += sign
	} else {
		w.running[kind] += sign * attempt.slots
	}
	if j == nil {
		return
	}
	j.running[kind] += sign
	if a.poolSlots[kind][j.spec.Pool] += sign * attempt.slots; j.spec.MaxPerHost[kind] > 0 {
		j.onHost[kind][w.Host] += sign
	}
}
