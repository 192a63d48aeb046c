package shuffle

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// The sort is a stable most-significant-digit radix sort of 16-byte entries.
//
// An entry carries a prefix: seven bytes of its key from some depth, padded with
// zeros, and in the lowest byte how many the key had there, with 8 for "more".
// Prefixes thus order as keys do, and equal prefixes that do not say "more" are
// equal keys. At depth 0:
//
//	"ab"         61 62 00 00 00 00 00 02
//	"ab\x00"     61 62 00 00 00 00 00 03
//	"abcdefghi"  61 62 63 64 65 66 67 08
//
// A step finds the bits in which a range's prefixes differ and packs the highest
// of those into a code, so that constant bytes and the constant bits of digits
// and letters cost nothing. It sorts by code in two counting passes, which leave
// few ties to be settled by comparisons that the processor cannot predict. A
// range whose prefixes are all equal loads new ones from further in.

// entry stands for a head. The key is followed by at least 8 readable bytes.
type entry struct {
	prefix uint64
	key    uint32 // where it is, just after its length
	code   uint32
}

const (
	entrySize    = 16
	prefixBytes  = 7
	moreBytes    = prefixBytes + 1
	maxDigitBits = 11
	shortRange   = 32
)

func (e entry) bytes(data []byte) []byte { return headKey(data[e.key-headSize:]) }

// newEntry makes the entry of a head, with its prefix from depth.
func newEntry(data []byte, head, depth int) entry {
	key := head + headSize
	return entry{prefix: loadPrefix(data, key+depth, word(data, head+wordSize)-depth), key: uint32(key)}
}

func loadPrefix(data []byte, at, length int) uint64 {
	length = min(length, moreBytes)
	keep := ^(^uint64(0) >> (8 * min(length, prefixBytes) & 63))
	return binary.BigEndian.Uint64(data[at:at+8])&keep | uint64(length)
}

// unsorted is a range of entries whose keys agree before depth, and whose
// prefixes are from there.
type unsorted struct {
	from, to, depth int
}

// sorter holds the work space of one sort at a time.
type sorter struct {
	data           []byte
	entries, spare []entry
	pending        []unsorted
	low, high      [1 << maxDigitBits]uint32 // counts, then positions, of the halves of codes
}

// sort orders entries, whose prefixes are from depth. spare is at least as long.
func (s *sorter) sort(data []byte, entries, spare []entry, depth int) {
	s.data, s.entries, s.spare = data, entries, spare
	s.pending = append(s.pending[:0], unsorted{0, len(entries), depth})
	for len(s.pending) > 0 {
		r := s.pending[len(s.pending)-1]
		s.pending = s.pending[:len(s.pending)-1]
		if r.to-r.from <= shortRange {
			s.finish(r)
		} else if differing := differingBits(entries[r.from:r.to]); differing != 0 {
			s.distribute(r, differing)
		} else {
			s.deepen(r)
		}
	}
}

func differingBits(entries []entry) (differing uint64) {
	first := entries[0].prefix
	for i := range entries {
		differing |= entries[i].prefix ^ first
	}
	return differing
}

// packer picks runs of bits out of a prefix and packs them into a code.
type packer [5]struct {
	shift uint8
	mask  uint32
}

// newPacker takes the highest differing bits, at most width of them.
func newPacker(differing uint64, width int) (p packer, taken int) {
	var low, size [len(p)]int
	for i := 0; i < len(p) && differing != 0 && taken < width; i++ {
		// A run spans the differing bits of one byte, and any that adjoin them.
		top := bits.Len64(differing)
		byteStart := (top - 1) &^ 7
		low[i] = byteStart + bits.TrailingZeros64(differing>>byteStart)
		for low[i] > 0 && differing>>(low[i]-1)&1 != 0 {
			low[i]--
		}
		size[i] = min(top-low[i], width-taken)
		low[i] = top - size[i]
		taken += size[i]
		differing &= 1<<low[i] - 1
	}
	below := taken
	for i := range p {
		below -= size[i]
		p[i].shift, p[i].mask = uint8(low[i]-below), (1<<size[i]-1)<<below
	}
	return p, taken
}

// distribute orders r by code, and deals with the entries whose codes are equal.
func (s *sorter) distribute(r unsorted, differing uint64) {
	entries := s.entries[r.from:r.to]
	spare := s.spare[:len(entries)]
	p, width := newPacker(differing, 2*min(bits.Len(uint(len(entries)))-1, maxDigitBits))
	lowBits := width / 2
	lowMask := uint32(1)<<lowBits - 1

	const digits = 1 << maxDigitBits
	low, high := &s.low, &s.high
	clear(low[:1<<lowBits])
	clear(high[:1<<(width-lowBits)])
	for i := range entries {
		prefix := entries[i].prefix
		code := uint32(prefix>>(p[0].shift&63))&p[0].mask | uint32(prefix>>(p[1].shift&63))&p[1].mask |
			uint32(prefix>>(p[2].shift&63))&p[2].mask | uint32(prefix>>(p[3].shift&63))&p[3].mask |
			uint32(prefix>>(p[4].shift&63))&p[4].mask
		entries[i].code = code
		low[code&lowMask%digits]++
		high[code>>(lowBits&31)%digits]++
	}
	scatter(spare, entries, low, 0, lowMask)
	scatter(entries, spare, high, lowBits, 1<<(width-lowBits)-1)

	for i := 1; i < len(entries); i++ {
		if first := i - 1; entries[first].code == entries[i].code {
			for i < len(entries) && entries[i].code == entries[first].code {
				i++
			}
			if tied := (unsorted{r.from + first, r.from + i, r.depth}); i-first <= shortRange {
				s.finish(tied)
			} else {
				s.pending = append(s.pending, tied)
			}
		}
	}
}

// scatter is one counting pass, on a digit of the code whose counts are known.
func scatter(to, from []entry, counts *[1 << maxDigitBits]uint32, shift int, mask uint32) {
	var total uint32
	for i, count := range counts[:mask+1] {
		counts[i], total = total, total+count
	}
	for i := range from {
		next := &counts[from[i].code>>(shift&31)&mask%uint32(len(counts))]
		to[*next] = from[i]
		*next++
	}
}

// finish sorts a short range by insertion.
func (s *sorter) finish(r unsorted) {
	entries, tied := s.entries[r.from:r.to], false
	for i := 1; i < len(entries); i++ {
		e := entries[i]
		if entries[i-1].prefix < e.prefix {
			continue
		}
		j := i
		for ; j > 0 && entries[j-1].prefix > e.prefix; j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = e
		tied = tied || j > 0 && entries[j-1].prefix == e.prefix
	}
	for i := 1; tied && i < len(entries); i++ {
		if first := i - 1; entries[first].prefix == entries[i].prefix {
			for i < len(entries) && entries[i].prefix == entries[first].prefix {
				i++
			}
			s.deepen(unsorted{r.from + first, r.from + i, r.depth})
		}
	}
}

// deepen gives a range of equal prefixes new ones, from where its keys differ.
func (s *sorter) deepen(r unsorted) {
	entries := s.entries[r.from:r.to]
	if byte(entries[0].prefix) < moreBytes {
		return
	}
	r.depth += prefixBytes
	if s.reload(entries, r.depth) {
		if byte(entries[0].prefix) < moreBytes {
			return
		}
		// Keys that agree this far tend to go on: skip all that they share.
		r.depth += s.sharedLength(entries, r.depth)
		s.reload(entries, r.depth)
	}
	s.pending = append(s.pending, r)
}

// reload reports whether the new prefixes are all equal.
func (s *sorter) reload(entries []entry, depth int) bool {
	data := s.data
	first := newEntry(data, int(entries[0].key)-headSize, depth).prefix
	var differing uint64
	for i := range entries {
		e := &entries[i]
		e.prefix = loadPrefix(data, int(e.key)+depth, word(data, int(e.key)-wordSize)-depth)
		differing |= e.prefix ^ first
	}
	return differing == 0
}

func (s *sorter) sharedLength(entries []entry, depth int) int {
	shared := entries[0].bytes(s.data)[depth:]
	for _, e := range entries[1:] {
		if key := e.bytes(s.data)[depth:]; !bytes.HasPrefix(key, shared) {
			shared = shared[:commonPrefix(shared, key)]
		}
	}
	return len(shared)
}

func commonPrefix(a, b []byte) int {
	n, i := min(len(a), len(b)), 0
	for ; i+8 <= n; i += 8 {
		if x := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]); x != 0 {
			return i + bits.TrailingZeros64(x)/8
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}
