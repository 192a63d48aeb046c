package shuffle

import (
	"bytes"
	"math"
	"slices"

	"github.com/howdah-mr/howdah/internal/mem"
	"github.com/howdah-mr/howdah/internal/record"
)

// A buffer's arena holds items in their order of arrival and in the form they
// have in a block, each after a few words of its own. These are the distances
// from an item back to its words.
const (
	partitionWord = 1 * wordSize // of any head
	plainWords    = partitionWord

	repeatsWord   = 2 * wordSize // of a grouped head or a follower
	followersWord = 3 * wordSize // of a grouped head: how many it has
	latestWord    = 4 * wordSize // of a grouped head: where its latest item is
	groupedWords  = latestWord

	headWord      = 1 * wordSize // of a follower: where its head is
	followerWords = repeatsWord

	// What sorting will need for an item, taken from the region after the arena.
	headSortBytes     = 2 * entrySize
	followerSortBytes = wordSize

	arenaSlack = 2*record.ShortCopy + entrySize
)

// buffer holds a map's records until they are sorted. It starts out grouping
// them by key, and stops if keys turn out not to repeat.
type buffer struct {
	limit  int
	region []byte
	used   int // the size of the arena
	free   int // what is left of region for items and their sorting

	heads      []uint32 // how many each partition has
	followers  int
	shared     []byte // what every key begins with
	groups     grouper
	groupedEnd int // heads before this are grouped; MaxInt while grouping goes on
	sorted     sortedBuffer
}

func newBuffer(limit, partitions int) *buffer {
	return &buffer{limit: limit, heads: make([]uint32, partitions), groupedEnd: math.MaxInt}
}

func (b *buffer) empty() bool { return b.used == 0 }

func (b *buffer) reset() {
	if len(b.region) > b.limit+arenaSlack {
		b.release()
	}
	b.used, b.free, b.followers, b.groupedEnd = 0, max(0, len(b.region)-arenaSlack), 0, math.MaxInt
	clear(b.heads)
	b.groups.reset()
}

func (b *buffer) release() {
	mem.Unmap(b.region)
	b.region, b.free = nil, 0
}

// add takes records of data while they fit, and returns how many it took. An
// empty buffer always takes one, growing past its limit if it has to.
func (b *buffer) add(data []byte, spans []record.Span, parts []uint32) (int, error) {
	if b.empty() {
		if need := groupedWords + headSize + spanSize(spans[0]) + headSortBytes; need > b.free {
			b.release()
			var err error
			if b.region, err = mem.Map(max(need, b.limit)+arenaSlack, smallPages); err != nil {
				return 0, err
			}
			b.free = len(b.region) - arenaSlack
		}
	}
	if b.groupedEnd == math.MaxInt && !b.groups.worthwhile(b.limit) {
		b.groupedEnd = b.used
	}
	if b.groupedEnd == math.MaxInt {
		return b.addGrouped(data, spans, parts), nil
	}
	for i, span := range spans {
		if b.addHead(plainWords, data, span, parts[i]) == 0 {
			return i, nil
		}
	}
	return len(spans), nil
}

// smallPages is how much of a region does without huge pages.
const smallPages = 1 << 20

func spanSize(s record.Span) int { return int(s.KeyEnd-s.Key) + int(s.ValueEnd-s.Value) }

// addHead returns where the head is, or 0 if there is no room.
func (b *buffer) addHead(words int, data []byte, s record.Span, part uint32) int {
	need := words + headSize + spanSize(s) + headSortBytes
	if need > b.free {
		return 0
	}
	arena, head := b.region, b.used+words
	putWord(arena, head-partitionWord, int(part))
	putWord(arena, head, int(s.ValueEnd-s.Value))
	putWord(arena, head+wordSize, int(s.KeyEnd-s.Key))
	value := record.Move(arena, head+headSize, data, int(s.Key), int(s.KeyEnd))
	if b.used == 0 {
		b.shared = arena[head+headSize : value]
	} else if key := data[s.Key:s.KeyEnd]; len(b.shared) > 0 && !bytes.HasPrefix(key, b.shared) {
		b.shared = b.shared[:commonPrefix(b.shared, key)]
	}
	b.used = record.Move(arena, value, data, int(s.Value), int(s.ValueEnd))
	b.free -= need
	b.heads[part]++
	return head
}

// sort orders the buffer, which then takes no more records until reset.
func (b *buffer) sort() *sortedBuffer {
	s := &b.sorted
	s.starts = slices.Grow(s.starts[:0], len(b.heads)+1)
	total, largest := 0, 0
	for _, count := range b.heads {
		s.starts = append(s.starts, total)
		total, largest = total+int(count), max(largest, int(count))
	}
	s.starts = append(s.starts, total)

	var spare []entry
	free := b.region[(b.used+record.ShortCopy)&^(entrySize-1):]
	s.entries, free = mem.Carve[entry](free, total)
	spare, free = mem.Carve[entry](free, largest)
	s.followers, _ = mem.Carve[uint32](free, b.followers)
	s.arena, s.groupedEnd = b.region, min(b.groupedEnd, b.used)
	s.shared, s.strip, s.meanSize = b.shared, 0, b.used/total
	s.partition, s.next, s.follower, s.followerEnd = 0, 0, 0, 0

	b.index()
	for p := range b.heads {
		s.sorter.sort(b.region, s.entries[s.starts[p]:s.starts[p+1]], spare, len(b.shared))
	}
	return s
}

// index makes an entry for each head, in its partition's range, and lists each
// group's followers side by side.
func (b *buffer) index() {
	s, arena, nextEntry := &b.sorted, b.region, b.heads
	for p := range nextEntry {
		nextEntry[p] = uint32(s.starts[p])
	}
	entries, shared, at, listed := s.entries, len(b.shared), 0, 0
	addEntry := func(head int) (end int) {
		key, keyLen, next := head+headSize, word(arena, head+wordSize), &nextEntry[word(arena, head-partitionWord)]
		entries[*next] = entry{prefix: loadPrefix(arena, key+shared, keyLen-shared), key: uint32(key)}
		*next++
		return key + keyLen + word(arena, head)
	}
	for at < s.groupedEnd {
		// A head has a count where a follower has its tag.
		if item := at + followerWords; word(arena, item)&followerFlag != 0 {
			cursor := word(arena, item-headWord) - latestWord
			s.followers[word(arena, cursor)] = uint32(item)
			putWord(arena, cursor, word(arena, cursor)+1)
			at = itemEnd(arena, item)
			continue
		}
		// From here on latestWord is where the head's list of followers ends.
		head := at + groupedWords
		putWord(arena, head-latestWord, listed)
		listed += word(arena, head-followersWord)
		at = addEntry(head)
	}
	for at < b.used {
		at = addEntry(at + plainWords)
	}
}
