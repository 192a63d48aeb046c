package builtin

import (
	"context"
	"fmt"

	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/record"
)

// FieldSelection is FieldSelectionMapReduce. It numbers the fields of a record's
// key and then of its value, as text.
type FieldSelection struct {
	Reads      record.Schema
	IgnoreKey  bool
	Separator  []byte // not empty
	Key, Value Selection
	// Reduces makes an empty selection write Null instead of empty Text.
	Reduces bool
	Limit   record.Limit
}

// Schema implements program.Program.
func (f FieldSelection) Schema() (written record.Schema) {
	if f.Reduces && f.Key.IsEmpty() {
		written.Key = record.Null
	}
	if f.Reduces && f.Value.IsEmpty() {
		written.Value = record.Null
	}
	return written
}

// Reading implements program.Adaptable.
func (f FieldSelection) Reading(schema record.Schema) program.Program {
	f.Reads = schema
	return f
}

// Run implements program.Program.
func (f FieldSelection) Run(_ context.Context, _ *program.Attempt, in record.Source, sink record.Sink) error {
	if f.Schema() == (record.Schema{Key: record.Null, Value: record.Null}) {
		return record.Copy(record.Discard, in) // Hadoop writes not even a newline for these
	}
	out, fields := output{sink: sink}, fieldList{separator: f.Separator}
	var line, key, value []byte
	return out.transform(in, func(b *record.Batch) {
		for _, span := range b.Spans {
			line = line[:0]
			if !f.IgnoreKey {
				line = append(f.Reads.Key.AppendText(line, b.Key(span)), f.Separator...)
			}
			line = f.Reads.Value.AppendText(line, b.Value(span))
			fields.load(line)
			key = fields.appendSelected(key[:0], &f.Key, f.Limit.Bytes)
			value = fields.appendSelected(value[:0], &f.Value, f.Limit.Bytes)
			if len(key)+len(value) > f.Limit.Bytes {
				out.fail(&ValueError{
					string(f.Reads.Key.AppendText(nil, b.Key(span))),
					fmt.Sprintf("has selected fields longer than %d bytes, the limit set by %s", f.Limit.Bytes, f.Limit.Property),
				})
				return
			}
			out.add(key, value)
		}
	}, nil)
}

// fieldList is the fields of one line after another.
type fieldList struct {
	separator []byte
	line      []byte
	ends      []int
}

// load drops the empty fields that end a line of several, as Java's split does.
func (l *fieldList) load(line []byte) {
	l.line, l.ends = line, l.ends[:0]
	for from := 0; from <= len(line); {
		length := record.Index(line[from:], l.separator)
		if length < 0 {
			length = len(line) - from
		}
		l.ends = append(l.ends, from+length)
		from += length + len(l.separator)
	}
	for last := len(l.ends) - 1; len(line) > 0 && last >= 0 && l.start(last) == l.ends[last]; last-- {
		l.ends = l.ends[:last]
	}
}

func (l *fieldList) start(field int) int {
	if field == 0 {
		return 0
	}
	return l.ends[field-1] + len(l.separator)
}

// appendSelected fills an empty buffer. It may stop short once past limit.
func (l *fieldList) appendSelected(to []byte, s *Selection, limit int) []byte {
	for _, r := range s.ranges {
		if to = l.appendRange(to, r); len(to)-len(l.separator) > limit {
			break
		}
	}
	if s.HasRest {
		to = l.appendRange(to, fieldRange{s.restFrom, len(l.ends) - 1})
	}
	return to[:max(0, len(to)-len(l.separator))]
}

// appendRange appends a separator after each field. A missing field is empty.
func (l *fieldList) appendRange(to []byte, r fieldRange) []byte {
	if present := min(r.last, len(l.ends)-1); present >= r.first {
		to = append(append(to, l.line[l.start(r.first):l.ends[present]]...), l.separator...)
		r.first = present + 1
	}
	for range r.last + 1 - r.first {
		to = append(to, l.separator...)
	}
	return to
}
