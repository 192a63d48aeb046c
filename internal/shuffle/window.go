package shuffle

import (
	"cmp"
	"slices"
	"sync"

	"github.com/howdah-mr/howdah/internal/record"
)

// window is every record of a merge between two keys, copied together so that
// sorting them stays within the processor's cache.
type window struct {
	data   []byte
	pieces []piece
	shared int // how many leading bytes all keys are known to share

	entries, spare []entry
	sorter         sorter
	builder        blockBuilder
	spans          []record.Span

	// The result is one of these.
	blocks []byte
	lines  record.Batch

	err         error
	cut, sorted chan struct{} // closed as each stage ends
}

// piece is a block of a window's data, and the rank of its segment.
type piece struct {
	rank, start, end int
}

var windows = sync.Pool{New: func() any { return new(window) }}

func (w *window) reset() {
	w.data, w.pieces, w.shared = w.data[:0], w.pieces[:0], 0
	w.blocks, w.lines, w.err = nil, record.Batch{}, nil
}

func (w *window) add(rank int, items []byte) {
	if len(items) == 0 {
		return
	}
	w.data = appendWord(appendWord(w.data, len(items)), 0)
	w.pieces = append(w.pieces, piece{rank, len(w.data), len(w.data) + len(items)})
	w.data = append(w.data, items...)
}

// form is what a sorted window is turned into.
type form int

const (
	asBlocks form = iota
	// These give lines where they can, and otherwise blocks.
	asLines
	asUnwrappedLines // of the records inside the values: see block.go
)

// sort sets blocks or lines, with prefix put back before every key.
func (w *window) sort(prefix []byte, form form) {
	inOrder := !slices.ContainsFunc(w.pieces, func(p piece) bool { return p.rank != w.pieces[0].rank })
	if inOrder && len(prefix) == 0 {
		w.blocks = w.data
		return
	}
	// The sort is stable, so listing heads in this order settles equal keys.
	slices.SortFunc(w.pieces, func(a, b piece) int { return cmp.Or(a.rank-b.rank, a.start-b.start) })
	// Zeros end the last group as a header would, and can be loaded into a prefix.
	w.data = append(w.data, make([]byte, 8)...)
	grouped := w.index()
	if !inOrder {
		w.spare = slices.Grow(w.spare[:0], len(w.entries))[:len(w.entries)]
		w.sorter.sort(w.data, w.entries, w.spare, w.shared)
	}
	if grouped || form == asBlocks {
		w.gatherBlocks(prefix)
	} else {
		w.gatherLines(prefix, form == asUnwrappedLines)
	}
}

func (w *window) gatherBlocks(prefix []byte) {
	out := &w.builder
	out.reset()
	for i := range w.entries {
		head := int(w.entries[i].key) - headSize
		group := w.data[head:groupEnd(w.data, head)]
		out.admit(len(prefix) + len(group))
		out.blocks = appendWithPrefix(out.blocks, group, prefix)
	}
	w.blocks = out.finish()
}

// gatherLines lays records out as lines with a tab, which is how most reducers
// and part files want them, so that they need not be copied again.
func (w *window) gatherLines(prefix []byte, unwrap bool) {
	if unwrap {
		prefix = nil // it belongs to the sort keys
	}
	data, size := w.data, len(w.data)+len(w.entries)*len(prefix)+record.ShortCopy
	out := slices.Grow(w.builder.blocks[:0], size)[:size]
	spans := slices.Grow(w.spans[:0], len(w.entries))[:len(w.entries)]
	prefixLen, at := len(prefix), 0
	prefix = append(prefix[:prefixLen:prefixLen], make([]byte, record.ShortCopy)...)
	for i := range spans {
		key := int(w.entries[i].key)
		value := key + word(data, key-wordSize)
		end := value + word(data, key-headSize)
		if unwrap {
			key, value = unwrapKey(data, value)
		}
		start := at
		keyEnd := record.Move(out, record.Move(out, at, prefix, 0, prefixLen), data, key, value)
		out[keyEnd] = '\t'
		at = record.Move(out, keyEnd+1, data, value, end)
		out[at] = '\n'
		spans[i] = record.Span{Key: uint32(start), KeyEnd: uint32(keyEnd), Value: uint32(keyEnd + 1), ValueEnd: uint32(at)}
		at++
	}
	w.builder.blocks, w.spans, w.lines = out, spans, record.Batch{Data: out, Spans: spans}
}

// index makes an entry for each head, and reports whether there are other items.
func (w *window) index() (grouped bool) {
	data, entries, depth := w.data, w.entries[:0], w.shared
	for _, p := range w.pieces {
		for at := p.start; at < p.end; {
			if word(data, at)&flagMask != 0 {
				at, grouped = itemEnd(data, at), true
				continue
			}
			key := at + headSize
			entries = append(entries, entry{prefix: loadPrefix(data, key+depth, word(data, at+wordSize)-depth), key: uint32(key)})
			at = headEnd(data, at)
		}
	}
	w.entries = entries
	return grouped
}
