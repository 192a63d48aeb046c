package plan

import (
	"cmp"
	"runtime"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/mem"
	"github.com/howdah-mr/howdah/internal/shuffle"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// cores is read at start-up, since the command raises GOMAXPROCS beyond it.
var cores = runtime.GOMAXPROCS(0)

// UsualSlots is how many maps and reduces a local run has at a time, unless they prove brief.
func (j *Job) UsualSlots() [2]int {
	return [2]int{
		// Slots beyond the maps' needs only lend sort buffers, for which cores are the limit.
		min(lookupOr(conf.LocalMapSlots, j.Settings, cores), max(cores, len(j.Splits))),
		min(lookupOr(conf.LocalReduceSlots, j.Settings, cores), max(1, j.Reduces)),
	}
}

// LocalSlots is the most maps and reduces that a local run has at a time. Starting and
// ending a command leaves a core idle, so many small tasks may share each in pairs.
func (j *Job) LocalSlots() [2]int {
	const manyForACore, smallInput = 16, 2 << 20
	slots, tasks := j.UsualSlots(), [2]int{len(j.Splits), j.Reduces}
	if j.ByKey || j.folds || len(j.Feeds) > 1 {
		return slots // memory is shared out by slot, or one mapper says nothing of the next
	}
	for kind, limit := range [2]conf.Property[int]{conf.LocalMapSlots, conf.LocalReduceSlots} {
		_, chosen := limit.Lookup(j.Settings)
		if !chosen && j.Budgets()[kind] == 0 && tasks[kind] >= manyForACore*cores && j.InputBytes()/int64(tasks[kind]) <= smallInput {
			slots[kind] *= 2
		}
	}
	return slots
}

// megabytes converts to bytes, stopping at more than any machine has.
func megabytes(n int64) int64 { return min(n, 1<<40) << 20 }

func kilobytes(n int) int64 { return min(int64(n), 1<<50) << 10 }

// memory is the job's budget in bytes.
func (j *Job) memory() int64 {
	budget := megabytes(conf.Memory.Get(j.Settings))
	switch {
	case j.following != nil:
		return min(cmp.Or(budget, j.withinHeaps(j.following.Memory)), j.following.Memory)
	case budget > 0:
		return budget
	}
	return j.withinHeaps(mem.Available() / 2)
}

// withinHeaps lowers a memory budget to what Hadoop's tasks would have had together.
func (j *Job) withinHeaps(budget int64) int64 {
	var heaps int64
	for kind, slots := range j.UsualSlots() {
		heaps = max(heaps, min(j.Rules[kind].heap, budget)*int64(slots))
	}
	return min(budget, cmp.Or(heaps, budget))
}

// Budgets is the memory that a task of each kind says that it needs.
func (j *Job) Budgets() (budgets [2]int64) {
	for kind, rules := range j.Rules {
		budgets[kind] = cmp.Or(rules.heap, rules.Resident.Bytes)
	}
	return budgets
}

// foldMemory is the share of the budget that the maps fold values in.
func (j *Job) foldMemory() int64 {
	if !j.folds {
		return 0
	}
	const mostPerMap = 1 << 30
	return min(j.memory()/4, mostPerMap*int64(j.UsualSlots()[tracker.Map]))
}

// Backlog is the share of the budget for output that the disk has yet to take.
func (j *Job) Backlog() int64 { return min(j.memory()/32, 64<<20) }

// Shuffle is how the job shuffles on a worker with these slots.
func (j *Job) Shuffle(slots [2]int) shuffle.Config {
	s := j.Settings
	config := shuffle.Config{
		Partitions: j.Reduces, Partitioner: j.Partitioner, Order: j.Order,
		InputBytes: j.InputBytes(),
		Memory:     j.memory() - j.foldMemory() - j.folderMemory() - j.Backlog(),
		MapSlots:   slots[tracker.Map], ReduceSlots: slots[tracker.Reduce], Cores: cores,
		Combines: j.Combiner != nil, CombineRuns: conf.CombineMinSpills.Get(s),
		MapMemory:   megabytes(conf.SortMemory.Get(s)),
		SortThreads: conf.MapSortThreads.Get(s),
		MergeFactor: conf.MergeFactor.Get(s),
		Codec:       mapOutputCodec(s),
		Levels:      codecLevels(s),
	}
	if j.following != nil {
		config.Machines = j.following.Machines
	}
	// On one machine nothing is fetched, so each of these bounds the map output that is held.
	share := func(p conf.Property[conf.Fraction]) float64 {
		if fraction, set := p.Lookup(s); set {
			return fraction.Float()
		}
		return 1
	}
	config.DiskShare = 1 - min(share(conf.ShuffleBufferShare)*share(conf.ShuffleMergeShare), share(conf.ReduceBufferShare))
	if share, set := conf.SpillShare.Lookup(s); set {
		config.SpillShare = share.Float()
	}
	return config
}
