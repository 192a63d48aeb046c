package plan

import (
	"fmt"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/program/builtin"
	"github.com/howdah-mr/howdah/internal/program/builtin/javaregexp"
	"github.com/howdah-mr/howdah/internal/record"
)

const (
	identityMap    class = "IdentityMapper"
	inverseMap     class = "InverseMapper"
	tokenCountMap  class = "TokenCountMapper"
	regexMap       class = "RegexMapper"
	fieldSelection class = "FieldSelectionMapReduce"
	identityReduce class = "IdentityReducer"
	longSumReduce  class = "LongSumReducer"

	// -reducer aggregate stands for these two.
	aggregateReduce  class = "ValueAggregatorReducer"
	aggregateCombine class = "ValueAggregatorCombiner"
)

var (
	mappers   = classFamily{conf.MapperClass, []class{identityMap, inverseMap, tokenCountMap, regexMap, fieldSelection}}
	combiners = classFamily{conf.CombinerClass, []class{identityReduce, longSumReduce, fieldSelection, aggregateCombine}}
	reducers  = classFamily{conf.ReducerClass, []class{identityReduce, longSumReduce, fieldSelection, aggregateReduce}}
)

// builtin makes the class that the settings choose for a stage, to read records
// of the given types. For a combiner or reducer, planKeys has run.
func (j *Job) builtin(st stage, in record.Schema) (program.Program, error) {
	s, name := j.Settings, st.classes.chosen(j.Settings)
	if reason := misfit(name, st.role, in); reason != "" {
		return nil, st.classes.property.Invalid(s, reason)
	}
	// As in Hadoop, a combiner's groups are never wider than a key.
	combines, grouping := st.role == program.Combiner, j.Grouping
	if combines {
		grouping = nil
	}
	switch name {
	case inverseMap:
		return builtin.Inverse(in), nil
	case tokenCountMap:
		return builtin.TokenCount{}, nil
	case regexMap:
		return matchCount(s)
	case fieldSelection:
		return j.fieldSelection(st.role, in)
	case longSumReduce:
		return builtin.LongSum{Key: in.Key, Grouping: grouping, Combines: combines}, nil
	case aggregateReduce, aggregateCombine:
		return builtin.Aggregate{Grouping: grouping, Combines: combines, MaxUnique: conf.MaxUniqueValues.Get(s)}, nil
	default:
		return builtin.Identity(in), nil
	}
}

// misfit says why a class cannot read records of these types, or nothing if it can.
func misfit(name class, role program.Role, in record.Schema) string {
	reason := func(needs string) string {
		giver := "the mapper writes"
		if role == program.Mapper {
			giver = "the input has"
		}
		return fmt.Sprintf("it reads %s, but %s %s", needs, giver, in)
	}
	switch isText := in == (record.Schema{}); {
	case (name == tokenCountMap || name == regexMap) && in.Value != record.Text:
		return reason("Text values")
	case name == longSumReduce && isText:
		return reason("LongWritable values") + "; to add up numbers in text, use -reducer aggregate with keys such as LongValueSum:ID"
	case name == longSumReduce && in.Value != record.Long:
		return reason("LongWritable values")
	case (name == aggregateReduce || name == aggregateCombine || name == fieldSelection) && role != program.Mapper && !isText:
		return reason("Text keys and Text values")
	}
	return ""
}

func matchCount(s *conf.Settings) (program.Program, error) {
	text, group := conf.MapperRegex.Get(s), conf.MapperRegexGroup.Get(s)
	if text == "" {
		return nil, fmt.Errorf("%s needs a pattern: give -D %s=PATTERN", regexMap, conf.MapperRegex.Name())
	}
	pattern, err := javaregexp.Compile(text)
	if err != nil {
		return nil, conf.MapperRegex.Invalid(s, err.Error())
	}
	if group > pattern.Groups() {
		return nil, conf.MapperRegexGroup.Invalid(s, fmt.Sprintf("the pattern's last group is %d", pattern.Groups()))
	}
	return builtin.MatchCount{Pattern: pattern, Group: group}, nil
}

func (j *Job) fieldSelection(role program.Role, in record.Schema) (_ program.Program, err error) {
	s, spec := j.Settings, conf.MapSelection
	f := builtin.FieldSelection{
		Reads: in, Separator: separator(s, conf.SelectionSeparator), Reduces: role != program.Mapper, Limit: RecordLimit(s),
	}
	if f.Reduces {
		spec = conf.ReduceSelection
	}
	f.IgnoreKey = !f.Reduces && readsPlainText(s)
	keyList, valueList, _ := strings.Cut(spec.Get(s), ":")
	if f.Key, err = builtin.ParseSelection(keyList); err == nil {
		f.Value, err = builtin.ParseSelection(valueList)
	}
	if err != nil {
		return nil, spec.Invalid(s, err.Error())
	}
	if f.Key.HasRest {
		f.Key.HasRest = false
		j.warn("%s is %q, but as in Hadoop an open range selects nothing for the key.", spec.Name(), spec.Get(s))
	}
	if !f.Reduces && f.Key.IsEmpty() {
		f.Key, f.Value = f.Value, f.Key
	}
	return f, nil
}
