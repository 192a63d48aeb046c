package record

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

// PairReader is a Source of a binary stream in which keys and values alternate:
// raw bytes, which are read as Bytes, or typed bytes.
type PairReader struct {
	stream io.Reader
	fields Type
	limit  Limit
	area   *workArea
	batch  Batch // Data is all that is buffered
	base   int64 // the offset of Data[0]
	start  int   // of the first record not yet returned
}

// NewPairReader reads fields of type Bytes or TypedBytes.
func NewPairReader(stream io.Reader, fields Type, limit Limit) *PairReader {
	area := workAreas.Get().(*workArea)
	return &PairReader{stream: stream, fields: fields, limit: limit, area: area, batch: Batch{Data: area.chunk[:0]}}
}

// Next implements Source.
func (r *PairReader) Next() (*Batch, error) {
	r.batch.Spans = r.area.spans[:0]
	for len(r.batch.Spans) < BatchRecords {
		span, end, err := r.locate()
		switch offset := r.base + int64(r.start); {
		case err != nil:
			return nil, &DamageError{offset, err.Error()}
		case end-r.start > r.limit.Bytes+2*(1+lengthSize):
			return nil, &TooLongError{offset, r.limit}
		case end <= len(r.batch.Data):
			r.batch.Spans, r.start = append(r.batch.Spans, span), end
		case len(r.batch.Spans) > 0:
			return &r.batch, nil
		default:
			if err := r.fill(); err != nil {
				return nil, err
			}
		}
	}
	return &r.batch, nil
}

// locate finds the next record. If it is not all buffered, end is past the buffer.
func (r *PairReader) locate() (span Span, end int, err error) {
	data, end := r.batch.Data, r.start
	var bounds [2][2]uint32
	for i := 0; i < len(bounds) && end <= len(data) && err == nil; i++ {
		var size, skip int
		if r.fields == TypedBytes {
			size, err = typedSize(data[end:], 0)
		} else {
			size, err = prefixedSize(data[end:])
			skip = lengthSize
		}
		bounds[i] = [2]uint32{uint32(end + skip), uint32(end + size)}
		end += size
	}
	return Span{bounds[0][0], bounds[0][1], bounds[1][0], bounds[1][1]}, end, err
}

// fill at least doubles an unfinished record, so that measuring it anew stays cheap.
func (r *PairReader) fill() error {
	data := r.batch.Data
	data = data[:copy(data, data[r.start:])]
	r.base, r.start = r.base+int64(r.start), 0
	more := max(1, min(len(data), r.limit.Bytes-len(data)))
	data = slices.Grow(data, more)
	n, err := io.ReadAtLeast(r.stream, data[len(data):cap(data)], more)
	r.batch.Data = data[:len(data)+n]
	switch {
	case n > 0 && errors.Is(err, io.ErrUnexpectedEOF):
		return nil
	case errors.Is(err, io.EOF) && len(data) > 0:
		return &DamageError{r.base, "it ends inside a record"}
	}
	return err
}

// Close recycles the reader's memory, and so ends the life of its batch.
func (r *PairReader) Close() {
	workAreas.Put(r.area)
	r.area, r.batch = nil, Batch{}
}

// PairWriter is a Sink that writes what a PairReader reads.
type PairWriter struct {
	stream io.Writer
	fields Type
	schema Schema
	buffer []byte
}

// NewPairWriter writes records of schema as Bytes or TypedBytes, until Flush.
func NewPairWriter(stream io.Writer, fields Type, schema Schema) *PairWriter {
	return &PairWriter{stream: stream, fields: fields, schema: schema}
}

// Write implements Sink.
func (w *PairWriter) Write(b *Batch) error {
	for _, s := range b.Spans {
		w.appendField(w.schema.Key, b.Key(s))
		w.appendField(w.schema.Value, b.Value(s))
		if len(w.buffer) >= chunkSize {
			if err := w.Flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *PairWriter) appendField(t Type, field []byte) {
	switch {
	case w.fields == TypedBytes:
		w.buffer = t.appendTyped(w.buffer, field)
	case t == Bytes || t == TypedBytes:
		w.buffer = t.Serialize(w.buffer, field)
	default:
		w.buffer = t.Serialize(binary.BigEndian.AppendUint32(w.buffer, uint32(t.serializedSize(field))), field)
	}
}

// Flush writes the buffered records.
func (w *PairWriter) Flush() error {
	if len(w.buffer) == 0 {
		return nil
	}
	_, err := w.stream.Write(w.buffer)
	w.buffer = w.buffer[:0]
	return err
}

// Close lets go of the writer's memory. It does not flush.
func (w *PairWriter) Close() { w.buffer = nil }
