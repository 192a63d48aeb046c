package plan

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/tracker"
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
	if strings.EqualFold(o.Reducer, "aggregate") {
		const aggregates = hadoopPackage + "lib.aggregate."
		o.Reducer, o.Combiner = aggregates+string(aggregateReduce), aggregates+string(aggregateCombine)
	}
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
	paths := Paths(s)

	if err := j.planShipping(o); err != nil {
		return nil, err
	}
	var err error
	if j.InputSchema, err = j.planInput(paths, o.ignoresKeys(s)); err != nil {
		return nil, err
	}
	if err := j.planPrograms(o); err != nil {
		return nil, err
	}
	if err := j.planOutput(paths, o.LazyOutput); err != nil {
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
	conf.InputFormat.Set(s, o.inputFormat(s), "-inputformat")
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
