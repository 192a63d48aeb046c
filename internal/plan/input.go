package plan

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/vfs"
)

const (
	textInput           class = "TextInputFormat"
	keyValueInput       class = "KeyValueTextInputFormat"
	nLineInput          class = "NLineInputFormat"
	combineInput        class = "CombineTextInputFormat"
	fixedInput          class = "FixedLengthInputFormat"
	sequenceInput       class = "SequenceFileInputFormat"
	sequenceTextInput   class = "SequenceFileAsTextInputFormat"
	sequenceBinaryInput class = "SequenceFileAsBinaryInputFormat"
	autoInput           class = "AutoInputFormat"
	streamInput         class = "StreamInputFormat" // the one that uses a record reader

	xmlReader class = "StreamXmlRecordReader"
)

var (
	inputFormats = classFamily{conf.InputFormat, []class{
		textInput, keyValueInput, nLineInput, combineInput, fixedInput,
		sequenceInput, sequenceTextInput, sequenceBinaryInput, autoInput, streamInput,
	}}
	recordReaders = classFamily{conf.RecordReader, []class{xmlReader}}
)

// inputFormat names the job's input format. As in Hadoop, a record reader takes
// the place of the default and of two others.
func (o Streaming) inputFormat(s *conf.Settings) string {
	if given := simpleName(o.InputFormat); recordReaders.chosen(s) != "" && (given == "" || given == keyValueInput || given == sequenceInput) {
		return "org.apache.hadoop.streaming." + string(streamInput)
	}
	return cmp.Or(o.InputFormat, hadoopPackage+string(textInput))
}

// RecordLimit is the size of the longest record that may be read.
func RecordLimit(s *conf.Settings) record.Limit {
	return record.Limit{Bytes: int(conf.RecordMaxBytes.Get(s)), Property: conf.RecordMaxBytes.Name()}
}

// ignoresKeysByDefault reports whether a text mapper is given only the values.
func ignoresKeysByDefault(s *conf.Settings) bool { return inputFormats.chosen(s) == textInput }

func newInput(s *conf.Settings, keysIgnored bool) (format.Input, error) {
	lines := record.LineOptions{Limit: RecordLimit(s), DropFrom: conf.LineMaxLength.Get(s)}
	sequence := &format.SequenceInput{Limit: lines.Limit}
	switch chosen := inputFormats.chosen(s); chosen {
	case keyValueInput, streamInput:
		if chosen == streamInput && recordReaders.chosen(s) == xmlReader {
			return newXMLInput(s)
		}
		return &format.TextInput{Lines: lines, Keys: format.CutKeys, Separator: separator(s, conf.KeyValueSeparator)}, nil
	case nLineInput:
		return format.NLineInput{Lines: conf.LinesPerMap.Get(s), Limit: lines.Limit, DropFrom: lines.DropFrom}, nil
	case combineInput:
		return format.CombineInput{TextInput: newTextInput(s, lines, keysIgnored)}, nil
	case fixedInput:
		return newFixedInput(s)
	case sequenceInput:
	case sequenceTextInput:
		sequence.Form = format.AsText
	case sequenceBinaryInput:
		sequence.Form = format.AsBinary
	case autoInput:
		return &format.AutoInput{Text: newTextInput(s, lines, keysIgnored), Sequence: sequence}, nil
	default:
		return newTextInput(s, lines, keysIgnored), nil
	}
	return sequence, nil
}

// newTextInput makes no offsets for a mapper that ignores keys.
func newTextInput(s *conf.Settings, lines record.LineOptions, keysIgnored bool) *format.TextInput {
	text := &format.TextInput{Lines: lines}
	if text.Lines.Delimiter = []byte(conf.RecordDelimiter.Get(s)); keysIgnored {
		text.Keys, text.Lines.Join = format.NoKeys, true
	}
	return text
}

func newFixedInput(s *conf.Settings) (format.Input, error) {
	length, limit := conf.FixedRecordLength.Get(s), RecordLimit(s)
	if length < 1 || length > int64(limit.Bytes) {
		return nil, conf.FixedRecordLength.Invalid(s,
			fmt.Sprintf("%s needs a length from 1 to %d, the limit set by %s", fixedInput, limit.Bytes, limit.Property))
	}
	return format.FixedInput{Length: int(length)}, nil
}

func newXMLInput(s *conf.Settings) (format.Input, error) {
	x := &format.XMLInput{Limit: RecordLimit(s), Slow: conf.RecordSlowMatch.Get(s)}
	newMark := format.LiteralMark
	if x.Slow {
		newMark = format.PatternMark
		expected := min(conf.RecordMaxExpected.Get(s), int64(x.Limit.Bytes))
		if reach := max(expected, lookupOr(conf.RecordLookahead, s, 2*expected)); reach < int64(x.Limit.Bytes) {
			x.Limit = record.Limit{Bytes: int(reach), Property: conf.RecordMaxExpected.Name() + " and " + conf.RecordLookahead.Name()}
		}
	}
	var errs []error
	mark := func(property conf.Property[string]) format.Mark {
		m, err := newMark(property.Get(s))
		if err != nil {
			errs = append(errs, property.Invalid(s, fmt.Sprintf("%v, as in -inputreader '%s,begin=<p>,end=</p>'", err, xmlReader)))
		}
		return m
	}
	x.Begin, x.End = mark(conf.RecordBegin), mark(conf.RecordEnd)
	return x, errors.Join(errs...)
}

// planInput finds the splits, and returns the types of their records.
func (j *Job) planInput(paths vfs.Resolver, keysIgnored bool) (schema record.Schema, err error) {
	s := j.Settings
	if j.Input, err = newInput(s, keysIgnored); err != nil {
		return schema, err
	}
	if chosen := inputFormats.chosen(s); chosen != streamInput && recordReaders.chosen(s) != "" {
		j.Warnings = append(j.Warnings, fmt.Sprintf("-inputreader is ignored, because %s has its own reader.", chosen))
	}
	options := vfs.ListOptions{
		Recursive: conf.InputRecursive.Get(s), IgnoreSubdirs: conf.InputIgnoreSubdirs.Get(s),
		RecursiveProperty: conf.InputRecursive.Name(),
	}
	if _, ok := j.Input.(*format.SequenceInput); ok {
		options.SubdirFile = format.MapFileData
	}
	patterns := vfs.SplitList(conf.InputPaths.Text(s))
	files, err := paths.ListInputs(patterns, options)
	if err != nil {
		return schema, InputError{err}
	}
	for i, pattern := range patterns {
		if path, err := paths.Resolve(pattern); err == nil {
			patterns[i] = path.URI()
		}
	}
	conf.InputPaths.Force(s, strings.Join(patterns, ","))

	j.Files = len(files)
	j.Splits, err = format.Splits(files, j.Input, format.SplitSizes{
		Maps: conf.JobMaps.Get(s), Block: conf.LocalBlockSize.Get(s),
		Min: conf.SplitMinSize.Get(s), Max: conf.SplitMaxSize.Get(s),
	})
	if err != nil {
		return schema, err
	}
	if limit := conf.JobMaxMaps.Get(s); limit >= 0 && len(j.Splits) > limit {
		return schema, conf.JobMaxMaps.Invalid(s, fmt.Sprintf("the job has %d maps", len(j.Splits)))
	}
	return j.Input.Schema(files)
}
