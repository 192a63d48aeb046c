package shuffle

import (
	"bytes"

	"github.com/howdah-mr/howdah/internal/mem"
)

// cursor walks the blocks of one segment, one block ahead of the merge.
type cursor struct {
	rank    int    // the segment's place in the order of equal keys
	current []byte // the items of the open block that are not yet taken
	next    []byte // the following block's items, or nil at the end
	nextKey []byte

	// prefix is what the segment's keys lack that others in the merge do not.
	prefix   []byte
	restored [2][]byte // hold current and next with it put back

	memory  [][]byte
	disk    *spillReader
	buffers [2][]byte // hold current and next when they come from disk
}

// advance opens the next block, dropping what is left of the current one.
func (c *cursor) advance() (err error) {
	c.current, c.next = c.next, nil
	switch {
	case len(c.memory) > 0:
		if c.next, c.memory[0] = firstBlock(c.memory[0]); len(c.memory[0]) == 0 {
			c.memory = c.memory[1:]
		}
		// Walking the items would meet the block's cache misses one at a time.
		mem.Prefetch(c.current, []uint32{0}, min(len(c.current), blockSize))
	case c.disk != nil && c.disk.left > 0:
		if c.next, err = c.disk.readBlock(c.buffers[1]); err != nil {
			return err
		}
		c.buffers = [2][]byte{c.next, c.buffers[0]}
	default:
		return nil
	}
	if len(c.prefix) > 0 {
		restored := c.restored[1][:0]
		for at := 0; at < len(c.next); {
			end := groupEnd(c.next, at)
			restored, at = appendWithPrefix(restored, c.next[at:end], c.prefix), end
		}
		c.next, c.restored = restored, [2][]byte{restored, c.restored[0]}
	}
	c.nextKey = headKey(c.next)
	return nil
}

// takeBefore removes and returns the current items that come before the next
// block of bound, or all of them if bound is nil.
func (c *cursor) takeBefore(bound *cursor) []byte {
	end := len(c.current)
	if bound != nil && bound != c {
		for end = 0; end < len(c.current) && precedes(headKey(c.current[end:]), c.rank, bound); {
			end = groupEnd(c.current, end)
		}
	}
	taken := c.current[:end]
	c.current = c.current[end:]
	return taken
}

func precedes(key []byte, rank int, bound *cursor) bool {
	order := bytes.Compare(key, bound.nextKey)
	return order < 0 || order == 0 && rank < bound.rank
}

// cursorHeap is a heap.Interface of cursors by their next blocks.
type cursorHeap []*cursor

func (h cursorHeap) Len() int           { return len(h) }
func (h cursorHeap) Less(i, j int) bool { return precedes(h[i].nextKey, h[i].rank, h[j]) }
func (h cursorHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *cursorHeap) Push(c any)        { *h = append(*h, c.(*cursor)) }

func (h *cursorHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
