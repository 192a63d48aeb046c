package builtin

import (
	"bytes"
	"hash/maphash"
	"slices"
)

// tally keeps a total for each distinct value of one key. Unlike a map, it
// allocates nothing for a value, and emptying it costs no more than filling it did.
type tally struct {
	data    []byte
	entries []tallyEntry // in order of first appearance
	slots   []int        // a hash table with linear probing: an entry's index plus 1, or 0
}

type tallyEntry struct {
	start, end int
	hash       uint64
	count      total
}

const minTallySlots = 8

var tallySeed = maphash.MakeSeed()

func (t *tally) reset() { t.data, t.entries, t.slots = t.data[:0], t.entries[:0], t.slots[:0] }

func (t *tally) value(e *tallyEntry) []byte { return t.data[e.start:e.end] }

// size is about how many bytes are in use.
func (t *tally) size() int {
	const entrySize, slotSize = 40, 8
	return len(t.data) + entrySize*len(t.entries) + slotSize*len(t.slots)
}

func (t *tally) add(value []byte, count int64) {
	if 2*len(t.entries) >= len(t.slots) {
		t.grow()
	}
	hash := maphash.Bytes(tallySeed, value)
	slot := t.find(hash, value)
	if *slot == 0 {
		t.entries = append(t.entries, tallyEntry{start: len(t.data), end: len(t.data) + len(value), hash: hash})
		t.data, *slot = append(t.data, value...), len(t.entries)
	}
	t.entries[*slot-1].count.add(count)
}

// find returns the slot that has value, or else the free one where it belongs.
func (t *tally) find(hash uint64, value []byte) *int {
	for at := hash; ; at++ {
		slot := &t.slots[at&uint64(len(t.slots)-1)]
		if *slot == 0 {
			return slot
		}
		if e := &t.entries[*slot-1]; e.hash == hash && bytes.Equal(t.value(e), value) {
			return slot
		}
	}
}

func (t *tally) grow() {
	size := max(minTallySlots, 2*len(t.slots))
	t.slots = slices.Grow(t.slots[:0], size)[:size]
	clear(t.slots)
	for i := range t.entries {
		e := &t.entries[i]
		*t.find(e.hash, t.value(e)) = i + 1
	}
}
