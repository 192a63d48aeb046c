package jobshell

import (
	"context"
	"errors"
	"fmt"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/report"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// Cluster is the Jobs of a JobTracker, which can do more than a history can.
type Cluster interface {
	Jobs
	// StopAttempt kills or fails an attempt, and reports whether it was running.
	StopAttempt(ctx context.Context, id tracker.AttemptID, fail bool) (bool, error)
	SetPriority(context.Context, tracker.JobID, int) error
	Trackers(context.Context) ([]protocol.TrackerState, error)
	Why(context.Context, tracker.JobID) (*protocol.Explanation, error)
	RefreshLabels(context.Context) error
}

// onCluster adapts a command that needs a JobTracker.
func onCluster(command func(*run, []string) error) func(*run, []string) error {
	return func(r *run, args []string) error {
		if r.cluster, _ = r.Jobs.(Cluster); r.cluster == nil {
			return errors.New("this command needs a JobTracker; name one with -jt HOST:PORT or in the site files")
		}
		return command(r, args)
	}
}

func (r *run) killTask(args []string) error { return r.stopAttempt(args[0], false, "kill", "") }

func (r *run) failTask(args []string) error {
	return r.stopAttempt(args[0], true, "fail", " by failing it")
}

func (r *run) stopAttempt(text string, fail bool, verb, manner string) error {
	id, err := tracker.ParseAttemptID(text)
	if err != nil {
		return usageError{err}
	}
	if _, err := r.find(id.Task.Job.String()); err != nil {
		return err
	}
	if stopped, err := r.cluster.StopAttempt(r.ctx, id, fail); err != nil {
		return err
	} else if !stopped {
		return refusal(fmt.Sprintf("Could not %s task %v", verb, id))
	}
	r.print("Killed task %v%s\n", id, manner)
	return nil
}

func (r *run) setPriority(j job, args []string) error {
	level, err := ParsePriority(args[0])
	if err != nil {
		return usageError{err}
	}
	if err := r.cluster.SetPriority(r.ctx, j.id, level); err != nil {
		return err
	}
	r.print("Changed job priority.\n")
	return nil
}

// ParsePriority reads a name or a level.
func ParsePriority(text string) (int, error) {
	level, ok := conf.ParsePriority(text)
	if !ok {
		return 0, fmt.Errorf("%q is not a priority", text)
	}
	return level, nil
}

// PriorityName words a record's priority, which is 0 if it has none.
func PriorityName(level int) string {
	if level == 0 {
		return unknown
	}
	return conf.PriorityName(level)
}

func (r *run) activeTrackers([]string) error {
	trackers, err := r.cluster.Trackers(r.ctx)
	for _, t := range trackers {
		if t.Barred == "" {
			r.print("%s\n", report.OneLine(t.Name))
		}
	}
	return err
}

func (r *run) blacklistedTrackers([]string) error {
	trackers, err := r.cluster.Trackers(r.ctx)
	header := "BlackListedNode \t Reason\n"
	for _, t := range trackers {
		if t.Barred != "" {
			r.print("%s%s\t%s\n", header, report.OneLine(t.Name), report.OneLine(t.Barred))
			header = ""
		}
	}
	return err
}
