package console_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/worker"
	"github.com/howdah-mr/howdah/test/internal/harness"
)

// recordLargeJob gives the real recorder the made-up attempts of 100,000 tasks on 500 machines, and stores its record.
func (s *site) recordLargeJob() (page string) {
	const maps, reduces, machines, slots = 99_000, 1000, 500, 2000
	job := &plan.Job{ID: tracker.JobID{Cluster: 1, Number: 1}, Name: "large", Settings: conf.Snapshot{}.Restore(), Splits: make([]format.Split, maps), Reduces: reduces, Interim: true}
	began, random := time.Now().Add(-time.Hour), rand.New(rand.NewPCG(1, 2))
	r := history.NewRecorder(job, began, "master", func(id tracker.WorkerID) string { return fmt.Sprintf("worker%03d", id%machines) })
	status := tracker.JobStatus{Counters: &counter.Set{}}
	free := slices.Repeat([]time.Time{began}, slots)
	run := func(id tracker.AttemptID, slot int, took time.Duration, err error) {
		r.Ordered(free[slot], tracker.Launch{Attempt: id, Worker: tracker.WorkerID(slot)})
		if free[slot] = free[slot].Add(took); err != nil {
			r.Ordered(free[slot], tracker.AttemptSettled{Attempt: id, State: tracker.Failed, Err: err})
			return
		}
		r.Ordered(free[slot], tracker.AttemptSettled{Attempt: id, State: tracker.Succeeded})
		result := worker.Result{Attempt: id, InputBytes: 1e9 + random.Int64N(1e8), Counters: &counter.Set{}}
		for b := counter.MapInputRecords; b <= counter.BytesWritten; b++ {
			result.Counters.Add(b, random.Int64N(1e7))
		}
		r.Won(result)
		status.Counters.Merge(result.Counters, counter.Limits{})
	}
	for kind, tasks := range []int{maps, reduces} {
		for i := range tasks {
			id := tracker.AttemptID{Task: tracker.TaskID{Job: job.ID, Kind: tracker.Kind(kind), Index: i}}
			took := 20*time.Second + time.Duration(random.IntN(10_000))*time.Millisecond
			if i%9973 == 5000 {
				took *= 5
			} else if i%997 == 500 {
				run(id, i%slots, took/2, errors.New("it failed"))
				id.Number++
			}
			run(id, i%slots, took, nil)
		}
		free, status.Phases[kind].Fraction = slices.Repeat([]time.Time{slices.MaxFunc(free, time.Time.Compare)}, slots), 1
	}
	r.End(free[0], tracker.Succeeded, nil)
	dir := s.Path("state/howdah/logs/history")
	harness.Check(s.t, history.Store{RunningDir: dir, DoneDir: dir + "/done"}.Save(r.Record(status)))
	return "/jobs/" + job.ID.String()
}

func TestALargeJobHasASmallPage(t *testing.T) {
	t.Parallel()
	s := startLocal(t)
	path := s.recordLargeJob()
	v := s.visit()
	page := v.Get(path)
	for class, want := range map[string]int{"straggler": 10, "failed": 100, "retry": 100} {
		if got := strings.Count(page, `<rect class="`+class+`"`); got != want {
			t.Errorf("the timeline has %d bars that are %s, and not %d", got, class, want)
		}
	}
	if !strings.Contains(page, "other machines") || len(page) > 1<<20 {
		t.Errorf("the page has %d bytes", len(page))
	}
	if !strings.Contains(v.Get("/ws/v1/history/mapreduce"+path+"/tasks"), "attemptsLeftOut") {
		t.Error("the list of tasks passes for a whole one")
	}
}

// BenchmarkPageOfALargeJob times Chromium from asking for the page until it has drawn it. The record is read from disk each time.
func BenchmarkPageOfALargeJob(t *testing.B) {
	needChromium(t)
	s := startLocal(t, "mapred.jobtracker.jobhistory.lru.cache.size=0")
	path := s.recordLargeJob()
	b := signIn(t, s.links()())
	var serving float64
	for t.Loop() {
		b.open(path)
		b.awaitPaint()
		serving += harness.Must(strconv.ParseFloat(b.eval(`(n => n.responseStart - n.requestStart)(performance.getEntriesByType("navigation")[0])`), 64))
	}
	t.ReportMetric(serving/float64(t.N), "server-ms/op")
	b.await(".timeline rect.straggler")
	b.inspect("large")
}
