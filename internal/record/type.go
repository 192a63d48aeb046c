package record

import (
	"encoding/binary"
	"math/bits"
	"strconv"
)

// Type stands for one of Hadoop's Writable classes. In a batch every type has
// a form that sorts correctly as unsigned bytes.
type Type uint8

// The types of keys and values.
const (
	Text Type = iota // any bytes
	Long             // eight bytes, big-endian, with the sign bit flipped
	Null             // no bytes
)

// Schema gives the types of a stream's records.
type Schema struct {
	Key, Value Type
}

// AppendLong appends n in the form of Long.
func AppendLong(to []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(to, uint64(n)^1<<63)
}

// LongValue is the inverse of AppendLong.
func LongValue(field []byte) int64 {
	return int64(binary.BigEndian.Uint64(field) ^ 1<<63)
}

// AppendText appends field as Java would print it.
func (t Type) AppendText(to, field []byte) []byte {
	switch t {
	case Long:
		return strconv.AppendInt(to, LongValue(field), 10)
	case Null:
		return append(to, "(null)"...)
	default:
		return append(to, field...)
	}
}

// SerializedSize is how many bytes Hadoop would write for the batch's records.
func (s Schema) SerializedSize(b *Batch) int64 {
	var size int64
	for _, span := range b.Spans {
		size += s.Key.serializedSize(span.KeyEnd-span.Key) + s.Value.serializedSize(span.ValueEnd-span.Value)
	}
	return size
}

func (t Type) serializedSize(length uint32) int64 {
	switch {
	case t != Text:
		return int64(length)
	case length < 128:
		return int64(length) + 1
	default:
		return int64(length) + 1 + int64(bits.Len32(length)+7)/8
	}
}
