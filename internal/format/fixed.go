package format

import (
	"fmt"
	"io"

	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// FixedInput is Hadoop's FixedLengthInputFormat. A record's key is its offset,
// and it belongs to the split that it starts in.
type FixedInput struct {
	Length int // positive
}

var fixedSchema = record.Schema{Key: record.Long, Value: record.Bytes}

// Schema implements Input.
func (FixedInput) Schema([]vfs.Input) (record.Schema, error) { return fixedSchema, nil }

// Cut implements Input.
func (FixedInput) Cut(files []vfs.Input, sizes SplitSizes) ([]Split, error) {
	return cutBySize(files, sizes, isPlain)
}

// Open implements Input.
func (f FixedInput) Open(split Split) (Reader, error) {
	return openFile(split, func(r *fileReader) error {
		length := int64(f.Length)
		in, err := r.windowAt((split.Start + length - 1) / length * length)
		r.Source, r.schema = &fixedRecords{in: in, length: f.Length, end: dataEnd(split)}, fixedSchema
		return err
	})
}

type fixedRecords struct {
	in     *record.Window
	length int
	end    int64
	batch  record.Batch
}

func (f *fixedRecords) Next() (*record.Batch, error) {
	if f.in.Offset() >= f.end {
		return nil, io.EOF
	}
	data, err := f.in.Peek(f.length)
	switch {
	case err != nil:
		return nil, err
	case len(data) == 0:
		return nil, io.EOF
	case len(data) < f.length:
		return nil, &record.DamageError{
			Offset: f.in.Offset(), Problem: fmt.Sprintf("the last record has only %d of its %d bytes", len(data), f.length),
		}
	}
	f.batch.Reset()
	var key [8]byte
	for ; len(data) >= f.length && f.in.Offset() < f.end && f.batch.Len() < record.BatchRecords; data = data[f.length:] {
		f.batch.Append(record.AppendLong(key[:0], f.in.Offset()), data[:f.length])
		f.in.Skip(f.length)
	}
	return &f.batch, nil
}
