package plan

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/keys"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/seqfile"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// totalOrderPartitioner reads the cut points once for all maps, and before any runs.
func (j *Job) totalOrderPartitioner(key record.Type) (keys.Partitioner, error) {
	source, err := j.cutPointsFile()
	if err != nil {
		return nil, err
	}
	file, err := source.FS.Open(source.Name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s needs a SequenceFile of cut points, but none of that name is shipped, and %s does not exist", totalOrderPartition, source)
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	reader, err := seqfile.NewReader(file, RecordLimit(j.Settings))
	if err != nil {
		return nil, err
	}
	if found := reader.Schema().Key; found != key {
		return nil, fmt.Errorf("the cut points are %s, but the mapper's keys are %s", found, key)
	}
	var cuts record.Batch
	count := 0
	err = record.Copy(record.SinkFunc(func(b *record.Batch) error {
		for _, span := range b.Spans {
			if count++; count < j.Reduces {
				cuts.Append(b.Key(span), nil)
			}
		}
		return nil
	}), reader)
	if err != nil {
		return nil, err
	}
	if count != j.Reduces-1 {
		return nil, fmt.Errorf("%d reducers need %d cut points, but the file has %d", j.Reduces, j.Reduces-1, count)
	}
	return keys.NewTotalOrderPartitioner(&cuts, key, j.Order)
}

// cutPointsFile prefers a shipped file, which is what a task would find under that name.
func (j *Job) cutPointsFile() (vfs.Path, error) {
	name := conf.CutPointsPath.Get(j.Settings)
	for _, item := range j.Shipped {
		if item.Name == path.Clean(name) && !item.Archive {
			return item.Source, nil
		}
	}
	return Paths(j.Settings).Resolve(name)
}
