package tracker

import (
	"errors"
	"fmt"
	"testing"
	"time"
)

func TestIDsHaveHadoopsForms(t *testing.T) {
	job := JobID{Cluster: 1700000000000, Number: 7}
	got := fmt.Sprintln(job, TaskID{job, Map, 12}, AttemptID{TaskID{job, Reduce, 3}, 1})
	want := "job_1700000000000_0007 task_1700000000000_0007_m_000012 attempt_1700000000000_0007_r_000003_1\n"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJobErrorWrapsTheAttemptsError(t *testing.T) {
	audit, crash := newAuditor(t), errors.New("crash")
	audit.step(WorkerJoined{Slots: [2]int{1, 1}})
	audit.step(JobSubmitted{JobSpec{MapSizes: []int64{1}, MaxAttempts: [2]int{1, 1}}})
	orders := audit.step(AttemptEnded{Err: crash})

	err := orders[len(orders)-1].(JobEnded).Err
	if _, ok := errors.AsType[*TaskError](err); !ok || !errors.Is(err, crash) {
		t.Errorf("the job ended with %#v", err)
	}
}

func BenchmarkJobOf100000Maps(b *testing.B) {
	spec := JobSpec{MapSizes: make([]int64, 100_000), Reduces: 100, SlowStartMaps: 5000}
	for b.Loop() {
		tracker := New()
		tracker.Step(time.Time{}, WorkerJoined{Slots: [2]int{64, 64}})
		for orders := tracker.Step(time.Time{}, JobSubmitted{spec}); len(orders) > 0; orders = orders[1:] {
			if launch, ok := orders[0].(Launch); ok {
				orders = append(orders, tracker.Step(time.Time{}, AttemptEnded{Attempt: launch.Attempt})...)
			}
		}
	}
}
