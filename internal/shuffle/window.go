package shuffle

import (
	"cmp"
	"slices"
	"sync"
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

	blocks      []byte // the result; empty after the last window
	err         error
	cut, sorted chan struct{} // closed as each stage ends
}

// piece is a block of a window's data, and the rank of its segment.
type piece struct {
	rank, start, end int
}

var windows = sync.Pool{New: func() any { return new(window) }}

func (w *window) reset() {
	w.data, w.pieces, w.blocks, w.shared, w.err = w.data[:0], w.pieces[:0], nil, 0, nil
}

func (w *window) add(rank int, items []byte) {
	if len(items) == 0 {
		return
	}
	w.data = appendWord(appendWord(w.data, len(items)), 0)
	w.pieces = append(w.pieces, piece{rank, len(w.data), len(w.data) + len(items)})
	w.data = append(w.data, items...)
}

// sort sets blocks.
func (w *window) sort() {
	if !slices.ContainsFunc(w.pieces, func(p piece) bool { return p.rank != w.pieces[0].rank }) {
		w.blocks = w.data
		return
	}
	// The sort is stable, so listing heads in this order settles equal keys.
	slices.SortFunc(w.pieces, func(a, b piece) int { return cmp.Or(a.rank-b.rank, a.start-b.start) })
	// Zeros end the last group as a header would, and can be loaded into a prefix.
	w.data = append(w.data, make([]byte, 8)...)
	data := w.data
	grouped := w.index()
	w.spare = slices.Grow(w.spare[:0], len(w.entries))[:len(w.entries)]
	w.sorter.sort(data, w.entries, w.spare, w.shared)

	w.builder.reset()
	for i := range w.entries {
		head := int(w.entries[i].key) - headSize
		end := headEnd(data, head)
		if grouped {
			end = groupEnd(data, head)
		}
		w.builder.addGroup(data[head:end])
	}
	w.blocks = w.builder.finish()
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
