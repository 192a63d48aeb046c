package tracker

import (
	"time"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/skip"
	"github.com/howdah-mr/howdah/internal/tracker/sched"
)

// Event is something that happened. One that is stale, repeated or about
// something unknown is ignored.
type Event interface{ event() }

// WorkerJoined offers a worker's slots. One that was lost needs a new WorkerID.
type WorkerJoined struct {
	Worker     WorkerID
	Slots      [2]int // by Kind
	Host, Rack string // several workers may share a host
	Prefetch   int    // maps that it queues beyond its slots, to start oldest first
	Paused     bool   // as after WorkerPaused

	Ephemeral int      // further slots, of either kind, for small jobs
	Labels    []string // retained
}

// WorkerLabeled replaces a worker's labels. It stops no attempt.
type WorkerLabeled struct {
	Worker WorkerID
	Labels []string // retained
}

// JobLabeled replaces a job's label expression. It stops no attempt.
type JobLabeled struct {
	Job   JobID
	Label string
}

// AllocationsChanged replaces the pools' settings, for running jobs too.
type AllocationsChanged struct {
	Allocations *sched.Allocations // retained
}

// DelaysChanged replaces Rules.Delays.
type DelaysChanged struct{ Delays [2]time.Duration }

// WorkerLost settles a worker's attempts as Killed, with no AttemptEnded to
// come, and runs again those of its maps that a reduce may still need.
type WorkerLost struct{ Worker WorkerID }

// WorkerResized changes a worker's slots. It stops no attempt.
type WorkerResized struct {
	Worker WorkerID
	Slots  [2]int // by Kind
}

// WorkerPaused stops or resumes launches on a worker.
type WorkerPaused struct {
	Worker WorkerID
	Paused bool
}

// HostBlacklisted stops launches on a host for a day or, unless Listed, clears
// all that is held against it.
type HostBlacklisted struct {
	Host   string
	Listed bool
}

// RackLearned moves a worker to a rack.
type RackLearned struct {
	Worker WorkerID
	Rack   string
}

// JobSubmitted queues a job behind those of its priority or higher.
type JobSubmitted struct {
	Spec JobSpec
	Held bool // launch nothing until JobResumed
}

// JobResumed lets a held job launch attempts.
type JobResumed struct{ Job JobID }

// PriorityChanged moves a job in the queue. It stops no attempt.
type PriorityChanged struct {
	Job      JobID
	Priority int
}

// JobSpec is all that the tracker needs to know about a job.
type JobSpec struct {
	ID       JobID
	MapSizes []int64 // split bytes, by task index; retained, so not to be changed
	Reduces  int

	MapHosts, MapRacks [][]string // where each split is, by task index; may be nil; retained

	Priority       int // higher goes first
	FirstAttempt   int // the number of each task's first attempt
	WorkerFailures int // failures on a worker that bar it from the job, if positive

	User, Pool string
	Label      string // an expression that workers must satisfy, as for sched.ParseExpression

	// These are by Kind, and apply if positive.
	MaxRunning, MaxPerHost [2]int   // attempts at once
	Cores                  [2]int   // a task takes this many slots, or all that its worker has
	MemoryMB               [2]int64 // of a task; see Rules.SlotMemoryMB

	MaxAttempts     [2]int // failures after which a task is given up, by Kind
	FailuresPercent [2]int // share of tasks that may be given up, by Kind

	SlowStartMaps    int           // finished maps needed before a reduce launches
	Timeout          time.Duration // longest silence of an attempt; 0 waits for ever
	ReduceInputLimit int64         // most predicted bytes per reduce, if positive
	BadRecordLimit   int64         // most records that the maps may skip, if positive
	CounterLimits    counter.Limits

	Speculate        [2]bool // by Kind
	SpeculativeShare float64 // of the running tasks that may have a copy; one always may
}

// AttemptProgressed is a running attempt's periodic report.
type AttemptProgressed struct {
	Attempt  AttemptID
	Fraction float64
	Active   bool   // it consumed, produced or reported since the last report
	Status   string // empty leaves the status as it was

	InputBytes int64 // of a reduce, once that is known
	Searching  bool  // it is looking for input to skip
	Queued     bool  // it has not started, so its clocks have not either
}

// AttemptAdopted says that a worker has an attempt which an earlier tracker
// launched. One that is of no use is answered with a Kill. Either way it takes a
// slot until its AttemptEnded, which follows at once if it had already finished.
type AttemptAdopted struct {
	Worker  WorkerID
	Attempt AttemptID
	Began   time.Time

	Ephemeral bool // as in its Launch
}

// AttemptKillRequested stops an attempt, and counts it as a failure if Fail is set.
type AttemptKillRequested struct {
	Attempt AttemptID
	Fail    bool
}

// FetchFailed says that a reduce could not read a map's output. It is only for
// errors at the far end or on the way.
type FetchFailed struct {
	Reduce, Map AttemptID
	Final       bool // the output is not there, or the reduce has stopped trying
}

// AttemptEnded says that an attempt has stopped and its slot is free. Every
// Launch must be answered by one, even after a Kill, unless the worker is lost.
type AttemptEnded struct {
	Attempt AttemptID
	Err     error // nil means that it succeeded
	Killed  bool  // the worker stopped it for reasons of its own, which costs the task nothing

	// Both of these say that retrying after Err cannot help.
	Fatal     bool // fail the job, whatever its failure percentage
	Permanent bool // give the task up

	// Skip is for the task's next attempt. Again says that there is more to skip than there was.
	Skip  skip.State
	Again bool

	InputBytes  int64        // of a reduce
	Counters    *counter.Set // may be nil; not retained
	OutputBytes int64        // what a map hands to the reduces
}

// KillRequested stops a job, unless it is already committing or stopping.
type KillRequested struct {
	Job    JobID
	Reason error // becomes the job's error; nil stands for ErrKilled
}

// CommitEnded answers a Commit.
type CommitEnded struct {
	Job JobID
	Err error
}

// Tick lets time pass. Timeouts are noticed only then.
type Tick struct{}

func (WorkerJoined) event()         {}
func (WorkerLabeled) event()        {}
func (JobLabeled) event()           {}
func (AllocationsChanged) event()   {}
func (DelaysChanged) event()        {}
func (WorkerLost) event()           {}
func (WorkerResized) event()        {}
func (WorkerPaused) event()         {}
func (HostBlacklisted) event()      {}
func (RackLearned) event()          {}
func (JobSubmitted) event()         {}
func (JobResumed) event()           {}
func (PriorityChanged) event()      {}
func (AttemptProgressed) event()    {}
func (AttemptAdopted) event()       {}
func (AttemptKillRequested) event() {}
func (FetchFailed) event()          {}
func (AttemptEnded) event()         {}
func (KillRequested) event()        {}
func (CommitEnded) event()          {}
func (Tick) event()                 {}
