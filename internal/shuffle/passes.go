package shuffle

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/howdah-mr/howdah/internal/diskio"
)

const (
	leastRead = 32 << 10
	idealRead = 1 << 20

	leastWindow = 32 << 10
	idealWindow = 256 << 10
	// Every segment is visited for every window, and should have something to give.
	windowPerSegment = blockSize
	largestWindow    = 8 << 20
	// windowCost is a window's memory per byte in it, when records are short.
	windowCost = 5

	maxFanIn    = 4096
	maxParallel = 16
)

// mergePlan fits the merging of any number of segments into some memory, half
// for windows and half for what each segment needs.
type mergePlan struct {
	store    *Store
	memory   int64
	cores    int
	stats    *Stats
	advanced func()
}

// mergeShape is how one merge uses its memory.
type mergeShape struct {
	windowSize, parallel, readSize int
	coreIsFree                     func() bool
}

// load is what some segments ask of one merge.
type load struct {
	segments, onDisk int
	memory           int64
}

func (l load) plus(g *segment) load {
	// Up to a block of each segment is carried into a window beyond its size.
	l.segments, l.memory = l.segments+1, l.memory+2*min(blockSize, g.bytes())
	if len(g.prefix) > 0 {
		l.memory += 2 * int64(g.maxBlock) // in case the prefix has to be put back
	}
	if g.file != nil {
		l.onDisk, l.memory = l.onDisk+1, l.memory+2*leastRead+2*int64(g.maxBlock)
	}
	return l
}

func (l load) plusAll(segments []segment) load {
	for i := range segments {
		l = l.plus(&segments[i])
	}
	return l
}

// fits is true of any two segments, or merging would never end.
func (p *mergePlan) fits(l load) bool {
	factor := p.store.config.MergeFactor
	return l.segments <= 2 || l.memory <= p.memory/2 && l.onDisk <= cmp.Or(factor, maxFanIn)
}

func (p *mergePlan) shape(segments []segment) mergeShape {
	var bytes, maxBlock int64
	for i := range segments {
		bytes, maxBlock = bytes+segments[i].bytes(), max(maxBlock, int64(segments[i].maxBlock))
	}
	room, l := p.memory/2, load{}.plusAll(segments)
	window := min(largestWindow, max(idealWindow, int64(len(segments))*windowPerSegment))
	// One more window than cores, since one is always being read.
	parallel := min(int64(p.cores)+1, maxParallel, bytes/window, room/(idealWindow*windowCost+2*maxBlock))
	if p.cores == 1 || parallel < 2 {
		parallel = 1
	}
	return mergeShape{
		windowSize: int(max(leastWindow, min(window, room/parallel/windowCost))),
		parallel:   int(parallel),
		coreIsFree: func() bool { return int(p.store.readers.Load()) < p.cores },
		readSize:   int(min(idealRead, leastRead+max(0, room-l.memory)/int64(2*l.onDisk+1))) &^ (diskio.Alignment - 1),
	}
}

// open merges neighbouring segments on disk until the rest fit in one merge,
// and returns that. Only neighbours can be merged without upsetting equal keys.
func (p *mergePlan) open(ctx context.Context, segments []segment) (m *merge, err error) {
	var owned []*spillFile
	defer func() {
		if err != nil {
			closeAll(owned)
		}
	}()
	for sweeps := p.hasManyCrumbs(segments); sweeps || !p.fits(load{}.plusAll(segments)); sweeps = false {
		pass := p.pass
		if sweeps {
			pass = p.sweep
		}
		file, err := p.store.newFile()
		if err != nil {
			return nil, err
		}
		owned = append(owned, file)
		if segments, err = pass(ctx, segments, file); err != nil {
			return nil, err
		}
		owned = slices.DeleteFunc(owned, func(file *spillFile) bool {
			used := slices.ContainsFunc(segments, func(g segment) bool { return g.file == file })
			if !used {
				closeAll([]*spillFile{file})
			}
			return !used
		})
	}
	if m, err = newMerge(segments, p.shape(segments)); err == nil {
		m.owned = owned
	}
	return m, err
}

// pass merges groups from the left, and stops as soon as what is left will fit.
func (p *mergePlan) pass(ctx context.Context, segments []segment, file *spillFile) ([]segment, error) {
	var merged []segment
	for len(segments) > 1 && !p.fits(load{}.plusAll(merged).plusAll(segments)) {
		n, l := 0, load{}
		for ; n < len(segments) && p.fits(l.plus(&segments[n])); n++ {
			l = l.plus(&segments[n])
		}
		result, err := p.mergeInto(ctx, file, segments[:n])
		if err != nil {
			return nil, err
		}
		merged, segments = append(merged, result), segments[n:]
	}
	return append(merged, segments...), file.failed("write", file.Park())
}

func (p *mergePlan) mergeInto(ctx context.Context, file *spillFile, segments []segment) (segment, error) {
	m, err := newMerge(segments, p.shape(segments))
	if err != nil {
		return segment{}, err
	}
	defer m.close()
	p.stats.IntermediateMerges.Add(1)
	result := segment{file: file, offset: file.Offset()}
	for ctx.Err() == nil {
		blocks, err := m.nextBlocks()
		if errors.Is(err, io.EOF) {
			result.size = file.Offset() - result.offset
			return result, nil
		} else if err != nil {
			return segment{}, err
		}
		result.maxBlock = max(result.maxBlock, largestBlock(blocks))
		records, err := file.append(blocks)
		if err != nil {
			return segment{}, err
		}
		p.stats.SpilledRecords.Add(records)
		p.advanced()
	}
	return segment{}, context.Cause(ctx)
}
