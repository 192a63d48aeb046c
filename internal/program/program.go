// Package program defines what a mapper, combiner or reducer is to the engine.
package program

import (
	"context"
	"errors"
	"time"

	"github.com/howdah-mr/howdah/internal/proc"
	"github.com/howdah-mr/howdah/internal/record"
)

// Program turns records into records. It owns its loop, and may use in and out
// from different goroutines. One Program serves every attempt of a job at once.
type Program interface {
	// Schema gives the types of the records that Run writes.
	Schema() record.Schema
	// Run does not touch in or out after it has returned.
	Run(ctx context.Context, attempt *Attempt, in record.Source, out record.Sink) error
}

// Adaptable is a Program that can read other types than it was planned for, as
// when a job's files differ. The result writes the same types.
type Adaptable interface {
	Reading(record.Schema) Program
}

// Failure is an error that is the program's own doing, and so may be that of its input.
type Failure interface {
	error
	ProgramFailed()
}

// IsFailure reports whether an error is, or wraps, a Failure.
func IsFailure(err error) bool {
	_, found := errors.AsType[Failure](err)
	return found
}

// Releaser is a Program that keeps memory from one attempt for the next.
type Releaser interface {
	// Release frees what is not in use.
	Release()
}

// Role is a program's place in a job.
type Role string

// The roles.
const (
	Mapper   Role = "mapper"
	Combiner Role = "combiner"
	Reducer  Role = "reducer"
)

// Acknowledges reports whether a program in this role counts the input that it is done with in this counter.
func (r Role) Acknowledges(group, name string) bool {
	return group == "SkippingTaskCounters" && (r == Mapper && name == "MapProcessedRecords" || r == Reducer && name == "ReduceProcessedGroups")
}

// Task is what a program in this process may ask of its task.
type Task interface {
	// Locate says where a record of the mapper's current batch is stored.
	Locate(index int) record.Place
	// NamedOutput starts a file beside the task's part file. The task closes it.
	NamedOutput(name string, schema record.Schema) (record.Sink, error)
}

// Workplace is where an attempt's commands run.
type Workplace struct {
	Dir    string
	Env    []string
	Guard  *proc.Guard
	Family *proc.Family
}

// Urgent is the cause of a stop that the job is waiting for, with nothing else left to do.
type Urgent struct{ error }

// Urgently marks the cause of a stop as Urgent.
func Urgently(cause error) error { return Urgent{cause} }

func (u Urgent) Unwrap() error { return u.error }

// Grace is how long a program has to end once ctx is cancelled, given what is usual.
func Grace(ctx context.Context, usual time.Duration) time.Duration {
	if _, urgent := errors.AsType[Urgent](context.Cause(ctx)); urgent {
		return min(usual, 250*time.Millisecond)
	}
	return usual
}
