package shuffle

import (
	"io"

	"github.com/howdah-mr/howdah/internal/mem"
)

// gatherSize is how many bytes of blocks a sorted buffer yields at a time.
const gatherSize = 128 << 10

// Items are prefetched a few at a time, some way ahead of the one being copied, so that
// their cache misses overlap. The processor itself follows a long item past its start.
const prefetchStep, prefetchAhead, longestPrefetch = 8, 16, 256

// sortedBuffer is a blockSource of a buffer's records, partition by partition.
type sortedBuffer struct {
	arena      []byte
	groupedEnd int
	meanSize   int    // of a group
	shared     []byte // what every key begins with
	strip      int    // how much of that the blocks leave out
	entries    []entry
	starts     []int    // where each partition's entries begin, and their end
	followers  []uint32 // where each is, group by group
	sorter     sorter

	partition             int // of the blocks last returned
	next                  int // the first entry not yet gathered
	follower, followerEnd int // the last entry's followers not yet gathered
	builder               blockBuilder
}

func (s *sortedBuffer) nextBlocks() ([]byte, error) {
	out := &s.builder
	out.reset()
	if s.follower < s.followerEnd {
		s.gatherFollowers()
		return out.finish(), nil
	}
	if s.next == len(s.entries) {
		return nil, io.EOF
	}
	for s.next == s.starts[s.partition+1] {
		s.partition++
	}
	arena, entries := s.arena, s.entries[:s.starts[s.partition+1]]
	for s.next < len(entries) && len(out.blocks) < gatherSize {
		if s.next%prefetchStep == 0 {
			s.prefetchHeads(s.next + prefetchAhead)
		}
		e := entries[s.next]
		s.next++
		head := int(e.key) - headSize
		out.addGroup(arena[head:headEnd(arena, head)], s.strip)
		if head < s.groupedEnd {
			out.addRepeats(word(arena, head-repeatsWord))
			s.followerEnd = word(arena, head-latestWord)
			s.follower = s.followerEnd - word(arena, head-followersWord)
			s.gatherFollowers()
		}
	}
	return out.finish(), nil
}

func (s *sortedBuffer) prefetchHeads(from int) {
	if from+prefetchStep > len(s.entries) {
		return
	}
	var items [prefetchStep]uint32
	for i, e := range s.entries[from : from+prefetchStep] {
		items[i] = e.key - headSize
	}
	mem.Prefetch(s.arena, items[:], min(s.meanSize, longestPrefetch))
}

// gatherFollowers adds followers of the last entry until the blocks are full.
func (s *sortedBuffer) gatherFollowers() {
	arena, out := s.arena, &s.builder
	key := s.entries[s.next-1].bytes(arena)[s.strip:]
	for warm := s.follower; s.follower < s.followerEnd && len(out.blocks) < gatherSize; s.follower++ {
		if s.follower == warm {
			warm = min(s.followerEnd, warm+prefetchAhead)
			mem.Prefetch(arena, s.followers[s.follower:min(s.followerEnd, warm+prefetchAhead)], wordSize)
		}
		item := int(s.followers[s.follower])
		out.addFollower(key, arena[item:itemEnd(arena, item)])
		out.addRepeats(word(arena, item-repeatsWord))
	}
}
