package plan

import (
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/vfs"
)

const (
	textOutput     class = "TextOutputFormat"
	sequenceOutput class = "SequenceFileOutputFormat"
	nullOutput     class = "NullOutputFormat"
)

var outputFormats = classFamily{conf.OutputFormat, []class{textOutput, sequenceOutput, nullOutput}}

func (j *Job) newOutput() format.Output {
	s := j.Settings
	compression, levels := outputCodec(s)
	switch outputFormats.chosen(s) {
	case nullOutput:
		return format.NullOutput{}
	case sequenceOutput:
		unit := conf.OutputCompressionType.Get(s)
		if unit == "NONE" {
			compression = nil
		}
		return format.SequenceOutput{
			Codec: compression, Levels: levels, Block: unit == "BLOCK", BlockSize: int(conf.SequenceBlockSize.Get(s)),
			// A job that stores an earlier job's part file in a value has more input than that one had.
			Seed: j.InputBytes(),
		}
	default:
		return format.TextOutput{Separator: separator(s, conf.OutputSeparator), Codec: compression, Levels: levels}
	}
}

func (j *Job) planOutput(paths vfs.Resolver, lazy bool) (err error) {
	if j.Output = j.newOutput(); lazy {
		j.Output = format.LazyOutput{Output: j.Output}
	}
	if j.OutputDir, err = paths.Resolve(conf.OutputPath.Get(j.Settings)); err == nil {
		conf.OutputPath.Force(j.Settings, j.OutputDir.URI())
	}
	return err
}
