package launch

import (
	"context"
	"io"
	"time"

	"github.com/howdah-mr/howdah/internal/commit"
	"github.com/howdah-mr/howdah/internal/launch/local"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/report"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// runLocally also does what a JobTracker would: it keeps the history, and sends word of the end.
func (c *chain) runLocally(ctx context.Context, job *plan.Job, began time.Time, reporter report.Reporter) (
	outcome local.Outcome, parts []vfs.Input, elapsed time.Duration, err error,
) {
	jobCtx, journal := openJournal(ctx, job, began, reporter)
	if outcome, parts, err = c.runJob(jobCtx, job, journal); err != nil {
		outcome.State, outcome.Err = tracker.Failed, err
	}
	journal.close(outcome)
	elapsed = time.Since(began)
	sendNotice(ctx, job, outcome, reporter)
	return outcome, parts, elapsed, err
}

// runJob's error says why the job could not start.
func (c *chain) runJob(ctx context.Context, job *plan.Job, journal *journal) (outcome local.Outcome, parts []vfs.Input, err error) {
	if outcome, err = Sample(ctx, job, c.output); err != nil || outcome.Err != nil {
		return outcome, nil, err
	}
	outcome, err = local.Run(ctx, job, c.output, func(winners []tracker.AttemptID) (warnings []string, err error) {
		c.addWinners(winners)
		if !job.Interim {
			return c.output.Commit(c.winners)
		}
		parts, err = interimParts(c.output, job, winners)
		return nil, err
	}, journal, journal)
	if err == nil {
		c.Counters = append(c.Counters, outcome.Counters)
	}
	return outcome, parts, err
}

// Sample runs the job's Sampling if it wants one, of which nothing is shown or kept.
func Sample(ctx context.Context, job *plan.Job, output *commit.Output) (local.Outcome, error) {
	if !job.WantsSample() {
		return local.Outcome{}, nil
	}
	sampling, err := job.Sampling(newID())
	if err != nil {
		return local.Outcome{}, err
	}
	return local.Run(ctx, sampling, output, func(winners []tracker.AttemptID) ([]string, error) {
		parts, err := interimParts(output, sampling, winners)
		if err != nil {
			return nil, err
		}
		defer remove(parts)
		return nil, job.UseSample(parts)
	}, report.NewPlain(io.Discard, 0), local.Unobserved{})
}
