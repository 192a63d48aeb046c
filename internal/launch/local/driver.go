package local

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/report"
	"github.com/howdah-mr/howdah/internal/task"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/worker"
)

const tickInterval = 100 * time.Millisecond

// driver passes events to the tracker and its orders to the worker.
type driver struct {
	job       *plan.Job
	tracker   *tracker.Tracker
	worker    *worker.Job
	committer Committer
	reporter  report.Reporter
	observer  Observer
	pace      pace
	results   chan worker.Result

	// now is the tracker's clock. It leaves out long gaps between ticks, so that
	// time spent suspended does not count as a task's silence.
	now       time.Time
	result    worker.Result // the one being settled
	heavyKeys []task.HeavyKey
	ended     *tracker.JobEnded
}

func (d *driver) drive(ctx context.Context, spec tracker.JobSpec) Outcome {
	d.reporter.Started(Describe(d.job, spec))
	d.step(tracker.WorkerJoined{Slots: d.pace.slots()})
	d.step(tracker.JobSubmitted{Spec: spec})

	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for cancelled, lastTick := ctx.Done(), time.Now(); d.ended == nil; {
		select {
		case d.result = <-d.results:
			if d.pace.note(&d.result) {
				d.step(tracker.WorkerResized{Slots: d.pace.slots()})
			}
			d.step(d.result.AttemptEnded)
		case <-ticker.C:
			d.now, lastTick = d.now.Add(min(time.Since(lastTick), 10*tickInterval)), time.Now()
			for _, progress := range d.worker.Poll() {
				d.step(progress)
			}
			d.step(tracker.Tick{})
			d.reporter.Progress(d.tracker.Status(spec.ID))
		case <-cancelled:
			cancelled = nil
			d.step(tracker.KillRequested{Job: spec.ID, Reason: context.Cause(ctx)})
		}
	}
	status := d.tracker.Status(spec.ID)
	d.warn(worker.Findings(d.job, status, d.heavyKeys)...)
	return Outcome{status, d.ended.Err}
}

func (d *driver) step(event tracker.Event) {
	for _, order := range d.tracker.Step(d.now, event) {
		d.observer.Ordered(order)
		switch order := order.(type) {
		case tracker.Launch:
			d.worker.Launch(order)
		case tracker.Kill:
			d.worker.Kill(order.Attempt, order.Cause)
		case tracker.MapsFinished:
			d.worker.MapsFinished(order.Winners)
		case tracker.AttemptSettled:
			d.settle(order)
		case tracker.Commit:
			d.commit(order)
		case tracker.JobEnded:
			d.ended = &order
		}
	}
}

func (d *driver) settle(order tracker.AttemptSettled) {
	if err := d.worker.Settle(order.Attempt, order.State); err != nil {
		d.warn(fmt.Sprintf("Could not remove a failed attempt's output: %v", err))
	}
	d.warn(d.result.Notices...)
	if order.State == tracker.Succeeded {
		d.observer.Won(d.result)
		d.warn(d.result.Warnings...)
		d.heavyKeys = task.Heaviest(append(d.heavyKeys, d.result.HeavyKeys...))
	}
	if filter := conf.OutputFilter.Get(d.job.Settings); filter == "ALL" || filter == order.State.String() {
		detail := strings.Join(d.result.Log, "\n")
		if order.Err != nil {
			detail = worker.Explain(order.Err)
		}
		d.reporter.AttemptSettled(order.Attempt, order.State, detail)
	}
}

func (d *driver) commit(order tracker.Commit) {
	warnings, err := d.committer(order.Winners)
	d.warn(warnings...)
	d.step(tracker.CommitEnded{Job: order.Job, Err: err})
}

func (d *driver) warn(messages ...string) {
	for _, message := range messages {
		d.reporter.Warn(message)
	}
}

// Describe describes a job for its reporter.
func Describe(job *plan.Job, spec tracker.JobSpec) report.JobInfo {
	info := report.JobInfo{ID: spec.ID, Name: job.Name, Files: job.Files(), Maps: len(spec.MapSizes), Reduces: spec.Reduces, InputBytes: job.InputBytes()}
	if !job.Interim {
		info.Output = job.OutputDir.URI()
	}
	return info
}
