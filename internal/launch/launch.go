// Package launch runs a job, or a chain of jobs that has one output, and shows how it goes.
package launch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/howdah-mr/howdah/internal/commit"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/launch/local"
	"github.com/howdah-mr/howdah/internal/notify"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/report"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
	"github.com/howdah-mr/howdah/internal/worker"
)

// Step is one job of a chain. Each but the last is interim.
type Step struct {
	// Reads lists the earlier steps whose part files it needs.
	Reads []int
	// Plan is given the part files of every earlier step.
	Plan func(id tracker.JobID, parts [][]vfs.Input) (*plan.Job, error)
}

// Result is what a chain leaves beside its output, whether or not it succeeds.
type Result struct {
	Counters []*counter.Set // of each step that ran
	Warnings []string
}

// Error is why a chain failed. It has been shown.
type Error struct{ Err error }

func (e *Error) Error() string { return worker.Explain(e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// OutputError says that the output directory cannot be begun.
type OutputError struct{ error }

func (e OutputError) Unwrap() error { return e.error }

// NewReporter makes the reporter of one job.
type NewReporter func(progressInterval time.Duration) report.Reporter

// Run runs steps in order until one fails or ctx is cancelled. It leaves nothing
// behind but the output of a success. Its error is an *Error.
func Run(ctx context.Context, steps []Step, newReporter NewReporter) (Result, error) {
	c := &chain{newReporter: newReporter}
	err := c.run(ctx, steps)
	if _, shown := errors.AsType[*Error](err); err != nil && !shown {
		err = &Error{err}
		newReporter(0).Refused(err.Error())
	}
	return c.Result, err
}

type testKey struct{}

// WithTest is how howdahtest reaches past the public API. Run gives each job to
// rewrite once it is planned, and neither records nor notifies.
func WithTest(ctx context.Context, rewrite func(*plan.Job)) context.Context {
	return context.WithValue(ctx, testKey{}, rewrite)
}

// InTest reports whether a context comes from WithTest.
func InTest(ctx context.Context) bool { return ctx.Value(testKey{}) != nil }

type chain struct {
	Result
	newReporter NewReporter
	output      *commit.Output
	winners     []string // of the steps so far
	remote      *remote  // nil until a job has gone to a cluster
}

func (c *chain) run(ctx context.Context, steps []Step) error {
	defer c.disconnect(ctx)
	defer c.abort()
	var parts [][]vfs.Input
	var tasks [2]int
	for i, step := range steps {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		began := time.Now()
		job, err := step.Plan(newID(), parts)
		if err != nil {
			return err
		}
		job.EarlierTasks, tasks = tasks, [2]int{tasks[tracker.Map] + len(job.Splits), tasks[tracker.Reduce] + job.Reduces}
		if rewrite, found := ctx.Value(testKey{}).(func(*plan.Job)); found {
			rewrite(job)
		}
		written, err := c.runStep(ctx, job, began)
		if err != nil {
			return err
		}
		parts = append(parts, written)
		for _, read := range step.Reads {
			if !slices.ContainsFunc(steps[i+1:], func(later Step) bool { return slices.Contains(later.Reads, read) }) {
				remove(parts[read])
			}
		}
	}
	return nil
}

// remove frees space early. What resists goes with the rest of the unfinished output.
func remove(parts []vfs.Input) {
	for _, part := range parts {
		_ = part.Path.Parent().RemoveAll()
	}
}

func (c *chain) abort() {
	if c.output == nil {
		return
	}
	if err := c.output.Abort(); err != nil {
		c.reporter(0).Warn(fmt.Sprint("Could not remove the unfinished output: ", err))
	}
}

// runStep returns the part files of an interim job.
func (c *chain) runStep(ctx context.Context, job *plan.Job, began time.Time) (parts []vfs.Input, err error) {
	if s := job.Settings; c.output == nil {
		c.output, err = commit.Begin(job.OutputDir, commit.Options{
			JobID: job.ID.String(), MarkSuccess: conf.MarkSuccess.Get(s), Umask: s.UmaskBits(), ExactModes: conf.Umask.IsSet(s),
			Overwrite: conf.Overwrite.Get(s),
		})
		if err != nil {
			return nil, OutputError{err}
		}
	}
	if err := c.output.Spare(job.Needs()); err != nil {
		return nil, OutputError{err}
	}
	reporter := c.reporter(conf.ProgressInterval.Get(job.Settings))
	var outcome local.Outcome
	var elapsed time.Duration
	if job.Venue.IsLocal() {
		outcome, parts, elapsed, err = c.runLocally(ctx, job, began, reporter)
	} else {
		outcome, parts, err = c.runRemotely(ctx, job, reporter)
		if elapsed = time.Since(began); err == nil && c.remote.Private {
			sendNotice(ctx, job, outcome, reporter)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case outcome.Err == nil:
		reporter.Finished(outcome.JobStatus, elapsed, "")
		return parts, nil
	}
	err = &Error{outcome.Err}
	reporter.Finished(outcome.JobStatus, elapsed, err.Error())
	return nil, err
}

func sendNotice(ctx context.Context, job *plan.Job, outcome local.Outcome, reporter report.Reporter) {
	// A step's success is not durable until the last one's is.
	if !InTest(ctx) && (!job.Interim || outcome.Err != nil) {
		if err := notify.From(job.Settings).Send(ctx, job.ID.String(), outcome.State.String()); err != nil {
			reporter.Warn(err.Error())
		}
	}
}

func (c *chain) addWinners(winners []tracker.AttemptID) {
	for _, id := range winners {
		c.winners = append(c.winners, id.String())
	}
}

// interimParts lists what the winners wrote: by reduce, or else in input order. It is never nil.
func interimParts(output *commit.Output, job *plan.Job, winners []tracker.AttemptID) ([]vfs.Input, error) {
	if job.Reduces == 0 {
		winners = job.InInputOrder(winners)
	}
	parts := []vfs.Input{}
	for _, id := range winners {
		if id.Task.Kind == tracker.Map && job.Reduces > 0 {
			continue
		}
		// Every task makes its directory, so one that is missing has been lost.
		dir := output.InterimDir(id.String())
		entries, err := dir.FS.ReadDir(dir.Name)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			info, err := entry.Info()
			if err != nil {
				return nil, err
			}
			parts = append(parts, vfs.Input{Path: dir.Join(entry.Name()), Size: info.Size()})
		}
	}
	return parts, nil
}

func (c *chain) reporter(progressInterval time.Duration) report.Reporter {
	return warningOnce{c.newReporter(progressInterval), (*warnings)(&c.Warnings)}
}
