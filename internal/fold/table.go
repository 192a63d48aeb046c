// Package fold aggregates the values of each key in a hash table, as a map emits
// them, so that a key that repeats reaches the shuffle once.
package fold

import (
	"bytes"
	"unsafe"

	"github.com/howdah-mr/howdah/internal/mem"
)

// Table folds values of a type that holds no pointer. It lives outside the Go
// heap, stays within its budget, and ends with Release.
//
// A slot holds its key beside its value, so that a lookup touches one place.
// Records wait in two queues: while one fills, the slots of the other are on their
// way to the cache. The values of one key are folded in the order of arrival.
type Table[V any] struct {
	filling, waiting *queue[V]

	combine func(V, V) V
	spill   func(key []byte, value *V)
	beat    func()
	budget  int

	slots    []entry[V] // linear probing; a power of two
	region   []byte     // the memory of slots
	longKeys []byte
	keys     int
	records  int // since the table was last emptied
	bypass   int // how many more records are spilled without a lookup
	folding  int // the waiting record being looked up, plus one
	added    int64
	turning  bool // stays set if a panic cuts turn short
}

type entry[V any] struct {
	key
	value V
}

type queue[V any] struct {
	length   int
	longKeys []byte
	entries  [queueLength]entry[V]
	hashes   [queueLength]uint32
}

const (
	queueLength = 128
	queueBytes  = 64 << 10 // of long keys
	leastSlots  = 1 << 10
	probedBytes = 48 // by most lookups
	smallPages  = 256 << 10
	// The shares of a budget. Slots need half as much again while they grow.
	longKeyShare, slotShare = 4, 2
	// bypassFactor is how many tablefuls are passed through after one whose keys did not repeat.
	bypassFactor = 16
)

// New returns a table of at most budget bytes, which is under 8 GiB.
func New[V any](combine func(V, V) V, budget int) (t *Table[V], err error) {
	t = &Table[V]{filling: &queue[V]{}, waiting: &queue[V]{}, combine: combine, budget: budget}
	if t.longKeys, err = mem.Map(max(1, budget/longKeyShare), smallPages); err != nil {
		return nil, err
	}
	t.longKeys = t.longKeys[:0]
	if err := t.resize(leastSlots); err != nil {
		t.Release()
		return nil, err
	}
	return t, nil
}

// Release frees the table's memory.
func (t *Table[V]) Release() {
	mem.Unmap(t.region)
	mem.Unmap(t.longKeys)
	t.region, t.slots, t.longKeys = nil, nil, nil
}

// Start readies an empty table for a map. beat is called now and then. What spill
// is given is valid during the call.
func (t *Table[V]) Start(spill func(key []byte, value *V), beat func()) {
	t.spill, t.beat, t.bypass, t.added = spill, beat, 0, 0
}

// Adder returns the function that adds a record, and keeps nothing of its key.
// Were Adder inlined, the calls in its closure would not be.
//
//go:noinline
func Adder[K string | []byte, V any](t *Table[V]) func(K, V) {
	return func(key K, value V) {
		q := t.filling
		at := uint(q.length) % queueLength
		q.length, q.entries[at].value = int(at+1), value
		if start, length := *(*unsafe.Pointer)(unsafe.Pointer(&key)), len(key); at+1 < queueLength && canOverread(start, length) {
			q.entries[at].key = overread(start, length)
		} else {
			t.addSlowly(unsafe.String((*byte)(start), length))
		}
	}
}

// addSlowly sets the key of the record that was just queued, and sees to a full queue.
func (t *Table[V]) addSlowly(text string) {
	q := t.filling
	q.entries[q.length-1].key = newKey(text, &q.longKeys)
	if q.length == queueLength || len(q.longKeys) >= queueBytes {
		t.turn()
		t.beat()
	}
}

// turn folds the waiting records, and has those that were being queued wait.
func (t *Table[V]) turn() {
	if t.turning {
		panic("the mapper recovered from a panic of its fold or partition function, which lost records")
	}
	t.turning = true
	q := t.waiting
	if t.bypass <= 0 {
		t.makeRoom()
	}
	if t.bypass > 0 || len(q.longKeys) > cap(t.longKeys) { // the table is empty, so order is kept
		for i := range q.entries[:q.length] {
			t.spill(q.entries[i].bytes(q.longKeys), &q.entries[i].value)
		}
		t.bypass -= q.length
	} else {
		t.fold(q)
	}
	t.added += int64(q.length)
	q.length, q.longKeys = 0, q.longKeys[:0]
	t.filling, t.waiting, t.turning = q, t.filling, false
	t.prefetch(t.waiting)
}

func (t *Table[V]) prefetch(q *queue[V]) {
	var offsets [queueLength]uint32
	mask, size := uint32(len(t.slots)-1), uint32(unsafe.Sizeof(entry[V]{}))
	for i := range q.entries[:q.length] {
		hash := q.entries[i].hash()
		q.hashes[i], offsets[i] = hash, hash&mask*size
	}
	if t.bypass <= 0 {
		mem.Prefetch(t.region, offsets[:q.length], probedBytes)
	}
}

func (t *Table[V]) fold(q *queue[V]) {
	for i := range q.entries[:q.length] {
		t.folding = i + 1
		e, at := &q.entries[i], int(q.hashes[i])&(len(t.slots)-1)
		slot := &t.slots[at]
		if (slot.low^e.low)|(slot.high^e.high) != 0 {
			if slot = t.probe(e, at); slot == nil {
				continue
			}
		}
		slot.value = t.combine(slot.value, e.value)
	}
	t.folding, t.records = 0, t.records+q.length
}

// probe returns the slot of a waiting entry's key. If there is none it stores the entry.
func (t *Table[V]) probe(e *entry[V], at int) *entry[V] {
	for slots := t.slots; ; at = (at + 1) & (len(slots) - 1) {
		slot := &slots[at]
		if slot.high == 0 {
			if *slot = *e; e.isLong() {
				slot.high = storedFlag | appendLong(&t.longKeys, e.bytes(t.waiting.longKeys))
			}
			t.keys++
			return nil
		}
		if slot.low == e.low && (slot.high == e.high ||
			slot.isLong() && e.isLong() && bytes.Equal(slot.bytes(t.longKeys), e.bytes(t.waiting.longKeys))) {
			return slot
		}
	}
}

// Folding returns the key whose value is being folded, for the report of a panic.
// It may come after Release.
func (t *Table[V]) Folding() (key []byte, found bool) {
	if t.folding == 0 {
		return nil, false
	}
	return t.waiting.entries[t.folding-1].bytes(t.waiting.longKeys), true
}

// makeRoom leaves room for the waiting records, even if all their keys are new.
func (t *Table[V]) makeRoom() {
	crowded := t.keys+queueLength > len(t.slots)/4*3
	if crowded && 2*len(t.region) <= t.budget/slotShare {
		crowded = t.resize(2*len(t.slots)) != nil // the system may have less than the budget says
	}
	if crowded || len(t.longKeys)+len(t.waiting.longKeys) > cap(t.longKeys) {
		if t.records < t.keys+t.keys/8 {
			t.bypass = bypassFactor * t.records
		}
		t.empty()
	}
}

func (t *Table[V]) resize(count int) error {
	region, err := mem.Map(count*int(unsafe.Sizeof(entry[V]{})), smallPages)
	if err != nil {
		return err
	}
	mem.Populate(region) // reading a new page before writing it would fault twice
	slots, _ := mem.Carve[entry[V]](region, count)
	for i := range t.slots {
		if e := &t.slots[i]; e.high != 0 {
			at := int(e.hash()) & (count - 1)
			for slots[at].high != 0 {
				at = (at + 1) & (count - 1)
			}
			slots[at] = *e
		}
	}
	mem.Unmap(t.region)
	t.slots, t.region = slots, region
	return nil
}

// Flush spills everything, and returns how many records were added since Start.
func (t *Table[V]) Flush() int64 {
	t.turn()
	t.turn()
	t.empty()
	return t.added
}

func (t *Table[V]) empty() {
	// Listing the used slots first spares a branch that would be a coin toss.
	const stride = 256
	var used [stride]uint8
	for slots := t.slots; t.keys > 0; slots = slots[stride:] {
		count := 0
		for i := range slots[:stride] {
			used[count%stride] = uint8(i)
			count += int(min(1, slots[i].high))
		}
		for _, i := range used[:count] {
			t.spill(slots[i].bytes(t.longKeys), &slots[i].value)
			slots[i].key = key{}
		}
		t.keys -= count
	}
	t.records, t.longKeys = 0, t.longKeys[:0]
}
