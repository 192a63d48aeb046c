package protocol

import (
	"errors"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/commit"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/fetch"
	"github.com/howdah-mr/howdah/internal/skip"
	"github.com/howdah-mr/howdah/internal/task"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// Order goes from the JobTracker to a TaskTracker, which passes some on to a
// job's process. One field is set.
type Order struct {
	Welcome *Welcome `cbor:",omitempty"`
	// Refusal comes alone, in place of Welcome.
	Refusal *Refusal `cbor:",omitempty"`
	// Heartbeat sets the time between regular reports, and shows that the JobTracker is alive.
	Heartbeat time.Duration `cbor:",omitempty"`
	// Job comes before any other order about it.
	Job    *Briefing       `cbor:",omitempty"`
	Launch *tracker.Launch `cbor:",omitempty"`
	Kill   *Kill           `cbor:",omitempty"`
	// Discard drops an attempt that has ended and will not count, with its files.
	Discard *tracker.AttemptID `cbor:",omitempty"`
	Maps    *MapNews           `cbor:",omitempty"`
	// Release says that a job needs nothing more of the machine.
	Release *tracker.JobID `cbor:",omitempty"`
	Chore   *Chore         `cbor:",omitempty"`
}

// Welcome answers Hello.
type Welcome struct {
	// Epoch rises with each start of the JobTracker.
	Epoch int64
	// Keep lists the jobs whose attempts have been adopted. All else is to be dropped.
	Keep []tracker.JobID
}

// Briefing is an Assignment on its way.
type Briefing struct {
	ID       tracker.JobID
	Job      Packed[Job]
	Key      auth.JobKey
	Machines int
}

// Assignment is a job, as a TaskTracker is given it.
type Assignment struct {
	Job
	Key      auth.JobKey
	Machines int
}

// Kill stops an attempt.
type Kill struct {
	Attempt  tracker.AttemptID
	Reason   string
	Silent   time.Duration // if it has timed out
	LostRace bool
}

// NewKill words a tracker's order.
func NewKill(order tracker.Kill) *Kill {
	kill := &Kill{Attempt: order.Attempt, Reason: order.Cause.Error(), LostRace: errors.Is(order.Cause, tracker.ErrLostRace)}
	if timeout, is := order.Cause.(*tracker.TimeoutError); is { //nolint:errorlint // one that is wrapped is another task's
		kill.Silent = timeout.Silent
	}
	return kill
}

// Cause is the inverse of NewKill.
func (k *Kill) Cause() error {
	switch {
	case k.LostRace:
		return tracker.ErrLostRace
	case k.Silent > 0:
		return &tracker.TimeoutError{Silent: k.Silent}
	}
	return errors.New(k.Reason)
}

// MapNews says where more of a job's map output is.
type MapNews struct {
	Job       tracker.JobID
	Locations []Packed[[]fetch.Location]
	// Finished says that no map is left to run, unless an output is lost.
	Finished bool
}

// Chore is work on a job's files that is done as its user. One of Check, Commit and Abort is set.
type Chore struct {
	// Grant names the chore. It rises, through restarts too, and so fences off earlier ones.
	Grant  int64
	User   string
	Output commit.Ticket

	Check   bool
	Inputs  []File
	Commit  bool
	Winners []string
	Abort   bool
}

// ChoreDone answers a Chore.
type ChoreDone struct {
	Grant    int64
	Problem  string
	Warnings []string
	// Unsure says that the chore was cut short, or could not begin, and is to be given again.
	Unsure bool
}

// Report goes from a TaskTracker to the JobTracker, or from a job's process to
// its TaskTracker. One with no field set is a heartbeat.
type Report struct {
	Hello       *Hello                      `cbor:",omitempty"`
	Progress    []tracker.AttemptProgressed `cbor:",omitempty"`
	Ended       *Ended                      `cbor:",omitempty"`
	FetchFailed *tracker.FetchFailed        `cbor:",omitempty"`
	ChoreDone   *ChoreDone                  `cbor:",omitempty"`
	Health      *Health                     `cbor:",omitempty"`
	// Resident is the memory of each attempt in Progress. Only a job's process says.
	Resident []int64 `cbor:",omitempty"`
}

// Hello is a TaskTracker's first report on a connection.
type Hello struct {
	Version int
	// Name stays the same when a TaskTracker is started again, and Instance does not.
	Name, Instance string
	Host, Address  string
	Platform       string
	Slots          [2]int
	Prefetch       int
	Ephemeral      int // further slots, for small jobs
	// SeparateAccounts says that it can run each user's tasks as that user.
	SeparateAccounts bool
	Health           Health

	// Epoch is the latest that it has been welcomed in, and the rest is what it has from then.
	Epoch    int64
	Running  []Running
	Finished []Ended
}

// Running is an attempt in progress.
type Running struct {
	Attempt   tracker.AttemptID
	Began     time.Time
	Ephemeral bool `cbor:",omitempty"`
}

// Health says why a TaskTracker wants no work, or is empty.
type Health struct{ Problem string }

// Ended is how an attempt ended.
type Ended struct {
	Running
	At time.Time
	// Process has the output of a map.
	Process string
	// Failure is nil for a success.
	Failure                         *Failure   `cbor:",omitempty"`
	Fatal, Permanent, Again, Killed bool       `cbor:",omitempty"`
	Skip                            skip.State `cbor:",omitzero"`
	InputBytes, OutputBytes         int64
	Counters                        counter.Listing

	Warnings, Notices, Log []string        `cbor:",omitempty"`
	HeavyKeys              []task.HeavyKey `cbor:",omitempty"`
}

// Failure is an attempt's error, in the words of worker.Explain.
type Failure struct{ Cause, Detail string }

// The arguments that give a program that links Howdah another role than its own.
const (
	JobRole         = "--howdah-job-process"
	ChoreRole       = "--howdah-chore"
	TaskTrackerRole = "--howdah-tasktracker"
)

// The descriptors that a job's process starts with.
const (
	ControlFD   = 3 + iota // Start and then orders in, reports out
	HandOverFD             // shuffle connections in
	FirstBlobFD            // and on, as Job.Blobs lists them
)

// Start is the first message to a job's process.
type Start struct {
	Version int
	Assignment
	// Name is the process's own, by which reduces ask for it.
	Name      string
	Slots     [2]int
	Ephemeral int
	// Machine is the settings that are the TaskTracker's to choose.
	Machine []conf.Assignment
	Memory  int64 // the most that it may use
}
