package record

import (
	"io"
	"os"
)

// largeWrite is a size worth a system call of its own.
const largeWrite = chunkSize / 8

// Splicer is a stream that can take bytes from a file without copying them.
type Splicer interface {
	// Splice sends what it can of a range and returns how much. Writing the rest
	// will meet any error that matters.
	Splice(file *os.File, offset int64, length int) int
}

// Layout says how a record is written as a line.
type Layout struct {
	Schema Schema
	// Separator stands between the key and the value when both are written.
	Separator          []byte
	OmitKey, OmitValue bool
}

// LineWriter is a Sink that writes each record as a line.
type LineWriter struct {
	layout Layout
	stream io.Writer
	area   *workArea
	used   int
	text   Batch // records of other types, converted
}

// NewLineWriter buffers lines for stream until Flush.
func NewLineWriter(stream io.Writer, layout Layout) *LineWriter {
	if layout.OmitKey || layout.OmitValue {
		layout.Separator = nil
	}
	return &LineWriter{layout: layout, stream: stream, area: workAreas.Get().(*workArea)}
}

// Write implements Sink.
func (w *LineWriter) Write(b *Batch) error {
	b = w.asText(b)
	if lines := w.verbatim(b); lines != nil {
		if pipe, ok := w.stream.(Splicer); ok && b.Origin.File != nil && len(lines) >= largeWrite {
			if err := w.Flush(); err != nil {
				return err
			}
			lines = lines[pipe.Splice(b.Origin.File, b.Origin.Offset+int64(b.Spans[0].Key), len(lines)):]
		}
		return w.writeBytes(lines)
	}
	for spans := b.Spans; len(spans) > 0; {
		if spans = w.pack(b.Data, spans); len(spans) == 0 {
			break
		}
		// The next record does not fit, and may be larger than the whole buffer.
		for _, part := range [][]byte{b.Key(spans[0]), w.layout.Separator, b.Value(spans[0]), {'\n'}} {
			if err := w.writeBytes(part); err != nil {
				return err
			}
		}
		spans = spans[1:]
	}
	return nil
}

// asText returns the batch with Text fields, and with omitted fields empty and
// next to the other field.
func (w *LineWriter) asText(b *Batch) *Batch {
	layout, text := &w.layout, &w.text
	if layout.Schema == (Schema{}) && !layout.OmitKey && !layout.OmitValue {
		return b
	}
	convert := !layout.OmitKey && layout.Schema.Key != Text || !layout.OmitValue && layout.Schema.Value != Text
	text.Spans = append(text.Spans[:0], b.Spans...)
	spans, data := text.Spans, text.Data[:0]
	for i := range spans {
		s := &spans[i]
		if convert {
			key, value := b.Key(*s), b.Value(*s)
			s.Key = uint32(len(data))
			if !layout.OmitKey {
				data = layout.Schema.Key.AppendText(data, key)
			}
			s.KeyEnd, s.Value = uint32(len(data)), uint32(len(data))
			if !layout.OmitValue {
				data = layout.Schema.Value.AppendText(data, value)
			}
			s.ValueEnd = uint32(len(data))
		}
		if layout.OmitKey {
			s.Key, s.KeyEnd = s.Value, s.Value
		}
		if layout.OmitValue {
			s.Value, s.ValueEnd = s.KeyEnd, s.KeyEnd
		}
	}
	text.Data = data
	if convert {
		return text
	}
	return &Batch{Data: b.Data, Spans: spans, Origin: b.Origin}
}

// verbatim returns the batch's own bytes if they already are the lines to be
// written, as when text passes from a file to a command or the other way.
func (w *LineWriter) verbatim(b *Batch) []byte {
	separator := w.layout.Separator
	if len(separator) > 1 || len(b.Spans) == 0 {
		return nil
	}
	data, next := b.Data, b.Spans[0].Key
	for _, s := range b.Spans {
		if s.Key != next || s.Value != s.KeyEnd+uint32(len(separator)) ||
			int(s.ValueEnd) >= len(data) || data[s.ValueEnd] != '\n' ||
			len(separator) == 1 && data[s.KeyEnd] != separator[0] {
			return nil
		}
		next = s.ValueEnd + 1
	}
	return data[b.Spans[0].Key:next]
}

// pack buffers records while they fit, and returns the rest.
func (w *LineWriter) pack(data []byte, spans []Span) []Span {
	buffer, used, separator := w.area.chunk[:], w.used, w.layout.Separator
	room := len(buffer) - ShortCopy - len(separator) - 1
	for i, s := range spans {
		if used+int(s.KeyEnd-s.Key)+int(s.ValueEnd-s.Value) > room {
			w.used = used
			return spans[i:]
		}
		used = Move(buffer, used, data, int(s.Key), int(s.KeyEnd))
		if len(separator) == 1 {
			buffer[used] = separator[0]
			used++
		} else {
			used += copy(buffer[used:], separator)
		}
		used = Move(buffer, used, data, int(s.Value), int(s.ValueEnd))
		buffer[used] = '\n'
		used++
	}
	w.used = used
	return nil
}

func (w *LineWriter) writeBytes(p []byte) error {
	large := len(p) >= largeWrite
	if large || w.used+len(p) > chunkSize-2*ShortCopy {
		if err := w.Flush(); err != nil {
			return err
		}
	}
	if large {
		_, err := w.stream.Write(p)
		return err
	}
	w.used += copy(w.area.chunk[w.used:], p)
	return nil
}

// Flush writes the buffered lines.
func (w *LineWriter) Flush() error {
	if w.used == 0 {
		return nil
	}
	_, err := w.stream.Write(w.area.chunk[:w.used])
	w.used = 0
	return err
}

// Close recycles the writer's memory. It does not flush.
func (w *LineWriter) Close() {
	workAreas.Put(w.area)
	w.area = nil
}
