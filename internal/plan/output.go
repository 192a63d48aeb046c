package plan

import (
	"cmp"
	"fmt"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/format"
)

const (
	textOutput     class = "TextOutputFormat"
	sequenceOutput class = "SequenceFileOutputFormat"
	nullOutput     class = "NullOutputFormat"
)

var outputFormats = classFamily{conf.OutputFormat, []class{textOutput, sequenceOutput, nullOutput}}

// SequenceOutput is the class of the format that writes SequenceFiles.
const SequenceOutput = hadoopPackage + string(sequenceOutput)

func writesText(s *conf.Settings) bool {
	return cmp.Or(outputFormats.chosen(s), textOutput) == textOutput
}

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

func (j *Job) planOutput(lazy bool, reader Reader) (err error) {
	s := j.Settings
	j.Output = j.newOutput()
	j.Parts = j.Output
	switch reader {
	case FunctionReader:
		j.Parts = format.SequenceOutput{Seed: j.InputBytes()}
	case CommandReader:
		j.Parts = format.TextOutput{Separator: separator(s, conf.MapInputSeparator)}
	case NoReader:
	}
	if j.ByKey = conf.OutputByKey.Get(s) && !j.Interim; j.ByKey && outputFormats.chosen(s) == nullOutput {
		return conf.OutputByKey.Invalid(s, fmt.Sprintf("%s writes no files", nullOutput))
	}
	if lazy || j.Interim {
		j.Parts = format.LazyOutput{Output: j.Parts}
	}
	if j.OutputDir, err = Paths(s).Resolve(conf.OutputPath.Get(s)); err == nil {
		conf.OutputPath.Force(s, j.OutputDir.URI())
	}
	return err
}
