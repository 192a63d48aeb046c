package plan

import (
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/keys"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/shuffle"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// writingSlots is how many tasks write part files at a time.
func (j *Job) writingSlots() int64 {
	if j.Reduces == 0 {
		return int64(j.UsualSlots()[tracker.Map])
	}
	return int64(j.UsualSlots()[tracker.Reduce])
}

// folderMemory is the share of the budget in which tasks sort their output by folder.
func (j *Job) folderMemory() int64 {
	if !j.ByKey {
		return 0
	}
	const mostPerTask = 256 << 20
	return min(j.memory()/4, mostPerTask*j.writingSlots())
}

// FolderSort is how one task of a ByKey job brings each folder's records together.
func (j *Job) FolderSort(schema record.Schema) shuffle.Config {
	return shuffle.Config{
		Partitions: 1, Partitioner: onePartition{},
		Order:  keys.FirstField{Schema: schema, Separator: separator(j.Settings, conf.OutputSeparator)},
		Memory: j.folderMemory() / j.writingSlots(), MapSlots: 1, ReduceSlots: 1, Cores: 1,
	}
}

type onePartition struct{}

func (onePartition) Partition(parts []uint32, _ *record.Batch) { clear(parts) }
