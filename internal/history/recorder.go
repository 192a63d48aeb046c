package history

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/report"
	"github.com/howdah-mr/howdah/internal/task"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/worker"
)

// Recorder builds a job's record from the tracker's orders, in bounded memory.
// It reads no clock and writes nothing. Its methods belong to one goroutine.
type Recorder struct {
	machine func(tracker.WorkerID) string
	split   func(index int) string
	masker  *conf.Masker

	record     Record
	running    map[tracker.TaskID][]attempt
	ended      selection
	heavyKeys  []task.HeavyKey
	partitions []Partition
	reduced    *counter.Set

	// These are nil for a local job.
	machines  map[string]bool
	outputs   map[tracker.AttemptID]attempt // the maps whose output may yet be lost
	inherited map[tracker.AttemptID]attempt // as an earlier JobTracker recorded them
	unclaimed []attempt                     // those of them that may yet be adopted
}

// NewRecorder starts the record of a job that the machine here tracks. machine names its workers.
func NewRecorder(job *plan.Job, submitted time.Time, here string, machine func(tracker.WorkerID) string) *Recorder {
	s := job.Settings
	masker := conf.NewMasker(s, job.CommandEnv, submittedTexts(job))
	known := Record{
		ID: job.ID.String(), User: conf.JobUser.Get(s), Queue: conf.Queue.Get(s), Machine: here, Submitted: submitted.UnixMilli(),
		Maps: Phase{Tasks: len(job.Splits)}, Reduces: Phase{Tasks: job.Reduces},
	}
	return newRecorder(known, newOpening(job, masker), masker, machine, func(index int) string { return job.Splits[index].String() })
}

func newRecorder(record Record, o Opening, masker *conf.Masker, machine func(tracker.WorkerID) string, split func(int) string) *Recorder {
	record.Version, record.State = Version, Running
	record.open(o)
	return &Recorder{machine: machine, split: split, masker: masker, running: map[tracker.TaskID][]attempt{}, reduced: &counter.Set{}, record: record}
}

func (r *Record) open(o Opening) {
	r.Name, r.Output, r.LogDir, r.Input, r.Properties, r.Submission = o.Name, o.Output, o.LogDir, o.Input, o.Properties, o.Submission
}

// Ordered takes note of one of the tracker's orders about the job.
func (r *Recorder) Ordered(now time.Time, order tracker.Order) {
	switch order := order.(type) {
	case tracker.Launch:
		r.begin(attempt{id: order.Attempt, machine: r.machine(order.Worker), started: now.UnixMilli(), speculative: order.Speculative})
	case tracker.OutputLost:
		r.loseOutput(order)
	case tracker.AttemptSettled:
		r.settle(now, order)
	case tracker.JobEnded:
		r.End(now, order.State, order.Err)
	}
}

func (r *Recorder) settle(now time.Time, order tracker.AttemptSettled) {
	id := order.Attempt
	live := r.running[id.Task]
	i := slices.IndexFunc(live, func(a attempt) bool { return a.id == id })
	if i < 0 {
		return
	}
	a := live[i]
	if r.running[id.Task] = slices.Delete(live, i, i+1); len(live) == 1 {
		delete(r.running, id.Task)
	}
	a.state, a.finished = State(order.State.String()), cmp.Or(a.finished, now.UnixMilli())
	if r.outputs != nil && a.state == Succeeded && id.Task.Kind == tracker.Map {
		r.outputs[id] = a
	}
	r.count(a, func() string {
		if order.Err == nil {
			return ""
		}
		return r.masker.Report(worker.Explain(order.Err))
	})
}

func (r *Recorder) begin(a attempt) {
	phase := r.record.Phase(a.id.Task.Kind)
	for _, started := range []*int64{&r.record.Started, &phase.Started} {
		*started = min(cmp.Or(*started, a.started), a.started)
	}
	if a.state = Running; r.machines != nil {
		r.machines[a.machine] = true
	}
	r.running[a.id.Task] = append(r.running[a.id.Task], a)
}

// count adds an attempt that has ended.
func (r *Recorder) count(a attempt, explain func() string) {
	phase := r.record.Phase(a.id.Task.Kind)
	switch phase.Finished = max(phase.Finished, a.finished); a.state {
	case Succeeded:
		phase.Succeeded++
		phase.TotalTime += a.duration()
	case Failed:
		phase.Failed++
	default:
		phase.Killed++
	}
	r.ended.add(a, explain)
}

// Wants reports whether Won would make anything of an attempt.
func (r *Recorder) Wants(id tracker.AttemptID) bool {
	return id.Task.Kind == tracker.Reduce || r.ended.latest.id == id
}

// Won takes note of what an attempt that succeeded has reported. It comes right after the attempt is settled.
func (r *Recorder) Won(result worker.Result) {
	if kept := r.ended.latest; kept.id == result.Attempt && kept.counters != nil {
		kept.counters.Merge(result.Counters, unlimited)
	}
	if id := result.Attempt.Task; id.Kind == tracker.Reduce {
		r.reduced.Merge(result.Counters, unlimited)
		r.heavyKeys = task.Heaviest(append(r.heavyKeys, result.HeavyKeys...))
		r.partitions = append(r.partitions, Partition{id.Index, result.InputBytes, result.Counters.Get(counter.ReduceInputRecords)})
		if len(r.partitions) == 2*mostPartitions {
			r.partitions = largest(r.partitions)
		}
	}
}

func largest(partitions []Partition) []Partition {
	sorted := slices.SortedStableFunc(slices.Values(partitions), func(a, b Partition) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return sorted[:min(len(sorted), mostPartitions)]
}

// Warn adds a warning.
func (r *Recorder) Warn(message string) {
	if len(r.record.Warnings) < mostWarnings {
		r.record.Warnings = append(r.record.Warnings, shorten(r.masker.Text(message), longestText))
	}
}

// End sets the outcome. It is for a job that the tracker never hears of, or whose error has more to say.
func (r *Recorder) End(now time.Time, state tracker.State, err error) {
	r.record.State, r.record.Finished = State(state.String()), now.UnixMilli()
	if err != nil {
		r.record.Failure = shorten(r.masker.Report(worker.Explain(err)), longestFailure)
	}
}

// Record returns the record so far. status is zero until the tracker has the job.
func (r *Recorder) Record(status tracker.JobStatus) *Record {
	record := r.record
	record.Maps.Progress, record.Reduces.Progress = status.Phases[tracker.Map].Fraction, status.Phases[tracker.Reduce].Fraction
	var counters []counter.Counter
	if status.Counters != nil {
		counters = report.Counters(status)
	}
	for _, c := range counters {
		record.Counters = append(record.Counters, Counter{r.masker.Text(c.Group), r.masker.Text(c.Name), c.Value})
	}
	columns := columnsOf(counters)
	record.ReduceCounters = columns.values(r.reduced)
	for _, heavy := range r.heavyKeys {
		record.HeavyKeys = append(record.HeavyKeys, HeavyKey{r.masker.Text(heavy.Key), heavy.Records})
	}
	record.Partitions = largest(r.partitions)
	slices.SortFunc(record.Partitions, func(a, b Partition) int { return a.Index - b.Index })

	running := slices.Concat(slices.Collect(maps.Values(r.running))...)
	slices.SortFunc(running, func(a, b attempt) int {
		return cmp.Or(cmp.Compare(a.started, b.started), int(a.id.Task.Kind-b.id.Task.Kind), a.id.Task.Index-b.id.Task.Index, a.id.Number-b.id.Number)
	})
	shown := slices.Concat(r.ended.kept(), r.unclaimed, running[:min(len(running), mostRunning)])
	record.Attempts = slices.Grow(record.Attempts, len(shown))
	for _, a := range shown {
		record.Attempts = append(record.Attempts, r.describe(a, columns))
	}
	record.AttemptsLeftOut = record.Maps.Ended() + record.Reduces.Ended() + len(r.unclaimed) + len(running) - len(record.Attempts)
	record.Trackers = slices.Sorted(maps.Keys(r.machines))
	return &record
}

// Heading returns enough for a row in a list.
func (r *Recorder) Heading() *Record { return r.record.Heading() }

func (r *Recorder) describe(a attempt, columns columns) Attempt {
	described := Attempt{
		ID: a.id.String(), Machine: a.machine, State: a.state,
		Started: a.started, Finished: a.finished, Speculative: a.speculative, Error: a.failure, Counters: columns.values(a.counters),
	}
	if a.id.Task.Kind == tracker.Map {
		described.Split = r.masker.Text(r.split(a.id.Task.Index))
	}
	return described
}
