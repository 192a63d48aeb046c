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

// Outcome is how a job ended.
type Outcome struct {
	tracker.JobStatus
	Err error // nil if it succeeded
}

// Committer makes the files of a job's winning attempts count.
type Committer func(winners []tracker.AttemptID) (warnings []string, err error)

// Observer follows a job more closely than a person would want to.
type Observer interface {
	// Ordered hears each of the tracker's orders before it is carried out.
	Ordered(tracker.Order)
	// Won hears the result of each attempt that succeeds.
	Won(worker.Result)
}

// Unobserved is the Observer that does nothing.
type Unobserved struct{}

// Ordered implements Observer.
func (Unobserved) Ordered(tracker.Order) {}

// Won implements Observer.
func (Unobserved) Won(worker.Result) {}

// Run runs a job to its end, or until ctx is cancelled, and leaves nothing
// behind but what it writes to output. The error says why it could not start.
func Run(ctx context.Context, job *plan.Job, output *commit.Output, committer Committer, reporter report.Reporter, observer Observer) (Outcome, error) {
	d := &driver{job: job, committer: committer, reporter: reporter, observer: observer}
	return d.withWorker(ctx, output, func() Outcome { return d.drive(ctx, job.Spec()) })
}

// withWorker calls work while the job has its scratch space and its worker.
func (d *driver) withWorker(ctx context.Context, output *commit.Output, work func() Outcome) (outcome Outcome, err error) {
	job, s := d.job, d.job.Settings
	d.tracker, d.now = tracker.New(), time.Now()
	space, err := scratch.Open(scratch.For(s, job.ID.String()))
	if err != nil {
		return Outcome{}, fmt.Errorf("%w\nSet %s to choose where scratch files go", err, conf.LocalDirs.Name())
	}
	defer func() {
		if err := space.Close(); err != nil {
			d.warn(fmt.Sprint("Could not remove the scratch files: ", err))
		}
	}()
	if err := space.Adopt(output.StagingDir()); err != nil {
		return Outcome{}, err
	}

	slots := job.LocalSlots()
	d.pace, d.results = pace{usual: job.UsualSlots(), most: slots}, make(chan worker.Result, slots[tracker.Map]+slots[tracker.Reduce])
	if d.worker, err = worker.Open(ctx, job, slots, space.Dirs(), output, d.results, worker.Options{}); err != nil {
		return Outcome{}, err
	}
	defer func() { d.worker.Close(outcome.State) }()

	for _, skipped := range space.Skipped() {
		d.warn(skipped.Error())
	}
	d.warn(job.Warnings...)
	d.warn(d.worker.Warnings()...)
	warnings, err := d.worker.CheckCommands()
	if d.warn(warnings...); err != nil {
		return Outcome{}, err
	}
	for _, note := range job.Notes {
		d.reporter.Info(note)
	}
	return work(), nil
}
