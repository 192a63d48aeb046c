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
		for i := range lines.Spans {
			line := &lines.Spans[i]
			if at := Index(data[line.Key:line.ValueEnd], c.Separator); at >= 0 {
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

// Index is bytes.Index for a separator that is usually one byte, and among the
// first 16, where setting up a vector search takes longer than looking.
func Index(data, separator []byte) int {
	const near, lowBits, highBits = 16, 0x0101010101010101, 0x8080808080808080
	if len(separator) != 1 || cap(data) < near {
		return bytes.Index(data, separator)
	}
	head, pattern := (*[near]byte)(data[:near]), lowBits*uint64(separator[0])
	first := binary.LittleEndian.Uint64(head[:8]) ^ pattern
	first = (first - lowBits) &^ first & highBits
	second := binary.LittleEndian.Uint64(head[8:]) ^ pattern
	at := 8 + bits.TrailingZeros64((second-lowBits)&^second&highBits)/8
	if early := bits.TrailingZeros64(first) / 8; first != 0 {
		at = early
	}
	switch {
	case at >= len(data):
		return -1
	case at < near:
		return at
	}
	return bytes.IndexByte(data, separator[0])
}
