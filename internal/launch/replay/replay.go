// Package replay runs one task of a job in the history again.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/howdah-mr/howdah/internal/commit"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/launch"
	"github.com/howdah-mr/howdah/internal/launch/local"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/report"
	"github.com/howdah-mr/howdah/internal/scratch"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/worker"
)

// Replay is an attempt to run again.
type Replay struct {
	Record  *history.Record
	Attempt tracker.AttemptID
	// Find prints the input that the task fails on, in place of its output.
	Find           bool
	Stdout, Stderr io.Writer
}

// Run moves the process to the job's directory. It writes only in scratch space.
func (r Replay) Run(ctx context.Context) (err error) {
	submission, err := r.submission()
	if err != nil {
		return err
	}
	if err := os.Chdir(submission.Dir); err != nil {
		return fmt.Errorf("cannot enter the directory that the job ran in: %w", err)
	}
	s := submission.Settings.Restore()
	space, err := scratch.Open(scratch.For(s, r.Record.ID))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, space.Close()) }()
	job, err := r.plan(submission.Streaming, s, space.Dirs()[0])
	if err != nil {
		return fmt.Errorf("the job cannot be set up as it was: %w", err)
	}
	if err := r.checkInput(job); err != nil {
		return err
	}
	output, err := commit.Begin(job.OutputDir, commit.Options{JobID: r.Record.ID})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, output.Abort()) }()

	if r.Attempt.Task.Kind == tracker.Reduce {
		r.say("Running the maps again, to remake the input of reduce %d.", r.Attempt.Task.Index)
	}
	if outcome, err := launch.Sample(ctx, job, output); err != nil || outcome.Err != nil {
		return &launch.Error{Err: cmp.Or(err, outcome.Err)}
	}
	if r.Find {
		return r.find(ctx, job, output)
	}
	return r.show(ctx, job, output)
}

func (r Replay) say(format string, args ...any) {
	_, _ = fmt.Fprintf(report.Escaping(r.Stderr), "howdah: "+format+"\n", args...)
}

func (r Replay) submission() (plan.Submission, error) {
	task := r.Attempt.Task
	switch tasks := r.Record.Phase(task.Kind).Tasks; {
	case r.Record.Submission == nil:
		return plan.Submission{}, fmt.Errorf("%s cannot be replayed: it ran Go code, or read the output of an earlier step", r.Record.ID)
	case task.Index >= tasks:
		return plan.Submission{}, fmt.Errorf("%s has no %s %d: it has %d, counted from 0", r.Record.ID, task.Kind, task.Index, tasks)
	}
	submission, missing := history.Unmask(*r.Record.Submission, os.LookupEnv)
	if missing != nil {
		return submission, fmt.Errorf("the job's secrets were not stored; put them in the environment and try again:\n  export %s=VALUE", strings.Join(missing, "=VALUE "))
	}
	return submission, nil
}

// plan sends into dir all that the job would write.
func (r Replay) plan(request plan.Streaming, s *conf.Settings, dir string) (*plan.Job, error) {
	// Forced, since a site file may have made these final.
	conf.OutputPath.Force(s, "file:"+filepath.Join(dir, "output"))
	conf.LogDir.Force(s, filepath.Join(dir, "logs"))
	conf.LogRetention.Force(s, "0")
	conf.KeepFailedFiles.Force(s, "false")
	conf.SkipDir.Force(s, "none")
	conf.NotifyURL.Force(s, "")
	request.Output = conf.OutputPath.Get(s)
	job, err := request.Plan(r.Attempt.Task.Job, s)
	if err == nil {
		job.Parts = format.NullOutput{}
	}
	return job, err
}

// run returns the error of the attempt as failure, and any other as err.
func (r Replay) run(ctx context.Context, job *plan.Job, output *commit.Output) (failure, err error) {
	outcome, err := local.RunAlone(ctx, job, output, r.Attempt)
	attempt, found := errors.AsType[*worker.AttemptError](outcome.Err)
	switch {
	case found && attempt.Attempt == r.Attempt:
		return outcome.Err, err
	case outcome.Err != nil:
		return nil, errors.Join(&launch.Error{Err: outcome.Err}, err)
	}
	return nil, err
}

// recorded returns what the history has on any attempt at the task.
func (r Replay) recorded() history.Attempt {
	prefix := strings.TrimSuffix(tracker.AttemptID{Task: r.Attempt.Task}.String(), "0")
	if i := slices.IndexFunc(r.Record.Attempts, func(a history.Attempt) bool { return strings.HasPrefix(a.ID, prefix) }); i >= 0 {
		return r.Record.Attempts[i]
	}
	return history.Attempt{}
}
