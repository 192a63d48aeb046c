package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"strings"
	"syscall"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/program/streaming"
	"github.com/howdah-mr/howdah/internal/tasklog"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// AttemptError is why an attempt did not succeed.
type AttemptError struct {
	Attempt tracker.AttemptID
	Split   *format.Split // nil for a reduce
	Err     error
	Replay  string // the command that runs the attempt again, if there is one

	// shownPaths turns paths in the unfinished output into those that the user knows.
	shownPaths   *strings.Replacer
	killer       killer
	addressSpace plan.Limit
	runsGo       bool

	stderrLog, dumpLog string // empty if they were not kept
	keptDir            string
	debugOutput        []string
}

func (e *AttemptError) Error() string { return e.shownPaths.Replace(e.Err.Error()) }

func (e *AttemptError) Unwrap() error { return e.Err }

func (j *Job) newAttemptError(id tracker.AttemptID, a *attempt, err error) *AttemptError {
	output := j.plan.OutputDir.String()
	e := &AttemptError{
		Attempt: id, Err: err, addressSpace: a.addressSpace, runsGo: j.plan.Rules[id.Task.Kind].RunsGo,
		shownPaths: strings.NewReplacer(
			j.output.InterimDir(a.ID).String()+"/", "a step's files beside "+output+": ", a.task.OutputDir.String(), output),
	}
	if id.Task.Kind == tracker.Map {
		e.Split = &j.plan.Splits[id.Task.Index]
	}
	if exit, found := errors.AsType[streaming.ExitError](err); found && exit.Signal() == syscall.SIGKILL {
		e.killer = j.places.oom.killerSince(a.place.oomBaseline)
	}
	if e.addressSpace.Bytes == 0 {
		e.addressSpace = inheritedAddressSpace()
	}
	return e
}

func inheritedAddressSpace() plan.Limit {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur >= math.MaxInt64 {
		return plan.Limit{}
	}
	return plan.Limit{Bytes: int64(limit.Cur), Property: "the shell's ulimit -v"}
}

// conclude does what is left once an attempt's programs have ended. failure may be
// nil. ctx is cancelled if the attempt is no longer wanted, which is no fault of its own.
func (j *Job) conclude(ctx context.Context, id tracker.AttemptID, a *attempt, failure *AttemptError) (notices []string) {
	rules, failed := &j.plan.Rules[id.Task.Kind], failure != nil && ctx.Err() == nil && !a.task.Again
	j.countUsage(id, a)
	if failed {
		a.Logger().Error("failed", "cause", failure.Error())
	} else if a.LogLevel <= slog.LevelDebug {
		a.Logger().Debug("ended", "succeeded", failure == nil, "cpu", a.family.Usage().CPU)
	}

	defer a.Watch(func() int { return int(time.Now().UnixMilli()) })() // what follows is not the task's silence
	if failed && rules.DebugScript != nil {
		failure.debugOutput = j.debug(ctx, a, rules.DebugScript)
	}
	if rules.AlwaysKeeps(id) || failed && conf.KeepFailedFiles.Get(j.plan.Settings) {
		dir, err := j.keep(ctx, id, a)
		switch {
		case err != nil:
			notices = append(notices, fmt.Sprintf("Could not keep all the files of %v: %v", id, err))
		case !failed:
			notices = append(notices, "Kept an attempt's files in "+dir)
		}
		if failed {
			failure.keptDir = dir
		}
	}
	if err := a.logs.Close(); err != nil {
		return append(notices, fmt.Sprintf("Could not keep the tasks' logs; set %s to choose where they go.\n%v", conf.LogDir.Name(), err))
	}
	if failed && conf.LogRetention.Get(j.plan.Settings) > 0 {
		if failure.stderrLog = a.logs.Path(tasklog.Stderr); a.dumped.Load() {
			failure.dumpLog = a.logs.Path(tasklog.Syslog)
		}
	}
	return notices
}

func (j *Job) countUsage(id tracker.AttemptID, a *attempt) {
	usage := a.family.Usage()
	if limit := j.plan.Rules[id.Task.Kind].Resident; limit.Bytes > 0 && usage.PeakResident > limit.Bytes {
		a.Warn(fmt.Sprintf("A %s went over %s, too briefly to be stopped.\n%v held %s, and the limit is %s.",
			id.Task.Kind, limit.Property, id, byteSize(usage.PeakResident), byteSize(limit.Bytes)))
	}
	if !j.countsResources {
		return
	}
	peak := [...]counter.Builtin{tracker.Map: counter.PeakMapMemory, tracker.Reduce: counter.PeakReduceMemory}[id.Task.Kind]
	a.Count(func(counters *counter.Set) {
		counters.Add(counter.CPUMillis, usage.CPU.Round(time.Millisecond).Milliseconds())
		counters.Add(counter.PhysicalMemory, usage.PeakResident)
		counters.Add(peak, usage.PeakResident)
	})
}
