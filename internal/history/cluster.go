package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/task"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// NewClusterRecorder starts the record of a JobTracker's job. known has what the
// JobTracker itself vouches for: which job it is, whose, and how many tasks it has.
func NewClusterRecorder(known Record, d Dossier, s *conf.Settings, machine func(tracker.WorkerID) string) *Recorder {
	r := newRecorder(known, d.Opening, conf.NewMasker(s, d.Pairs, d.Texts), machine, func(index int) string {
		if index >= len(d.Splits) {
			return ""
		}
		return d.Splits[index]
	})
	r.machines = map[string]bool{}
	if known.Reduces.Tasks > 0 {
		r.outputs = map[tracker.AttemptID]attempt{}
	}
	return r
}

// SetPriority notes the job's priority.
func (r *Recorder) SetPriority(priority int) { r.record.Priority = priority }

// Priority returns the job's priority.
func (r *Recorder) Priority() int { return r.record.Priority }

// loseOutput counts a map that had succeeded as killed, as Hadoop does.
func (r *Recorder) loseOutput(order tracker.OutputLost) {
	a, known := r.outputs[order.Attempt]
	if !known {
		return
	}
	delete(r.outputs, a.id)
	r.ended.remove(a.id)
	r.record.Maps.Succeeded--
	r.record.Maps.TotalTime -= a.duration()
	a.state = Killed
	r.count(a, func() string { return "its output was lost: " + order.Cause.Error() })
}

// Resume takes over from the last record of a JobTracker that has been restarted.
// Unless the job's tasks were all done, what had succeeded counts only once it is Adopted.
func (r *Recorder) Resume(earlier *Record, tasksDone bool) {
	record := &r.record
	record.Started, record.Priority, record.Warnings = earlier.Started, earlier.Priority, earlier.Warnings
	record.Maps, record.Reduces = earlier.Maps, earlier.Reduces
	if record.Properties == nil { // its submission is lost
		record.open(Opening{earlier.Name, earlier.Output, earlier.LogDir, earlier.Input, earlier.Properties, earlier.Submission})
	}
	for _, name := range earlier.Trackers {
		r.machines[name] = true
	}
	if tasksDone {
		r.partitions, r.reduced = earlier.Partitions, earlier.ReduceCounters.named(earlier.Counters)
		for _, heavy := range earlier.HeavyKeys {
			r.heavyKeys = append(r.heavyKeys, task.HeavyKey{Key: heavy.Key, Records: heavy.Records})
		}
	} else {
		record.Maps.Succeeded, record.Maps.TotalTime, record.Reduces.Succeeded, record.Reduces.TotalTime = 0, 0, 0, 0
	}
	r.inherited = map[tracker.AttemptID]attempt{}
	for _, old := range earlier.Attempts {
		id, err := tracker.ParseAttemptID(old.ID)
		if err != nil {
			continue
		}
		a := attempt{id: id, machine: old.Machine, state: old.State, started: old.Started, finished: old.Finished, speculative: old.Speculative}
		if a.state == Running || a.state == Succeeded && !tasksDone {
			r.unclaimed = append(r.unclaimed, a)
		} else {
			a.counters = old.Counters.named(earlier.Counters)
			r.ended.add(a, func() string { return old.Error })
		}
		r.inherited[id] = a
	}
}

// Adopted takes note of an attempt that an earlier JobTracker launched. finished is zero if it still runs.
func (r *Recorder) Adopted(id tracker.AttemptID, worker tracker.WorkerID, began, finished time.Time) {
	isIt := func(a attempt) bool { return a.id == id }
	old, known := r.inherited[id]
	switch i := slices.IndexFunc(r.unclaimed, isIt); {
	case old.state == Failed || old.state == Killed || slices.ContainsFunc(r.running[id.Task], isIt):
		return
	case i >= 0:
		r.unclaimed = slices.Delete(r.unclaimed, i, i+1)
	case known: // it was written off too soon
		r.ended.remove(id)
		r.record.Phase(id.Task.Kind).Killed--
	}
	delete(r.inherited, id)
	a := attempt{id: id, machine: r.machine(worker), started: cmp.Or(old.started, began.UnixMilli()), speculative: old.speculative}
	if !finished.IsZero() {
		a.finished = cmp.Or(old.finished, a.started+finished.Sub(began).Milliseconds())
	}
	r.begin(a)
}

// WriteOff counts as killed the earlier attempts that have not been Adopted.
func (r *Recorder) WriteOff(now time.Time) {
	for _, a := range r.unclaimed {
		a.state, a.finished = Killed, cmp.Or(a.finished, now.UnixMilli())
		r.count(a, func() string { return "its work was lost when the JobTracker was restarted" })
	}
	r.unclaimed = nil
}

// Summary returns the record's status and counters alone.
func (r *Record) Summary() *Record {
	s := *r
	s.Attempts, s.Partitions, s.HeavyKeys, s.Properties, s.Submission, s.Warnings = nil, nil, nil, nil, nil, nil
	s.AttemptsLeftOut += len(r.Attempts)
	return &s
}

// Concluded returns the record of a running job, with the ending that a summary gives it.
func (r *Record) Concluded(summary *Record) *Record {
	c := *summary
	c.Partitions, c.HeavyKeys, c.Properties, c.Submission, c.Warnings = r.Partitions, r.HeavyKeys, r.Properties, r.Submission, r.Warnings
	c.Attempts = slices.DeleteFunc(slices.Clone(r.Attempts), func(a Attempt) bool { return a.State == Running })
	var order []counter.Counter
	for _, total := range c.Counters {
		order = append(order, counter.Counter(total))
	}
	columns := columnsOf(order)
	for i, a := range c.Attempts { // the job may have gained counters since
		c.Attempts[i].Counters = columns.values(a.Counters.named(r.Counters))
	}
	c.AttemptsLeftOut = max(0, c.AttemptsLeftOut-len(c.Attempts))
	return &c
}
