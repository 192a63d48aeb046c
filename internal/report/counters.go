package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// Counters returns those of a job's counters that are shown, in order.
func Counters(status tracker.JobStatus) []counter.Counter {
	return slices.Concat(builtinCounters(status), userCounters(status.Counters))
}

// CounterBlock returns Hadoop's "Counters: N" message.
func CounterBlock(counters []counter.Counter) string {
	var block strings.Builder
	fmt.Fprintf(&block, "Counters: %d", len(counters))
	for i, c := range counters {
		if i == 0 || c.Group != counters[i-1].Group {
			fmt.Fprintf(&block, "\n\t%s", counterLabel(c.Group))
		}
		fmt.Fprintf(&block, "\n\t\t%s=%d", counterLabel(c.Name), c.Value)
	}
	return block.String()
}

func builtinCounters(status tracker.JobStatus) []counter.Counter {
	hasReduces := status.Phases[tracker.Reduce].Tasks > 0
	var counters []counter.Counter
	for b := range counter.Builtins() {
		if value := status.Counters.Get(b); value != 0 || shownWhenZero(b, hasReduces) {
			counters = append(counters, counter.Counter{Group: b.Group(), Name: b.String(), Value: value})
		}
	}
	return counters
}

func shownWhenZero(b counter.Builtin, hasReduces bool) bool {
	switch b {
	case counter.FailedMaps, counter.FailedReduces, counter.KilledMaps, counter.KilledReduces,
		counter.MergePasses, counter.LongLinesSkipped,
		counter.CPUMillis, counter.PhysicalMemory, counter.PeakMapMemory, counter.PeakReduceMemory,
		counter.MapSkippedRecords, counter.ReduceSkippedGroups, counter.ReduceSkippedRecords:
		return false
	case counter.LaunchedReduces, counter.MapOutputBytes, counter.MapOutputMaterializedBytes,
		counter.CombineInputRecords, counter.CombineOutputRecords, counter.ReduceInputGroups,
		counter.ReduceShuffleBytes, counter.ReduceInputRecords, counter.ReduceOutputRecords:
		return hasReduces
	default:
		return true
	}
}

// userCounters puts negative counters last in their group, because mrjob loses
// whatever follows one.
func userCounters(set *counter.Set) []counter.Counter {
	sign := func(c counter.Counter) int64 { return c.Value >> 63 } // 0 or -1
	return slices.SortedStableFunc(set.User(), func(a, b counter.Counter) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(sign(b), sign(a)))
	})
}

// counterLabel quotes a name that would change the indentation, which is all
// that tells a group from a counter.
func counterLabel(name string) string {
	label := OneLine(name)
	if label == "" || strings.IndexFunc(label, unicode.IsSpace) == 0 {
		return `"` + label + `"`
	}
	return label
}
