package plan

import (
	"fmt"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/vfs"
)

const (
	textInput     class = "TextInputFormat"
	keyValueInput class = "KeyValueTextInputFormat"
)

var (
	inputFormats  = classFamily{conf.InputFormat, []class{textInput, keyValueInput}}
	recordReaders = classFamily{conf.RecordReader, nil}
)

// RecordLimit is the size of the longest record that may be read.
func RecordLimit(s *conf.Settings) record.Limit {
	return record.Limit{Bytes: int(conf.RecordMaxBytes.Get(s)), Property: conf.RecordMaxBytes.Name()}
}

// ignoresKeysByDefault reports whether a text mapper is given only the values.
func ignoresKeysByDefault(s *conf.Settings) bool { return inputFormats.chosen(s) == textInput }

// newInput chooses the reader. Offsets are not worth making for a mapper that ignores keys.
func newInput(s *conf.Settings, keysIgnored bool) (format.Input, error) {
	text := &format.TextInput{Lines: record.LineOptions{Limit: RecordLimit(s), DropFrom: conf.LineMaxLength.Get(s)}}
	if inputFormats.chosen(s) == keyValueInput {
		text.Keys, text.Separator = format.CutKeys, separator(s, conf.KeyValueSeparator)
	} else if text.Lines.Delimiter = []byte(conf.RecordDelimiter.Get(s)); keysIgnored {
		text.Keys, text.Lines.Join = format.NoKeys, true
	}
	return text, nil
}

// planInput finds the splits, and returns the types of their records.
func (j *Job) planInput(paths vfs.Resolver, keysIgnored bool) (schema record.Schema, err error) {
	s := j.Settings
	if j.Input, err = newInput(s, keysIgnored); err != nil {
		return schema, err
	}
	patterns := vfs.SplitList(conf.InputPaths.Text(s))
	files, err := paths.ListInputs(patterns, vfs.ListOptions{
		Recursive: conf.InputRecursive.Get(s), IgnoreSubdirs: conf.InputIgnoreSubdirs.Get(s),
		RecursiveProperty: conf.InputRecursive.Name(),
	})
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
