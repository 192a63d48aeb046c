package howdah

import (
	"fmt"

	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/program/gofunc"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/typed"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// Files names input files. Each path may be a file, a directory, a glob or a
// comma-separated list of those, and files are decompressed by their extension.
type Files struct {
	arg   int // counting from 1, or 0 for all
	paths []string
	fixed bool // paths is what counts
}

// Inputs stands for all the INPUT arguments of a job: [Options.Inputs].
func Inputs() Files { return Files{} }

// Input stands for one of a job's INPUT arguments, counting from 0.
func Input(index int) Files { return Files{arg: max(0, index) + 1} }

// Paths stands for these paths, whatever the job's arguments are.
func Paths(paths ...string) Files { return Files{paths: paths, fixed: true} }

func (f Files) lists(o Options) []string {
	switch {
	case f.fixed:
		return f.paths
	case f.arg > 0:
		return o.Inputs[f.arg-1 : f.arg]
	}
	return o.Inputs
}

func (f Files) globs(o Options) (globs []string) {
	for _, list := range f.lists(o) {
		globs = append(globs, vfs.SplitList(list)...)
	}
	return globs
}

// source is where a mapper's records come from: files, or an earlier step.
type source struct {
	files   Files
	earlier Dataset
	reading plan.Reading
	size    int64
}

// Records describes a sequence of records for a mapper to read.
type Records[T any] struct {
	source source
	err    error
	// check says why the input's types will not do.
	check func(record.Schema) error
	open  func(*gofunc.Call) *Values[T]
}

// Lines reads each line of some files, without its terminator. The settings can
// choose another delimiter, NLineInputFormat, CombineTextInputFormat or the XML
// record reader.
func Lines(files Files) Records[string] {
	return plain[string](source{files: files, reading: plan.Lines})
}

// LineBytes is [Lines] for a mapper that only borrows each line.
func LineBytes(files Files) Records[[]byte] {
	return plain[[]byte](source{files: files, reading: plan.Lines})
}

// FixedLength reads files that are made of records of this many bytes.
func FixedLength(files Files, length int) Records[[]byte] {
	return plain[[]byte](source{files: files, reading: plan.FixedLength, size: int64(length)})
}

// Numbers reads no file. It gives the numbers from 0 up to count, in as many
// ranges as mapreduce.job.maps says.
func Numbers(count int64) Records[int64] {
	numbers := plain[int64](source{files: Paths(), reading: plan.Numbers, size: count})
	if count < 0 {
		numbers.err = fmt.Errorf("the count of Numbers is %d", count)
	}
	return numbers
}

func plain[T any](from source) Records[T] {
	layout, err := typed.For[T]()
	return Records[T]{
		source: from, err: err, check: func(record.Schema) error { return nil },
		open: func(call *gofunc.Call) *Values[T] {
			values := newValues[T](call, layout)
			if call.RecordsAreKeys {
				values.custom = func() T { return decode[T](call, &values.decoder, call.In.Key()) }
			}
			return values
		},
	}
}

// KeyValueLines reads lines that are a key, a tab and a value, as most jobs write them.
func KeyValueLines(files Files) *Pairs[string, string] {
	return stored[string, string](source{files: files, reading: plan.KeyValueLines})
}

// SequenceFiles reads Hadoop's SequenceFiles, or the output of a job whose
// format is [SequenceFile]. Text and BytesWritable can be read as strings or
// bytes, and any integer as an integer type that it fits, but for uint and uint64.
func SequenceFiles[K, V any](files Files) *Pairs[K, V] {
	return stored[K, V](source{files: files, reading: plan.SequenceFiles})
}

// Pair is a key with its value.
type Pair[K, V any] struct {
	Key   K
	Value V
}

func pairRecords[K, V any](from source) Records[Pair[K, V]] {
	form, err := formOf[K, V]()
	return Records[Pair[K, V]]{
		source: from, err: err,
		check: func(schema record.Schema) error {
			if !form.Key.Reads(schema.Key) || !form.Value.Reads(schema.Value) {
				return fmt.Errorf("it has %s, which cannot be read as %s and %s", schema, form.Key, form.Value)
			}
			return nil
		},
		open: func(call *gofunc.Call) *Values[Pair[K, V]] {
			key, value := &typed.Decoder{Layout: form.Key}, &typed.Decoder{Layout: form.Value}
			return &Values[Pair[K, V]]{call: call, custom: func() Pair[K, V] {
				return Pair[K, V]{decode[K](call, key, call.In.Key()), decode[V](call, value, call.In.Value())}
			}}
		},
	}
}

func formOf[K, V any]() (form gofunc.Form, err error) {
	if form.Key, err = typed.For[K](); err == nil {
		form.Value, err = typed.For[V]()
	}
	return form, err
}
