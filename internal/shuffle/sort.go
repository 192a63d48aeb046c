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
// A pass finds the bits in which a range's prefixes differ and distributes by
// the highest of those alone, so that constant bytes and the constant bits of
// digits and letters cost nothing. A range whose prefixes are all equal loads
// new ones from further in. Short ranges are finished by insertion.

// entry stands for a head. The key is followed by at least 8 readable bytes.
type entry struct {
	prefix      uint64
	key, keyLen uint32
}

const (
	entrySize    = 16
	prefixBytes  = 7
	moreBytes    = prefixBytes + 1
	maxDigitBits = 12
	shortRange   = 24
)

func (e entry) bytes(data []byte) []byte { return data[e.key : e.key+e.keyLen] }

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
	ends           [1 << maxDigitBits]uint32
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

// digit picks up to three runs of bits out of a prefix and packs them.
type digit struct {
	shift [3]uint8
	mask  [3]uint64
}

// chooseDigit takes the highest differing bits, at most width of them.
func chooseDigit(differing uint64, width int) (d digit, taken int) {
	var low, size [3]int
	for i := 0; i < len(size) && differing != 0 && taken < width; i++ {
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
	for i := range size {
		below -= size[i]
		d.shift[i], d.mask[i] = uint8(low[i]-below), (1<<size[i]-1)<<below
	}
	return d, taken
}

// distribute orders r by one digit and deals with the resulting buckets.
func (s *sorter) distribute(r unsorted, differing uint64) {
	entries := s.entries[r.from:r.to]
	spare := s.spare[:len(entries)]
	d, width := chooseDigit(differing, min(bits.Len(uint(len(entries)))+1, maxDigitBits))
	s0, s1, s2, m0, m1, m2 := d.shift[0]&63, d.shift[1]&63, d.shift[2]&63, d.mask[0], d.mask[1], d.mask[2]
	bucket := func(p uint64) uint64 { return (p>>s0&m0 | p>>s1&m1 | p>>s2&m2) % (1 << maxDigitBits) }

	ends := &s.ends
	clear(ends[:1<<width])
	for i := range entries {
		ends[bucket(entries[i].prefix)]++
	}
	var total, largest uint32
	for i, count := range ends[:1<<width] {
		ends[i], total, largest = total, total+count, max(largest, count)
	}
	for _, e := range entries {
		end := &ends[bucket(e.prefix)]
		spare[*end] = e
		*end++
	}
	copy(entries, spare)

	// Neighbouring short buckets are finished together: no entry moves far.
	short, start := r.from, r.from
	if largest > shortRange {
		for _, end := range ends[:1<<width] {
			end := r.from + int(end)
			if end-start > shortRange {
				s.finish(unsorted{short, start, r.depth})
				s.pending = append(s.pending, unsorted{start, end, r.depth})
				short = end
			}
			start = end
		}
	}
	s.finish(unsorted{short, r.to, r.depth})
}

// finish sorts by insertion a range in which every entry is near its place.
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
	first := loadPrefix(data, int(entries[0].key)+depth, int(entries[0].keyLen)-depth)
	var differing uint64
	for i := range entries {
		e := &entries[i]
		e.prefix = loadPrefix(data, int(e.key)+depth, int(e.keyLen)-depth)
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
