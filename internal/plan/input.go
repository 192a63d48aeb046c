package plan

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/record"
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

// KeyValueInput is the class of the format that cuts lines into keys and values.
const KeyValueInput = hadoopPackage + string(keyValueInput)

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

// readsPlainText reports whether the input's keys are offsets, which a command is by default not given.
func readsPlainText(s *conf.Settings) bool { return inputFormats.chosen(s) == textInput }

// need is what a mapper wants of a line of text.
type need int

const (
	keysAndValues need = iota
	separateValues
	joinedValues // as a command, which is only given them to read as lines
)

func lineOptions(s *conf.Settings) record.LineOptions {
	return record.LineOptions{Limit: RecordLimit(s), DropFrom: conf.LineMaxLength.Get(s)}
}

func newKeyValueInput(s *conf.Settings) format.Input {
	return &format.TextInput{Lines: lineOptions(s), Keys: format.CutKeys, Separator: separator(s, conf.KeyValueSeparator)}
}

func newInput(s *conf.Settings, needs need) (format.Input, error) {
	lines := lineOptions(s)
	sequence := &format.SequenceInput{Limit: lines.Limit}
	switch chosen := inputFormats.chosen(s); chosen {
	case keyValueInput, streamInput:
		if chosen == streamInput && recordReaders.chosen(s) == xmlReader {
			return newXMLInput(s)
		}
		return newKeyValueInput(s), nil
	case nLineInput:
		return format.NLineInput{Lines: conf.LinesPerMap.Get(s), Limit: lines.Limit, DropFrom: lines.DropFrom}, nil
	case combineInput:
		return format.CombineInput{TextInput: newTextInput(s, needs)}, nil
	case fixedInput:
		return newFixedInput(s)
	case sequenceInput:
	case sequenceTextInput:
		sequence.Form = format.AsText
	case sequenceBinaryInput:
		sequence.Form = format.AsBinary
	case autoInput:
		return &format.AutoInput{Text: newTextInput(s, needs), Sequence: sequence}, nil
	default:
		return newTextInput(s, needs), nil
	}
	return sequence, nil
}

// newTextInput makes no offsets for a mapper that ignores keys.
func newTextInput(s *conf.Settings, needs need) *format.TextInput {
	text := &format.TextInput{Lines: lineOptions(s)}
	text.Lines.Delimiter = []byte(conf.RecordDelimiter.Get(s))
	if needs != keysAndValues {
		text.Keys, text.Lines.Join = format.NoKeys, needs == joinedValues
	}
	return text
}

func newFixedInput(s *conf.Settings) (format.Input, error) {
	length, limit := conf.FixedRecordLength.Get(s), RecordLimit(s)
	if length < 1 || length > int64(limit.Bytes) {
		return nil, conf.FixedRecordLength.Invalid(s,
			fmt.Sprintf("%s needs a length from 1 to %d, the limit set by %s", fixedInput, limit.Bytes, limit.Property))
	}
	return format.FixedInput{Length: int(length), Limit: limit}, nil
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

// configuredInput makes the input format that the settings choose.
func (j *Job) configuredInput(keysIgnored bool) (format.Input, error) {
	if chosen := inputFormats.chosen(j.Settings); chosen != streamInput && recordReaders.chosen(j.Settings) != "" {
		j.warn("-inputreader is ignored, because %s has its own reader.", chosen)
	}
	if keysIgnored {
		return newInput(j.Settings, joinedValues)
	}
	return newInput(j.Settings, keysAndValues)
}
