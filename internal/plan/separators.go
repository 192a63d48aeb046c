package plan

import (
	"cmp"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/program/streaming"
)

var separatorProperties = []conf.Property[string]{
	conf.KeyValueSeparator, conf.MapInputSeparator, conf.MapOutputSeparator, conf.KeyFieldSeparator,
	conf.ReduceInputSeparator, conf.ReduceOutputSeparator, conf.OutputSeparator,
}

// separator takes an empty value for the default, since Hadoop drops such
// values on their way to its tasks.
func separator(s *conf.Settings, property conf.Property[string]) []byte {
	return []byte(cmp.Or(property.Get(s), property.DefaultText()))
}

func (j *Job) warnOfEmptySeparators() {
	for _, property := range separatorProperties {
		if property.Get(j.Settings) == "" {
			j.warn("%s is empty, which as in Hadoop means %q. For lines with no separator, set %s=%s.",
				property.Name(), property.DefaultText(), conf.ReduceOutput.Name(), streaming.KeyOnly)
		}
	}
}
