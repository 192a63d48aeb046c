package format

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/howdah-mr/howdah/internal/vfs"
)

// Split is the input of one map.
type Split struct {
	File          vfs.Input
	Start, Length int64
	// Rank is the split's place in input order: by file, then by offset.
	Rank int
}

func (s Split) String() string {
	if s.Length == s.File.Size {
		return s.File.Path.String()
	}
	return fmt.Sprintf("%s, bytes %d to %d", s.File.Path, s.Start, s.Start+s.Length)
}

// SplitSizes holds what decides the size of a split.
type SplitSizes struct {
	Maps            int // the number of maps hoped for
	Block, Min, Max int64
}

// MaxSplits is the most that a job may have.
const MaxSplits = 10_000_000

// Splits returns a job's splits in the order of their task numbers: longest first.
func Splits(files []vfs.Input, input Input, sizes SplitSizes) ([]Split, error) {
	splits, err := input.Cut(files, sizes)
	for i := range splits {
		splits[i].Rank = i
	}
	slices.SortFunc(splits, func(a, b Split) int { return cmp.Or(cmp.Compare(b.Length, a.Length), a.Rank-b.Rank) })
	return splits, err
}

// cutBySize cuts files as Hadoop's FileInputFormat does.
func cutBySize(files []vfs.Input, sizes SplitSizes, canSplit func(vfs.Path) bool) ([]Split, error) {
	var total int64
	for _, file := range files {
		total += file.Size
	}
	size := max(1, min(sizes.Max, max(sizes.Min, min(total/int64(max(1, sizes.Maps)), sizes.Block))))

	var splits []Split
	for _, file := range files {
		splittable := canSplit(file.Path)
		if splittable && int64(len(splits))+file.Size/size > MaxSplits {
			return nil, fmt.Errorf("splits of %d bytes would make more than %d maps", size, MaxSplits)
		}
		// A tail of up to a tenth of a split joins the last one.
		const slop = 1.1
		var start int64
		for ; splittable && float64(file.Size-start)/float64(size) > slop; start += size {
			splits = append(splits, Split{File: file, Start: start, Length: size})
		}
		splits = append(splits, Split{File: file, Start: start, Length: file.Size - start})
	}
	return splits, nil
}
