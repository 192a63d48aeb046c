package plan

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// Streaming is the part of a Hadoop Streaming command line that is more than
// a property's value. Empty fields were not given.
type Streaming struct {
	Inputs                    []string // each a comma list of globs
	Output                    string
	Mapper, Combiner, Reducer string // a command or a class
	InputFormat, OutputFormat string
	LazyOutput                bool
	Files, Archives           []string // each PATH or PATH#NAME
	CommandEnv                []string
}

// Plan checks a streaming job and finds its input. It records in s what it decides.
func (o Streaming) Plan(id tracker.JobID, s *conf.Settings) (*Job, error) {
	o.apply(s)
	if err := errors.Join(append(Check(s), s.Validate())...); err != nil {
		return nil, err
	}
	for _, err := range []error{
		conf.TmpDir.Defined(s), conf.LocalDirs.Defined(s), conf.TaskTmpDir.Defined(s),
		conf.WorkingDir.Defined(s), conf.OutputPath.Defined(s),
	} {
		if err != nil {
			return nil, err
		}
	}
	j := &Job{ID: id, Settings: s, Reduces: conf.JobReduces.Get(s), CommandEnv: o.CommandEnv}
	j.Name = lookupOr(conf.JobName, s, cmp.Or(o.Mapper, o.Reducer, "streaming"))
	paths := vfs.Resolver{DefaultFS: conf.DefaultFS.Get(s), WorkingDir: conf.WorkingDir.Get(s)}

	if err := j.planShipping(o); err != nil {
		return nil, err
	}
	if err := j.planPrograms(o); err != nil {
		return nil, err
	}
	if j.Reduces > 0 {
		if err := j.planKeys(); err != nil {
			return nil, err
		}
	}
	if err := j.planOutput(paths, o.LazyOutput); err != nil {
		return nil, err
	}
	if err := j.planSplits(paths); err != nil {
		return nil, err
	}
	j.warnOfEmptySeparators()
	j.Warnings = append(s.Warnings(), j.Warnings...)

	conf.JobID.Force(s, id.String())
	conf.JobName.Force(s, j.Name)
	if dir, err := paths.Resolve("."); err == nil {
		conf.WorkingDir.Force(s, dir.URI())
	}
	conf.JobUser.Force(s, conf.UserName())
	conf.JobMaps.Force(s, strconv.Itoa(len(j.Splits)))
	conf.CommandEnv.Force(s, strings.Join(o.CommandEnv, " "))
	j.describeShipping()
	return j, nil
}

// noReducer is the -reducer of a map-only job.
const noReducer = "NONE"

// apply sets the properties that the options own.
func (o Streaming) apply(s *conf.Settings) {
	inputs := o.Inputs
	if earlier := conf.InputPaths.Text(s); earlier != "" {
		inputs = append([]string{earlier}, inputs...)
	}
	conf.InputPaths.Set(s, strings.Join(inputs, ","), "-input")
	conf.OutputPath.Set(s, o.Output, "-output")
	conf.InputFormat.Set(s, cmp.Or(o.InputFormat, hadoopPackage+string(textInput)), "-inputformat")
	conf.OutputFormat.Set(s, cmp.Or(o.OutputFormat, hadoopPackage+string(textOutput)), "-outputformat")
	if o.Reducer == noReducer {
		conf.JobReduces.Set(s, "0", "-reducer "+noReducer)
	}
	for _, stage := range o.stages() {
		if stage.classes.namesClass(stage.text) {
			stage.classes.property.Set(s, stage.text, "-"+string(stage.role))
		}
	}
}

const hadoopPackage = "org.apache.hadoop.mapred."

func recordLimit(s *conf.Settings) record.Limit {
	return record.Limit{Bytes: int(conf.RecordMaxBytes.Get(s)), Property: conf.RecordMaxBytes.Name()}
}

// planInput chooses the reader. Offsets are not worth making for a mapper that ignores keys.
func (j *Job) planInput(keysIgnored bool) {
	s := j.Settings
	text := &format.TextInput{Lines: record.LineOptions{Limit: recordLimit(s), DropFrom: conf.LineMaxLength.Get(s)}}
	if inputFormats.chosen(s) == keyValueInput {
		text.Keys, text.Separator = format.CutKeys, separator(s, conf.KeyValueSeparator)
	} else if text.Lines.Delimiter = []byte(conf.RecordDelimiter.Get(s)); keysIgnored {
		text.Keys, text.Lines.Join = format.NoKeys, true
	}
	j.Input = text
}

func (j *Job) planOutput(paths vfs.Resolver, lazy bool) (err error) {
	j.Output = format.TextOutput{Separator: separator(j.Settings, conf.OutputSeparator)}
	if outputFormats.chosen(j.Settings) == nullOutput {
		j.Output = format.NullOutput{}
	}
	if lazy {
		j.Output = format.LazyOutput{Output: j.Output}
	}
	if j.OutputDir, err = paths.Resolve(conf.OutputPath.Get(j.Settings)); err == nil {
		conf.OutputPath.Force(j.Settings, j.OutputDir.URI())
	}
	return err
}

func (j *Job) planSplits(paths vfs.Resolver) error {
	s := j.Settings
	patterns := vfs.SplitList(conf.InputPaths.Text(s))
	files, err := paths.ListInputs(patterns, vfs.ListOptions{
		Recursive: conf.InputRecursive.Get(s), IgnoreSubdirs: conf.InputIgnoreSubdirs.Get(s),
		RecursiveProperty: conf.InputRecursive.Name(),
	})
	if err != nil {
		return InputError{err}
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
	if limit := conf.JobMaxMaps.Get(s); err == nil && limit >= 0 && len(j.Splits) > limit {
		return conf.JobMaxMaps.Invalid(s, fmt.Sprintf("the job has %d maps", len(j.Splits)))
	}
	return err
}
