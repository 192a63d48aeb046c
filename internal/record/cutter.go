package record

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// Cutter divides lines into keys and values.
type Cutter struct {
	// Separator ends the key at its Fields-th occurrence. A line with fewer is
	// all key, as is every line when Separator is empty or Fields is 0.
	Separator []byte
	Fields    int
}

// Cut turns a batch of lines, as a LineReader gives them, into records.
func (c Cutter) Cut(lines *Batch) {
	data := lines.Data
	if len(c.Separator) == 1 && c.Fields == 1 {
		separator := c.Separator[0]
		for i := range lines.Spans {
			line := &lines.Spans[i]
			if at := indexNear(data[line.Key:line.ValueEnd], separator); at >= 0 {
				line.KeyEnd = line.Key + uint32(at)
				line.Value = line.KeyEnd + 1
			} else {
				line.KeyEnd, line.Value = line.ValueEnd, line.ValueEnd
			}
		}
		return
	}
	for i := range lines.Spans {
		if line := &lines.Spans[i]; c.CutAtMost(data, line) < c.Fields {
			line.KeyEnd, line.Value = line.ValueEnd, line.ValueEnd
		}
	}
}

// CutAtMost cuts one line at its Fields-th separator, or at its last if it has
// fewer, and returns which one that was. With none the line is all key.
func (c Cutter) CutAtMost(data []byte, line *Span) (found int) {
	line.KeyEnd, line.Value = line.ValueEnd, line.ValueEnd
	for from := line.Key; found < c.Fields && len(c.Separator) > 0; found++ {
		at := Index(data[from:line.ValueEnd], c.Separator)
		if at < 0 {
			break
		}
		line.KeyEnd = from + uint32(at)
		line.Value = line.KeyEnd + uint32(len(c.Separator))
		from = line.Value
	}
	return found
}

// Index is bytes.Index, reaching the usual one-byte separator sooner.
func Index(data, separator []byte) int {
	if len(separator) == 1 {
		return indexNear(data, separator[0])
	}
	return bytes.Index(data, separator)
}

// indexNear is bytes.IndexByte for a byte that is likely among the first 16,
// where setting up the vector search takes longer than looking.
func indexNear(data []byte, c byte) int {
	const near, lowBits, highBits = 16, 0x0101010101010101, 0x8080808080808080
	if cap(data) < near {
		return bytes.IndexByte(data, c)
	}
	head, pattern := (*[near]byte)(data[:near]), lowBits*uint64(c)
	first, second := binary.LittleEndian.Uint64(head[:8])^pattern, binary.LittleEndian.Uint64(head[8:])^pattern
	at := bits.TrailingZeros64((first-lowBits)&^first&highBits) / 8
	at += bits.TrailingZeros64((second-lowBits)&^second&highBits) / 8 * (at / 8)
	switch {
	case at >= len(data):
		return -1
	case at < near:
		return at
	}
	return bytes.IndexByte(data, c)
}
