// Package plan turns settings into a Job: everything that must be decided or
// checked before the first task runs.
package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/keys"
	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/program/gofunc"
	"github.com/howdah-mr/howdah/internal/program/streaming"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/ship"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// Job is a job that is ready to run.
type Job struct {
	ID       tracker.JobID
	Name     string
	Settings *conf.Settings
	Venue    Venue
	// Submission is nil unless the job can be planned again in another process.
	Submission *Submission
	// Notes and Warnings are for the person who started the job.
	Notes, Warnings []string

	Feeds  []Feed
	Splits []format.Split // by task number

	Reducer  program.Program
	Combiner program.Program // may be nil
	// TrustsCombiner says that the combiner is built in, and needs no check.
	TrustsCombiner bool
	Reduces        int

	Rules [2]TaskRules // by tracker.Kind
	Skips [2]SkipRule  // by tracker.Kind
	// SkipDir is where skipped records go: nowhere if nil, and SkipLogDir if zero.
	SkipDir *vfs.Path

	// Partitioner is nil while the job WantsSample.
	Partitioner keys.Partitioner
	// Order sorts records and Grouping tells groups apart. Nil goes by the keys' bytes.
	Order, Grouping keys.Order
	keyOrder        keys.Order // Order, but for the sorting of values
	rangeOrder      keys.Order // by which a sample is divided

	// Output is the format of the files that users see, and Parts that of the part files.
	Output, Parts format.Output
	PartPrefix    string
	OutputDir     vfs.Path
	// Interim says that the part files are for a later job, not for OutputDir.
	Interim bool
	// EarlierTasks counts the maps and reduces of a chain so far, whose named outputs share OutputDir.
	EarlierTasks [2]int
	// ByKey says that part files go in a folder for each first field.
	ByKey bool

	// Commands are the job's programs that run as processes.
	Commands   []*streaming.Command
	Shipped    []ship.Item
	CommandEnv []string // NAME=value, from -cmdenv
	// Embedded says that the job runs inside a program of the user's.
	Embedded bool

	folds    bool // the mappers do the work of combiner, so that Combiner is nil
	combiner program.Program

	asked     conf.Snapshot
	recipe    Recipe // less what the job itself says
	following *following
}

// Feed is some of a job's input, and the mapper that reads it. All of a job's
// mappers write the same types.
type Feed struct {
	Input format.Input
	Files []vfs.Input
	// Schema is what Mapper was planned for. A split may differ.
	Schema record.Schema
	Mapper program.Program

	format   format.Input // Input, but for packing and headers
	patterns []string     // that Files match
}

// MapSchema gives the types that the mappers write.
func (j *Job) MapSchema() record.Schema { return j.Feeds[0].Mapper.Schema() }

// InInputOrder sorts attempts at maps by the place of their splits in the input.
func (j *Job) InInputOrder(maps []tracker.AttemptID) []tracker.AttemptID {
	return slices.SortedFunc(slices.Values(maps), func(a, b tracker.AttemptID) int {
		return j.Splits[a.Task.Index].Rank - j.Splits[b.Task.Index].Rank
	})
}

// Combines reports whether the job has a combiner, or folds.
func (j *Job) Combines() bool { return j.Combiner != nil || j.folds }

// TakeCombiner makes the job combine nothing, and returns the program that would have, if any.
func (j *Job) TakeCombiner() program.Program {
	combiner := cmp.Or(j.Combiner, j.combiner)
	j.Combiner, j.combiner, j.folds = nil, nil, false
	for i := range j.Feeds {
		if function, ok := j.Feeds[i].Mapper.(*gofunc.Function); ok {
			unfolded := *function
			unfolded.FoldMemory, j.Feeds[i].Mapper = 0, &unfolded
		}
	}
	return combiner
}

// Files is the number of input files.
func (j *Job) Files() (count int) {
	for _, feed := range j.Feeds {
		count += len(feed.Files)
	}
	return count
}

// InputBytes is the total size of the splits.
func (j *Job) InputBytes() (total int64) {
	for _, split := range j.Splits {
		total += split.Length
	}
	return total
}

// CounterLimits bounds the job's user counters.
func (j *Job) CounterLimits() counter.Limits {
	return counter.Limits{Counters: conf.MaxCounters.Get(j.Settings), Groups: conf.MaxCounterGroups.Get(j.Settings)}
}

func (j *Job) warn(format string, args ...any) {
	j.Warnings = append(j.Warnings, fmt.Sprintf(format, args...))
}

func lookupOr[T any](p conf.Property[T], s *conf.Settings, auto T) T {
	if value, set := p.Lookup(s); set {
		return value
	}
	return auto
}
