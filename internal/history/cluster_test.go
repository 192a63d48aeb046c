package history

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/worker"
)

func TestARestartCountsEachAttemptOnce(t *testing.T) {
	const maps = 5000 // so that most are left out
	began, ended := time.UnixMilli(10), time.UnixMilli(13)
	id := func(index int) tracker.AttemptID { return tracker.AttemptID{Task: tracker.TaskID{Index: index}} }
	start := func() *Recorder {
		return NewClusterRecorder(Record{Maps: Phase{Tasks: maps}}, Dossier{}, conf.Snapshot{}.Restore(), func(tracker.WorkerID) string { return "worker" })
	}
	first := start()
	for i := range maps {
		first.Ordered(began, tracker.Launch{Attempt: id(i)})
		first.Ordered(ended, tracker.AttemptSettled{Attempt: id(i), State: tracker.Succeeded})
	}
	want := first.Record(tracker.JobStatus{})

	for _, when := range []string{"never, since it was committing", "in time", "late"} {
		second, committing := start(), when != "in time" && when != "late"
		if second.Resume(want, committing); when == "late" {
			second.WriteOff(ended)
		}
		for i := 0; i < maps && !committing; i++ {
			second.Adopted(id(i), 1, began, ended)
			second.Ordered(ended.Add(time.Hour), tracker.AttemptSettled{Attempt: id(i), State: tracker.Succeeded})
		}
		second.WriteOff(ended)
		got := second.Record(tracker.JobStatus{})
		if diff := cmp.Diff(want.Maps, got.Maps); diff != "" || len(got.Attempts)+got.AttemptsLeftOut != maps {
			t.Errorf("adopted %s: %d attempts and %d left out\n%s", when, len(got.Attempts), got.AttemptsLeftOut, diff)
		}
		for _, a := range got.Attempts {
			if a.State != Succeeded {
				t.Fatalf("adopted %s: %+v", when, a)
			}
		}
	}
}

func TestAttemptsKeepTheirCountersThroughARestart(t *testing.T) {
	start := func() *Recorder {
		return NewClusterRecorder(Record{}, Dossier{}, conf.Snapshot{}.Restore(), func(tracker.WorkerID) string { return "worker" })
	}
	first, status := start(), tracker.JobStatus{Counters: &counter.Set{}}
	for i := range 2 {
		id, own := tracker.AttemptID{Task: tracker.TaskID{Kind: tracker.Reduce, Index: i}}, &counter.Set{}
		own.Add(counter.PeakReduceMemory, int64(10+i))
		own.AddUser([]byte("group"), []byte("name"), int64(1+i), unlimited)
		status.Counters.Merge(own, unlimited)
		first.Ordered(time.UnixMilli(1), tracker.Launch{Attempt: id})
		first.Ordered(time.UnixMilli(2), tracker.AttemptSettled{Attempt: id, State: tracker.Succeeded})
		first.Won(worker.Result{Attempt: id, Counters: own})
	}
	record, second := first.Record(status), start()
	second.Resume(record, true)
	for _, r := range []*Record{record, second.Record(status), record.Concluded(record.Summary())} {
		var got [][]int64
		for _, values := range []Values{r.Attempts[0].Counters, r.Attempts[1].Counters, r.ReduceCounters} {
			peak := slices.IndexFunc(r.Counters, func(c Counter) bool { return c.Name == counter.PeakReduceMemory.String() })
			got = append(got, []int64{values.At(peak), values.At(len(r.Counters) - 1)})
		}
		if diff := cmp.Diff([][]int64{{10, 1}, {11, 2}, {11, 3}}, got); diff != "" {
			t.Error(diff)
		}
	}
}
