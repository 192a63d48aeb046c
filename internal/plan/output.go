package plan

import (
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/vfs"
)

const (
	textOutput class = "TextOutputFormat"
	nullOutput class = "NullOutputFormat"
)

var outputFormats = classFamily{conf.OutputFormat, []class{textOutput, nullOutput}}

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
