package plan

import (
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/program/builtin"
	"github.com/howdah-mr/howdah/internal/record"
)

const (
	identityMap    class = "IdentityMapper"
	identityReduce class = "IdentityReducer"

	// -reducer aggregate stands for these two.
	aggregateReduce  class = "ValueAggregatorReducer"
	aggregateCombine class = "ValueAggregatorCombiner"
)

var (
	mappers   = classFamily{conf.MapperClass, []class{identityMap}}
	combiners = classFamily{conf.CombinerClass, []class{identityReduce}}
	reducers  = classFamily{conf.ReducerClass, []class{identityReduce}}
)

// builtin makes the class that the settings choose for a stage, to read records
// of the given types. For a combiner or reducer, planKeys has run.
func (j *Job) builtin(_ stage, in record.Schema) (program.Program, error) {
	return builtin.Identity(in), nil
}
