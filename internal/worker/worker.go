// Package worker carries out the tracker's orders on one machine.
package worker

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/howdah-mr/howdah/internal/codec"
	"github.com/howdah-mr/howdah/internal/commit"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/diskio"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/proc"
	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/program/builtin"
	"github.com/howdah-mr/howdah/internal/program/gofunc"
	"github.com/howdah-mr/howdah/internal/program/streaming"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/seqfile"
	"github.com/howdah-mr/howdah/internal/shuffle"
	"github.com/howdah-mr/howdah/internal/task"
	"github.com/howdah-mr/howdah/internal/tasklog"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// Result is how an attempt ended.
type Result struct {
	tracker.AttemptEnded
	// Warnings and Log are for the person who started the job.
	Warnings, Log []string
	// Notices are warnings that hold whether or not the attempt succeeded.
	Notices   []string
	HeavyKeys []task.HeavyKey
	Took      time.Duration
}

// Options are what differs between the processes that run a worker.
type Options struct {
	// UnderDaemon says that the process is this job's alone. It and its commands then
	// yield the CPU, and go first when memory runs out, unless the job says otherwise.
	// It also has every attempt measured for Resident.
	UnderDaemon bool
	// Gather, if not nil, gets a reduce the output of each map, in place of MapsFinished.
	Gather func(context.Context, *task.Task, *shuffle.Inbox) ([]*shuffle.Output, error)
	// ClientEnv has NAME=value pairs that may be secret, from a client that is another process.
	ClientEnv []string
}

// Job is a job's presence on this machine: its files, its running attempts and
// the output of its finished maps. Its methods belong to one goroutine.
type Job struct {
	ctx        context.Context
	options    Options
	plan       *plan.Job
	output     *commit.Output
	places     *workplaces
	store      *shuffle.Store // nil in a map-only job
	check      *task.CombinerCheck
	results    chan<- Result
	running    map[tracker.AttemptID]*attempt
	goroutines sync.WaitGroup

	revokeBacklog func()

	logs                     *tasklog.Job
	limits                   [2]proc.Limits // by tracker.Kind
	timeout, measureInterval time.Duration
	lastMeasured             time.Time
	countsResources          bool

	mutex      sync.Mutex
	mapOutputs map[tracker.AttemptID]*shuffle.Output

	mapsFinished chan struct{}
	reduceInputs []*shuffle.Output // set before mapsFinished closes
}

type attempt struct {
	program.Attempt
	vitals
	task     *task.Task
	place    *workplace
	family   proc.Family
	logs     *tasklog.Attempt
	profiled bool
	dumped   atomic.Bool // its syslog has the diagnostics of a timeout

	addressSpace plan.Limit // of its commands

	ctx context.Context
	// cancel stops the attempt as a failure, and dismiss as no longer wanted.
	cancel, dismiss context.CancelCauseFunc
}

// Open prepares to run attempts of job in this many slots, with scratch space
// in dirs. Each Launch is answered on results. ctx lasts as long as the job is wanted.
func Open(ctx context.Context, job *plan.Job, slots [2]int, dirs []string, output *commit.Output, results chan<- Result, o Options) (*Job, error) {
	s, logDir := job.Settings, plan.LogDir(job.Settings)
	j := &Job{
		ctx: ctx, options: o, plan: job, output: output, results: results,
		logs: tasklog.NewJob(logDir, job.ID.String(), conf.LogRetention.Get(s)), limits: commandLimits(job, o, runtime.NumCPU()),
		timeout: conf.TaskTimeout.Get(s), measureInterval: conf.MemoryCheckInterval.Get(s), lastMeasured: time.Now(),
		countsResources: conf.CountResources.Get(s),
		running:         map[tracker.AttemptID]*attempt{},
		mapOutputs:      map[tracker.AttemptID]*shuffle.Output{},
		mapsFinished:    make(chan struct{}),
	}
	commands := slots[tracker.Map]
	if job.Combiner != nil {
		commands *= 2
		if !job.TrustsCombiner {
			j.check = &task.CombinerCheck{}
		}
	}
	var err error
	if j.places, err = newWorkplaces(ctx, job, dirs, proc.NewGuard(max(commands, slots[tracker.Reduce]), !job.Embedded)); err != nil {
		return nil, err
	}
	if job.Reduces > 0 {
		j.store = shuffle.NewStore(job.Shuffle(slots), dirs)
	}
	j.revokeBacklog = diskio.AllowBacklog(job.Backlog())
	j.logs.Secrets = sync.OnceValue(func() *conf.Filter { return j.newMasker().Filter() })
	j.goroutines.Go(func() { tasklog.Prune(logDir, time.Now()) })
	return j, nil
}

func (j *Job) newMasker() *conf.Masker {
	return conf.NewMasker(j.plan.Settings, slices.Concat(j.plan.CommandEnv, j.options.ClientEnv), nil)
}

// Launch starts an attempt.
func (j *Job) Launch(order tracker.Launch) {
	id, rules := order.Attempt, &j.plan.Rules[order.Attempt.Task.Kind]
	a := &attempt{profiled: rules.Profiles(id), began: time.Now(), lastActive: time.Now()}
	wanted, dismiss := context.WithCancelCause(context.Background())
	a.ctx, a.cancel = context.WithCancelCause(wanted)
	a.ID, a.dismiss, a.family.Limits = id.String(), dismiss, j.limits[id.Task.Kind]
	if a.addressSpace = rules.AddressSpace; order.Ephemeral {
		a.addressSpace = j.plan.EphemeralAddressSpace(id.Task.Kind)
		a.family.Limits.AddressSpace = uint64(a.addressSpace.Bytes)
	}
	a.logs = j.logs.Attempt(a.ID, rules.LogCaps)
	a.Stderr, a.Syslog, a.LogLevel = a.logs.Log(tasklog.Stderr), a.logs.Log(tasklog.Syslog), rules.LogLevel
	t := &task.Task{
		Job: j.plan, ID: id, Attempt: &a.Attempt, Store: j.store, Check: j.check, Failures: order.Failures, Skip: order.Skip,
		OutputDir: j.output.AttemptDir(a.ID), ScratchDir: j.places.diskOf(id).root,
	}
	j.running[id], a.task = a, t
	j.goroutines.Go(func() {
		if t.PartDir = t.OutputDir; j.plan.Interim {
			t.PartDir = j.output.InterimDir(a.ID)
		}
		a.place = j.places.lazily(id, t.OutputDir, t.Skipping(), &a.family)
		a.Index, a.Task = id.Task.Index, t
		a.Workplace, a.CounterLimits = a.place.prepare, j.plan.CounterLimits()
		j.results <- j.run(wanted, id, a)
		dismiss(nil)
		a.place.release() // while the slot's next attempt starts
	})
}

func (j *Job) perform(id tracker.AttemptID, a *attempt) (outputBytes int64, err error) {
	if a.profiled {
		defer a.profile()()
	}
	if a.LogLevel <= slog.LevelDebug {
		a.Logger().Debug("started", "earlier_failures", a.task.Failures)
	}
	if id.Task.Kind == tracker.Map {
		return j.runMap(a.ctx, id, a.task)
	}
	if j.options.Gather != nil {
		return 0, j.gatherAndReduce(a)
	}
	select {
	case <-j.mapsFinished:
		return 0, a.task.Reduce(a.ctx, j.reduceInputs)
	case <-a.ctx.Done():
		return 0, context.Cause(a.ctx)
	}
}

func (j *Job) run(wanted context.Context, id tracker.AttemptID, a *attempt) (result Result) {
	var err error
	var failure *AttemptError
	if result.OutputBytes, err = j.perform(id, a); err != nil {
		failure = j.newAttemptError(id, a, err)
	}
	result.Notices, result.Took = j.conclude(wanted, id, a, failure), time.Since(a.began)
	t := a.task
	result.Attempt, result.Skip, result.Again, result.InputBytes, result.HeavyKeys = id, t.Skip, t.Again, t.InputBytes(), t.HeavyKeys
	if result.Counters, result.Warnings, result.Log = t.Attempt.Outcome(); err != nil {
		result.Err = failure
		result.Fatal = is[*record.TooLongError](err) || is[*task.BadRecordError](err)
		result.Permanent = is[*streaming.StartError](err) || is[*codec.DamageError](err) ||
			is[*record.DamageError](err) || is[*seqfile.UnsupportedError](err) || is[*task.MixedTypesError](err) ||
			is[*vfs.ChangedError](err) || is[*builtin.ValueError](err) || is[*gofunc.RecordError](err) ||
			is[*task.FolderClashError](err)
		if program.IsFailure(err) && !t.Skipping() && j.plan.Skips[id.Task.Kind].Allowance > 0 {
			result.Permanent = false // a later attempt will skip
		}
	}
	return result
}

func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

func (j *Job) runMap(ctx context.Context, id tracker.AttemptID, t *task.Task) (outputBytes int64, err error) {
	output, err := t.Map(ctx)
	if err != nil || output == nil {
		return 0, err
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.mapOutputs[id] = output
	return output.Bytes(), nil
}

// Kill stops an attempt, which will report cause.
func (j *Job) Kill(id tracker.AttemptID, cause error) {
	switch a := j.running[id]; {
	case a == nil:
	case is[*tracker.TimeoutError](cause):
		a.cancel(j.diagnoseStall(id, a, cause))
	case errors.Is(cause, tracker.ErrLostRace):
		a.dismiss(program.Urgently(cause))
	default:
		a.dismiss(cause)
	}
}

// Settle forgets an attempt that has ended, and discards its files unless it succeeded.
func (j *Job) Settle(id tracker.AttemptID, state tracker.State) error {
	delete(j.running, id)
	if state == tracker.Succeeded {
		return nil
	}
	j.mutex.Lock()
	delete(j.mapOutputs, id)
	j.mutex.Unlock()
	return j.output.Discard(id.String())
}

// MapsFinished lets reduces read the output of these attempts.
func (j *Job) MapsFinished(winners []tracker.AttemptID) {
	if j.store == nil {
		return
	}
	j.Trim()
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for _, id := range j.plan.InInputOrder(winners) {
		j.reduceInputs = append(j.reduceInputs, j.mapOutputs[id])
	}
	close(j.mapsFinished)
}

// Trim gives back the memory that only maps need.
func (j *Job) Trim() {
	if j.store != nil {
		j.store.Trim()
		j.releaseMappers()
	}
}

func (j *Job) releaseMappers() {
	for _, feed := range j.plan.Feeds {
		if mapper, ok := feed.Mapper.(program.Releaser); ok {
			mapper.Release()
		}
	}
}

// Poll reports on every running attempt, and stops those that hold too much memory.
func (j *Job) Poll() (reports []tracker.AttemptProgressed) {
	now := time.Now()
	for id, a := range j.running {
		report := tracker.AttemptProgressed{Attempt: id, InputBytes: a.task.InputBytes(), Searching: a.task.Searching()}
		if report.Fraction, report.Active, report.Status = a.Poll(); report.Active {
			a.lastActive, a.silentAt = now, time.Time{}
		}
		reports = append(reports, report)
	}
	j.monitor(now)
	return reports
}

// Warnings returns what the user should know about the tasks' environment.
func (j *Job) Warnings() []string { return j.places.warnings }

// Close releases the job once no attempt is running. Unless it succeeded, that
// includes processes which its commands left running outside their groups.
func (j *Job) Close(state tracker.State) {
	j.goroutines.Wait()
	if state != tracker.Succeeded {
		j.places.guard.KillStrays()
	}
	j.places.guard.Close()
	j.logs.Close()
	j.revokeBacklog()
	j.releaseMappers()
	if j.store != nil {
		j.store.Close()
	}
}
