package keys

import (
	"encoding/binary"
	"math"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/howdah-mr/howdah/internal/record"
)

// Partitioner assigns records to reduces. It is safe for concurrent use.
type Partitioner interface {
	// Partition sets parts[i] to the reduce of b's record i.
	Partition(parts []uint32, b *record.Batch)
}

// HashPartitioner is Hadoop's class of that name.
type HashPartitioner struct {
	Key     record.Type
	Reduces uint32
}

// Partition implements Partitioner.
func (p HashPartitioner) Partition(parts []uint32, b *record.Batch) {
	if p.Key.IsBytes() {
		for i, span := range b.Spans {
			parts[i] = hashBytes(1, b.Key(span)) & math.MaxInt32 % p.Reduces
		}
		return
	}
	for i, span := range b.Spans {
		parts[i] = hashNumber(p.Key, b.Key(span)) & math.MaxInt32 % p.Reduces
	}
}

// hashNumber is the hashCode of a Writable that is not a string of bytes.
func hashNumber(t record.Type, field []byte) uint32 {
	const floatNaN = 0x7fc00000 // Java hashes one NaN for all; a double's has no low bits
	switch t {
	case record.Null:
		return 0
	case record.Boolean:
		return 1 - uint32(record.LongValue(field))
	case record.Float:
		if x := record.FloatValue(field); !math.IsNaN(float64(x)) {
			return math.Float32bits(x)
		}
		return floatNaN
	case record.Double:
		if x := record.DoubleValue(field); !math.IsNaN(x) {
			return uint32(math.Float64bits(x))
		}
		return 0
	default:
		return uint32(record.LongValue(field))
	}
}

// BinaryPartitioner is Hadoop's class of that name. It hashes the bytes of a key
// from Left to Right, both included, which wrap around the key's length.
type BinaryPartitioner struct {
	Left, Right int
	Reduces     uint32
}

// Partition implements Partitioner.
func (p BinaryPartitioner) Partition(parts []uint32, b *record.Batch) {
	for i, span := range b.Spans {
		key := b.Key(span)
		if n := len(key); n > 0 {
			// Java's remainder is negative for an offset from before the key's start.
			start := max(0, (p.Left+n)%n)
			key = key[start:max(start, (p.Right+n)%n+1)]
		}
		parts[i] = hashBytes(1, key) & math.MaxInt32 % p.Reduces
	}
}

// FieldPartitioner is Hadoop's KeyFieldBasedPartitioner.
type FieldPartitioner struct {
	Fields  Fields
	Key     record.Type
	Reduces uint32
}

// Partition implements Partitioner.
func (p *FieldPartitioner) Partition(parts []uint32, b *record.Batch) {
	var space [8]int
	var converted []byte
	fields := p.Fields.newLocator(space[:0])
	for i, span := range b.Spans {
		// Hadoop hashes the key after making a Java string of it.
		key := b.Key(span)
		if p.Key != record.Text {
			converted = p.Key.AppendText(converted[:0], key)
			key = converted
		} else if !isASCII(key) && !utf8.Valid(key) {
			converted = appendAsJavaDecodes(converted[:0], key)
			key = converted
		}
		var hash uint32
		if len(p.Fields.Ranges) == 0 {
			hash = hashUTF16(key)
		}
		fields.load(key)
		for r := range p.Fields.Ranges {
			field, _ := fields.find(&p.Fields.Ranges[r])
			hash = hashBytes(hash, field)
		}
		parts[i] = hash & math.MaxInt32 % p.Reduces
	}
}

// powers holds 31 to the power of each index.
var powers = [9]uint32{1, 31, 961, 29791, 923521, 28629151, 887503681, 1742810335, 2487512833}

// hashBytes continues Java's hash = 31*hash + b over signed bytes.
func hashBytes(hash uint32, data []byte) uint32 {
	// The odd bytes go first, as the end of a word that starts with zeros.
	odd := len(data) % 8
	var first uint64
	if cap(data) >= 8 {
		first = binary.LittleEndian.Uint64(data[:8]) << 8 << (56 - 8*odd)
	} else {
		for _, c := range data {
			first = first>>8 | uint64(c)<<56
		}
	}
	hash = hash*powers[odd] + hashWord(first)
	for data = data[odd:]; len(data) >= 8; data = data[8:] {
		hash = hash*powers[8] + hashWord(binary.LittleEndian.Uint64(data))
	}
	return hash
}

// hashWord hashes eight bytes from 0, summing them pairwise inside the word.
func hashWord(word uint64) uint32 {
	const (
		p2, p4               = 31 * 31, 31 * 31 * 31 * 31
		evenBytes, evenPairs = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff
		// Flipping the sign bits makes each byte its signed value plus 128.
		excess = 128 * (1 + 31) * (1 + p2) * (1 + p4) % (1 << 32)
	)
	word ^= highBits
	word = word&evenBytes*31 + word>>8&evenBytes
	word = word&evenPairs*p2 + word>>16&evenPairs
	return uint32(word)*p4 + uint32(word>>32) - excess
}

const lowBits, highBits = 0x0101010101010101, 0x8080808080808080

// isASCII may wrongly say no of a short text.
func isASCII(text []byte) bool {
	if cap(text) < 8 {
		return false
	}
	all := binary.LittleEndian.Uint64(text[max(0, len(text)-8):][:8])
	for ; len(text) > 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	return all&highBits == 0
}

func hashUTF16(text []byte) (hash uint32) {
	for _, r := range string(text) {
		if utf16.RuneLen(r) == 2 {
			var high rune
			high, r = utf16.EncodeRune(r)
			hash = 31*hash + uint32(high)
		}
		hash = 31*hash + uint32(r)
	}
	return hash
}

// appendAsJavaDecodes replaces invalid UTF-8 as Java does, which Go does not:
// one U+FFFD for a whole cut-off sequence or encoded surrogate.
func appendAsJavaDecodes(to, text []byte) []byte {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			for size < min(3, len(text)) && continues(text[:size+1]) {
				size++
			}
		}
		to, text = utf8.AppendRune(to, r), text[size:]
	}
	return to
}

// continues reports whether Java takes all of prefix as one damaged sequence.
func continues(prefix []byte) bool {
	return !utf8.FullRune(prefix) || prefix[0] == 0xed && !utf8.RuneStart(prefix[len(prefix)-1])
}
