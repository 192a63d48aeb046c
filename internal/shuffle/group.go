package shuffle

import (
	"bytes"
	"hash/maphash"
	"math/bits"

	"github.com/howdah-mr/howdah/internal/mem"
	"github.com/howdah-mr/howdah/internal/record"
)

const (
	minSlots = 1 << 11
	slotSize = 8
	// tableShare bounds the table at this fraction of its buffer.
	tableShare = 2
	// groupSample is how many records are seen before judging whether keys repeat.
	groupSample = 16 << 10
	restBuffers = 7
	// lookAhead is how many records have their memory requested together, so
	// that the cache misses overlap.
	lookAhead = 64
)

var hashSeed = maphash.MakeSeed()

// grouper is the hash table, with linear probing, that finds a key's head. A
// repeated key then costs a follower, or only a count if its value repeats too,
// and just the heads are sorted.
type grouper struct {
	slots         []slot
	keys, records int
	// rest is how many more buffers go ungrouped, after one whose keys did not repeat.
	rest int
}

type slot struct {
	hash uint32
	head uint32 // 0 in a free slot
}

func (g *grouper) reset() {
	if g.rest = max(0, g.rest-1); !g.repeating() {
		g.rest = restBuffers
	}
	if g.keys*16 < len(g.slots) {
		g.slots = g.slots[:minSlots]
	}
	clear(g.slots)
	g.keys, g.records = 0, 0
}

func (g *grouper) repeating() bool { return g.records < groupSample || g.keys < g.records/4*3 }

// worthwhile reports whether grouping should go on in a buffer of this size.
func (g *grouper) worthwhile(bufferSize int) bool {
	return g.rest == 0 && g.repeating() && (g.hasRoom() || 2*len(g.slots)*slotSize <= bufferSize/tableShare || g.slots == nil)
}

func (g *grouper) hasRoom() bool { return 2*(g.keys+lookAhead) <= len(g.slots) }

// shift is how far to move a hash right to get its slot.
func (g *grouper) shift() int { return (32 - bits.TrailingZeros(uint(len(g.slots)))) & 31 }

func (g *grouper) grow() {
	old := g.slots
	g.slots = make([]slot, max(minSlots, 2*len(old)))
	shift, mask := g.shift(), uint32(len(g.slots)-1)
	for _, s := range old {
		if s.head != 0 {
			i := s.hash >> shift
			for g.slots[i].head != 0 {
				i = (i + 1) & mask
			}
			g.slots[i] = s
		}
	}
}

// addGrouped is add while grouping goes on.
func (b *buffer) addGrouped(data []byte, spans []record.Span, parts []uint32) (taken int) {
	g := &b.groups
	if !g.hasRoom() {
		g.grow()
	}
	// A count must stay within lengthMask.
	for taken < len(spans) && g.hasRoom() && g.records < lengthMask-lookAhead {
		end := min(len(spans), taken+lookAhead)
		n := b.groupSome(data, spans[taken:end], parts[taken:end])
		g.records += n
		if taken += n; taken < end {
			break
		}
	}
	return taken
}

func (b *buffer) groupSome(data []byte, spans []record.Span, parts []uint32) int {
	g, arena := &b.groups, b.region
	slots, shift, mask := g.slots, g.shift(), uint32(len(g.slots)-1)
	var hashSpace, headSpace [lookAhead]uint32
	hashes, heads := hashSpace[:len(spans)], headSpace[:len(spans)]
	for i, s := range spans {
		hashes[i] = uint32(maphash.Bytes(hashSeed, data[s.Key:s.KeyEnd]))
	}
	for i, hash := range hashes {
		heads[i] = max(groupedWords, slots[hash>>shift].head) - groupedWords
	}
	warmGroups(arena, heads)

	for i, s := range spans {
		key, hash := data[s.Key:s.KeyEnd], hashes[i]
		for at := hash >> shift; ; at = (at + 1) & mask {
			head := int(slots[at].head)
			if head == 0 {
				if head = b.addHead(groupedWords, data, s, parts[i]); head == 0 {
					return i
				}
				putWord(arena, head-repeatsWord, 0)
				putWord(arena, head-followersWord, 0)
				putWord(arena, head-latestWord, head)
				slots[at] = slot{hash, uint32(head)}
				g.keys++
				break
			}
			// Keys that tie under an order may still belong to different partitions.
			if slots[at].hash == hash && bytes.Equal(headKey(arena[head:]), key) && word(arena, head-partitionWord) == int(parts[i]) {
				if !b.addValue(head, data, s) {
					return i
				}
				break
			}
		}
	}
	return len(spans)
}

// warmGroups asks for the groups that start at these offsets, and then for their latest items.
func warmGroups(arena []byte, starts []uint32) {
	const shortRecord = headSize + 24
	mem.Prefetch(arena, starts, groupedWords+shortRecord)
	for i, start := range starts {
		starts[i] = uint32(word(arena, int(start)+groupedWords-latestWord)) - repeatsWord
	}
	mem.Prefetch(arena, starts, repeatsWord+shortRecord/2)
}

// addValue adds a record to its key's group, and reports whether there was room.
func (b *buffer) addValue(head int, data []byte, s record.Span) bool {
	arena, value := b.region, data[s.Value:s.ValueEnd]
	latest := word(arena, head-latestWord)
	latestValue := latest + wordSize
	if latest == head {
		latestValue = head + headSize + int(s.KeyEnd-s.Key)
	}
	if bytes.Equal(arena[latestValue:latestValue+word(arena, latest)&lengthMask], value) {
		putWord(arena, latest-repeatsWord, word(arena, latest-repeatsWord)+1)
		return true
	}
	need := followerWords + wordSize + len(value) + followerSortBytes
	if need > b.free {
		return false
	}
	item := b.used + followerWords
	putWord(arena, item-repeatsWord, 0)
	putWord(arena, item-headWord, head)
	putWord(arena, item, followerFlag|len(value))
	putWord(arena, head-latestWord, item)
	putWord(arena, head-followersWord, word(arena, head-followersWord)+1)
	b.used = record.Move(arena, item+wordSize, data, int(s.Value), int(s.ValueEnd))
	b.free -= need
	b.followers++
	return true
}
