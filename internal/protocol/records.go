package protocol

import (
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/notify"
	"github.com/howdah-mr/howdah/internal/tasklog"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// Paperwork is the part of a Job that only the JobTracker reads, but for its Pairs.
type Paperwork struct {
	history.Dossier
	Warnings []string // of planning
	// Unrecorded asks a private cluster to keep no history.
	Unrecorded bool
	// Replay, followed by an attempt's id, is a command that runs it again.
	Replay string
	Notice notify.Notice
}

// JobFilter says which jobs to list.
type JobFilter struct{ Finished bool }

// JobRecord is a job's record, and where the JobTracker keeps it.
type JobRecord struct {
	Record  *history.Record
	File    string
	Retired bool
	URL     string // of its page in the console, if the caller can reach one
}

// PriorityChange moves a job in the queue.
type PriorityChange struct {
	Job      tracker.JobID
	Priority int
}

// Explanation says why a job waits.
type Explanation struct {
	Sentence string
	// Homeless, unless it is empty, says that some of its tasks suit no TaskTracker.
	Homeless string
}

// TrackerState is how a TaskTracker stands.
type TrackerState struct {
	tracker.WorkerStatus
	Name string
	// Barred is why it is given no tasks, or empty.
	Barred string
}

// State is "blacklisted", "unhealthy" or "active".
func (t TrackerState) State() string {
	switch {
	case t.Blacklisted:
		return "blacklisted"
	case t.Barred != "":
		return "unhealthy"
	}
	return "active"
}

// LogQuery asks which logs a job has.
type LogQuery struct {
	Job     tracker.JobID
	Attempt *tracker.AttemptID // nil for all
	// User is the job's. The JobTracker sets it.
	User string
}

// LogList answers LogQuery.
type LogList struct {
	Logs []Log
	// Problems says why some may be missing.
	Problems []string
}

// Log is one of an attempt's logs, and the TaskTracker that has it.
type Log struct {
	tasklog.Entry
	Tracker string
}

// LogRange asks for up to LogChunk bytes of a log.
type LogRange struct {
	Log
	Offset int64
	// User is the job's. The JobTracker sets it.
	User string
}

// Bounds on one answer about logs.
const (
	LogChunk = 1 << 20
	MostLogs = 100_000
)

// The procedures behind "howdah job". TaskTrackers serve the last two as well, to the JobTracker alone.
var (
	ListJobs     = Procedure[JobFilter, []*history.Record]{"ListJobs"}
	GetJob       = Procedure[tracker.JobID, JobRecord]{"GetJob"}
	StopAttempt  = Procedure[tracker.AttemptKillRequested, bool]{"StopAttempt"}
	SetPriority  = Procedure[PriorityChange, Empty]{"SetPriority"}
	Why          = Procedure[tracker.JobID, Explanation]{"Why"}
	ListTrackers = Procedure[Empty, []TrackerState]{"ListTrackers"}
	ListLogs     = Procedure[LogQuery, LogList]{"ListLogs"}
	ReadLog      = Procedure[LogRange, []byte]{"ReadLog"}
)
