package format

import (
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// CombineInput is Hadoop's CombineTextInputFormat: one map reads many files.
type CombineInput struct{ *TextInput }

// Cut implements Input, as Hadoop does when every file is on the same machine.
// Only the maximum size counts.
func (c CombineInput) Cut(files []vfs.Input, sizes SplitSizes) ([]Split, error) {
	var splits, parts []Split
	var length int64
	closeSplit := func(parts []Split) {
		splits = append(splits, Split{File: parts[0].File, Start: parts[0].Start, Length: length, Parts: parts})
	}
	var last []Split // the open split's parts, among all the empty files
	for _, file := range files {
		splittable := splittableText(file.Path)
		if splittable && int64(len(splits))+file.Size/sizes.Max > MaxSplits {
			return nil, tooManySplits(sizes.Max, "bytes")
		}
		if file.Size == 0 { // it has no blocks, so Hadoop places it last
			last = append(last, wholeFile(file))
		}
		for start := int64(0); start < file.Size; {
			size := file.Size - start
			if splittable && size > sizes.Max {
				size = min(sizes.Max, size/2) // two halves rather than a small tail
			}
			part := Split{File: file, Start: start, Length: size}
			parts, last = append(parts, part), append(last, part)
			if start, length = start+size, length+size; length >= sizes.Max {
				closeSplit(parts)
				parts, length = nil, 0
				last = slices.DeleteFunc(last, func(s Split) bool { return s.Length > 0 })
			}
		}
	}
	if len(last) > 0 {
		closeSplit(last)
	}
	return splits, nil
}

// Open implements Input.
func (c CombineInput) Open(split Split) (Reader, error) {
	return &combineReader{input: c.TextInput, unread: split.Parts, length: split.Length}, nil
}

type combineReader struct {
	input    *TextInput
	unread   []Split // the first is being read if current is set
	current  Reader
	counters counter.Set

	length, finished int64
	position         atomic.Int64
}

func (r *combineReader) Schema() record.Schema { return r.input.schema() }

func (r *combineReader) Next() (*record.Batch, error) {
	for len(r.unread) > 0 {
		part := r.unread[0]
		batch, err := r.nextOf(part)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", part.File.Path, err)
		}
		if batch != nil {
			return batch, nil
		}
	}
	return nil, io.EOF
}

// nextOf returns no batch at the end of the part.
func (r *combineReader) nextOf(part Split) (batch *record.Batch, err error) {
	if r.current == nil {
		if r.current, err = r.input.Open(part); err != nil {
			return nil, err
		}
	}
	batch, err = r.current.Next()
	r.position.Store(r.finished + int64(r.current.Progress()*float64(part.Length)))
	if err == io.EOF {
		err = r.current.Close(&r.counters)
		r.current, r.unread, r.finished = nil, r.unread[1:], r.finished+part.Length
	}
	return batch, err
}

func (r *combineReader) Progress() float64 {
	return float64(r.position.Load()) / float64(max(1, r.length))
}

func (r *combineReader) Close(counters *counter.Set) error {
	counters.Merge(&r.counters, counter.Limits{})
	if r.current == nil {
		return nil
	}
	return r.current.Close(counters)
}
