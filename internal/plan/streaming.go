package plan

import (
	"cmp"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/program/builtin"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// Streaming is the part of a Hadoop Streaming command line that is more than
// a property's value. Empty fields were not given.
type Streaming struct {
	Request
	Inputs       []string `json:"inputs,omitempty"` // each a comma list of globs
	Mapper       string   `json:"mapper,omitempty"` // a command or a class, as are the next two
	Combiner     string   `json:"combiner,omitempty"`
	Reducer      string   `json:"reducer,omitempty"`
	InputFormat  string   `json:"inputFormat,omitempty"`
	OutputFormat string   `json:"outputFormat,omitempty"`
	LazyOutput   bool     `json:"lazyOutput,omitempty"`
	CommandEnv   []string `json:"commandEnv,omitempty"`
	// Earlier, if not nil, is read in place of Inputs.
	Earlier []vfs.Input `json:"-"`
}

// Plan checks a streaming job and finds its input. It records in s what it decides.
func (o Streaming) Plan(id tracker.JobID, s *conf.Settings) (*Job, error) {
	asked, request := s.Snapshot(), o
	if strings.EqualFold(o.Reducer, "aggregate") {
		const aggregates = hadoopPackage + "lib.aggregate."
		o.Reducer, o.Combiner = aggregates+string(aggregateReduce), aggregates+string(aggregateCombine)
	}
	o.apply(s)
	o.Name = cmp.Or(o.Name, o.Mapper, o.Reducer, "streaming")
	j, err := newJob(id, s, asked, o.Request)
	if err != nil {
		return nil, err
	}
	j.CommandEnv, j.Submission, j.recipe.Streaming = o.CommandEnv, request.submission(asked), &request
	input, err := j.configuredInput(o.ignoresKeys(s))
	if err != nil {
		return nil, err
	}
	source := Source{Paths: vfs.SplitList(conf.InputPaths.Text(s)), Earlier: o.Earlier}
	if err := j.planFeeds([]format.Input{input}, []Source{source}); err != nil {
		return nil, err
	}
	if err := j.planPrograms(o); err != nil {
		return nil, err
	}
	if err := j.planOutput(o.LazyOutput, o.Reader); err != nil {
		return nil, err
	}
	if offsets := builtin.Identity(record.Schema{Key: record.Long}); j.ByKey && readsPlainText(s) &&
		j.Feeds[0].Mapper == offsets && (j.Reduces == 0 || j.Reducer == offsets) {
		return nil, conf.OutputByKey.Invalid(s, j.wrongKeys("makes a folder for each key", record.Long))
	}
	j.warnOfEmptySeparators()
	j.describe()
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
