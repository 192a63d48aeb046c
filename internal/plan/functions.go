package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/program/builtin"
	"github.com/howdah-mr/howdah/internal/program/gofunc"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// Functions is a job made of Go functions.
type Functions struct {
	Request
	// Step lets a copy of the program find these functions.
	Step  *GoStep
	Feeds []FunctionFeed
	// Mapped is what the mappers write.
	Mapped gofunc.Form

	// Shuffles is false for a map-only job, of which the rest of this block is zero.
	Shuffles bool
	// Combiner may be nil. So may Reducer, which then passes records on.
	Combiner, Reducer      *gofunc.Function
	Folds                  bool // the mappers can do the combiner's work, given memory
	SortValues, TotalOrder bool
	Partitions             bool // the mappers choose each record's reduce

	// Raw writes part files of nothing but the bytes of keys and values.
	Raw bool
}

// FunctionFeed is a source, how to read it, and its mapper.
type FunctionFeed struct {
	Source
	Reading Reading
	Size    int64 // of a fixed-length record, or how many numbers there are
	// Mapper returns the function for records of a schema, or nil if they pass unchanged.
	Mapper func(record.Schema) (*gofunc.Function, error)
}

// Reading is a way to read a source.
type Reading int

// The ways.
const (
	Lines Reading = iota // or what the input format that the settings choose makes of text
	KeyValueLines
	FixedLength
	SequenceFiles
	SequenceFilesAsText
	Numbers
)

// Signature sums up the types and the shape of a step.
func (o Functions) Signature() string {
	text := fmt.Sprint(o.Mapped, o.Shuffles, o.Folds, o.SortValues, o.TotalOrder, o.Combiner != nil)
	if o.Reducer != nil {
		text += fmt.Sprint(o.Reducer.Writes)
	}
	for _, feed := range o.Feeds {
		text += " " + strconv.Itoa(int(feed.Reading))
	}
	return text
}

// Plan checks the job and finds its input. It records in s what it decides.
func (o Functions) Plan(id tracker.JobID, s *conf.Settings) (*Job, error) {
	j, err := newJob(id, s, s.Snapshot(), o.Request)
	if err != nil {
		return nil, err
	}
	j.recipe.Go = o.Step
	if j.PartPrefix = conf.PartPrefix.Get(s); !vfs.IsPlainName(j.PartPrefix) {
		return nil, conf.PartPrefix.Invalid(s, vfs.PlainNameRule)
	}
	switch {
	case !o.Shuffles:
		j.Reduces = 0
	case j.Reduces == 0 && j.Interim:
		j.Reduces = 1 // the next job needs what the reducer writes
	case j.Reduces == 0:
		j.warn(idleReducerWarning)
	}
	conf.JobReduces.Force(s, fmt.Sprint(j.Reduces))
	j.folds = o.Folds && j.Reduces > 0
	if err := j.planFunctionFeeds(o); err != nil {
		return nil, err
	}
	if err := j.planOutput(false, o.Reader); err != nil {
		return nil, err
	}
	written := o.Mapped
	if j.Reduces > 0 {
		if err := j.planFunctionShuffle(o); err != nil {
			return nil, err
		}
		if o.Reducer != nil {
			written = o.Reducer.Writes
		}
	} else {
		j.warnOfNoShuffle(slices.ContainsFunc(o.Feeds, func(feed FunctionFeed) bool { return feed.Earlier != nil }))
	}
	if err := j.planFunctionParts(o, written); err != nil {
		return nil, err
	}
	j.describe()
	return j, nil
}

func (j *Job) planFunctionFeeds(o Functions) error {
	var inputs []format.Input
	var sources []Source
	for _, feed := range o.Feeds {
		input, err := j.functionInput(feed)
		if err != nil {
			return err
		}
		if feed.Reading == Numbers {
			feed.Earlier = []vfs.Input{}
		}
		inputs, sources = append(inputs, input), append(sources, feed.Source)
	}
	if err := j.planFeeds(inputs, sources); err != nil {
		return err
	}
	for i := range j.Feeds {
		feed := &j.Feeds[i]
		j.recipe.Feeds[i].Size = o.Feeds[i].Size
		if len(feed.Files) == 0 && o.Feeds[i].Reading == SequenceFiles {
			feed.Mapper = builtin.Identity(o.Mapped.Schema()) // there are no splits, and no types to check
			continue
		}
		mapper, err := o.Feeds[i].Mapper(feed.Schema)
		if err != nil {
			return fmt.Errorf("%s: %w", feed.Files[0].Path, err)
		}
		feed.Mapper = builtin.Identity(feed.Schema)
		if mapper != nil {
			j.setRules(mapper)
			_, mapper.RecordsAreKeys = feed.format.(*format.XMLInput)
			mapper.FoldMemory = int(j.foldMemory()) / j.UsualSlots()[tracker.Map]
			feed.Mapper = mapper
		}
	}
	return nil
}

func (j *Job) functionInput(feed FunctionFeed) (format.Input, error) {
	s := j.Settings
	switch limit := RecordLimit(s); feed.Reading {
	case KeyValueLines:
		return newKeyValueInput(s), nil
	case FixedLength:
		if feed.Size < 1 || feed.Size > int64(limit.Bytes) {
			return nil, fmt.Errorf("a record's length must be from 1 to %d, the limit set by %s, but is %d", limit.Bytes, limit.Property, feed.Size)
		}
		return format.FixedInput{Length: int(feed.Size), NoKeys: true, Limit: limit}, nil
	case SequenceFiles:
		return &format.SequenceInput{Limit: limit}, nil
	case SequenceFilesAsText:
		return &format.SequenceInput{Limit: limit, Form: format.AsText}, nil
	case Numbers:
		return format.NumberInput{Count: feed.Size}, nil
	case Lines:
	}
	if recordReaders.chosen(s) == xmlReader {
		return newXMLInput(s)
	}
	ofLines := []class{textInput, nLineInput, combineInput}
	if !slices.Contains(ofLines, cmp.Or(inputFormats.chosen(s), textInput)) {
		return nil, conf.InputFormat.Invalid(s, fmt.Sprintf("the job reads lines, which only these give: %s", ofLines))
	}
	return newInput(s, separateValues)
}

func (j *Job) setRules(f *gofunc.Function) {
	j.noteGoCode(f.Role)
	s := j.Settings
	f.Rules = gofunc.Rules{Limit: RecordLimit(s), KillGrace: conf.KillGrace.Get(s), Setting: s.ForTask, Reduces: j.Reduces}
	if writesText(s) {
		f.Separator = separator(s, conf.OutputSeparator)
	}
}

func (j *Job) planFunctionShuffle(o Functions) error {
	options := keyOptions{sortValues: o.SortValues, totalOrder: o.TotalOrder, partitions: o.Partitions}
	if err := errors.Join(mapTypes.settle(j.Settings, j.Feeds[0].Mapper, true), j.planKeys(o.Mapped.Key.Hashed, options)); err != nil {
		return err
	}
	if o.Combiner != nil {
		j.setRules(o.Combiner)
		j.combiner = o.Combiner
		if !j.folds {
			j.Combiner = o.Combiner
		}
	}
	j.Reducer = builtin.Identity(j.MapSchema())
	if o.Reducer != nil {
		j.setRules(o.Reducer)
		o.Reducer.Grouping, j.Reducer = j.Grouping, o.Reducer
	}
	return nil
}

// planFunctionParts has the programs that write part files give them what their format needs.
func (j *Job) planFunctionParts(o Functions, written gofunc.Form) error {
	var fieldSeparator []byte
	switch s := j.Settings; {
	case o.Reader == CommandReader:
		fieldSeparator = separator(s, conf.MapInputSeparator)
	case j.Interim:
		return nil
	case o.Raw:
		if !written.IsBytes() {
			return fmt.Errorf("raw output takes only strings and bytes, but the job writes %s and %s", written.Key, written.Value)
		}
		if conf.CompressOutput.Get(s) {
			return conf.CompressOutput.Invalid(s, "the job's raw output cannot be compressed")
		}
		j.Parts = format.RawOutput{}
		return nil
	case writesText(s):
		fieldSeparator = separator(s, conf.OutputSeparator)
	default:
		return nil
	}
	if j.Reduces > 0 {
		j.Reducer = written.Printing(j.Reducer, fieldSeparator)
		return nil
	}
	for i := range j.Feeds {
		j.Feeds[i].Mapper = written.Printing(j.Feeds[i].Mapper, fieldSeparator)
	}
	return nil
}
