package jobtracker

import (
	"context"
	"math"
	"time"

	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

func (jt *JobTracker) lastJob() (last *job) {
	for _, j := range jt.jobs {
		if last == nil || j.Submitted.After(last.Submitted) {
			last = j
		}
	}
	return last
}

// LastJob returns how the job that was submitted last has ended, or how far it is.
// The state is 0 if there is none, or if the JobTracker has stopped.
func (jt *JobTracker) LastJob(ctx context.Context) protocol.Outcome {
	outcome, _ := ask(ctx, jt, func() (protocol.Outcome, error) {
		last := jt.lastJob()
		switch {
		case last == nil:
			return protocol.Outcome{}, nil
		case last.Outcome != nil:
			return *last.Outcome, nil
		}
		return protocol.Outcome{Status: protocol.Status{State: tracker.Running, Phases: jt.status(last).Phases}}, nil
	})
	return outcome
}

// AbandonLastJob does what the job's client would, had that not gone: it kills
// the job if it still runs, and removes its unfinished output.
func (jt *JobTracker) AbandonLastJob(ctx context.Context) error {
	submitted, err := ask(ctx, jt, func() (*protocol.Job, error) {
		last := jt.lastJob()
		if last == nil || last.Outcome != nil {
			return nil, nil
		}
		submitted := last.submitted
		_ = jt.kill(last, "the loss of its client") // if it is too late, the commit goes ahead
		return submitted, nil
	})
	if submitted == nil {
		return err
	}
	for jt.LastJob(ctx).Status.State == tracker.Running {
		time.Sleep(20 * time.Millisecond)
	}
	return submitted.Output.Abort(math.MaxInt64) // which spares one that is published
}
