// Package local runs a job in this process: the tracker drives one worker.
package local

import (
	"context"
	"fmt"
	"time"

	"github.com/howdah-mr/howdah/internal/commit"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/report"
	"github.com/howdah-mr/howdah/internal/scratch"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/worker"
)

// OutputError says that the output directory cannot be begun.
type OutputError struct{ error }

func (e OutputError) Unwrap() error { return e.error }

// Outcome is how a job ended.
type Outcome struct {
	tracker.JobStatus
	Err error // nil if it succeeded
}

// Run runs a job to its end, or until ctx is cancelled, and leaves nothing
// behind but the output of a success. The error says why it could not start.
func Run(ctx context.Context, job *plan.Job, reporter report.Reporter) (outcome Outcome, err error) {
	s := job.Settings
	d := &driver{job: job, reporter: reporter, tracker: tracker.New(), warned: map[string]bool{}, now: time.Now()}
	cleanUp := func(what string, err error) {
		if err != nil {
			d.warn(fmt.Sprintf("Could not remove %s: %v", what, err))
		}
	}
	d.output, err = commit.Begin(job.OutputDir, commit.Options{
		JobID: job.ID.String(), MarkSuccess: conf.MarkSuccess.Get(s), Umask: s.UmaskBits(), ExactModes: conf.Umask.IsSet(s),
	})
	if err != nil {
		return Outcome{}, OutputError{err}
	}
	defer func() { cleanUp("the unfinished output", d.output.Abort()) }()

	space, err := scratch.Open(scratch.Options{TmpDir: conf.TmpDir.Get(s), LocalDirs: conf.LocalDirs.Get(s), JobID: job.ID.String()})
	if err != nil {
		return Outcome{}, fmt.Errorf("%w\nSet %s to choose where scratch files go", err, conf.LocalDirs.Name())
	}
	defer func() { cleanUp("the scratch files", space.Close()) }()
	if err := space.Adopt(d.output.StagingDir()); err != nil {
		return Outcome{}, err
	}

	slots := job.LocalSlots()
	d.results = make(chan worker.Result, slots[tracker.Map]+slots[tracker.Reduce])
	if d.worker, err = worker.Open(ctx, job, slots, space.Dirs(), d.output, d.results); err != nil {
		return Outcome{}, err
	}
	defer func() { d.worker.Close(outcome.State) }()

	for _, skipped := range space.Skipped() {
		d.warn(skipped.Error())
	}
	d.warn(job.Warnings...)
	d.warn(d.worker.Warnings()...)
	for _, note := range job.Notes {
		reporter.Info(note)
	}
	return d.drive(ctx, slots), nil
}
