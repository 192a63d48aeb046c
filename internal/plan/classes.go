package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/howdah-mr/howdah/internal/conf"
)

// class is the simple name of a Java class that Howdah has an equivalent of.
type class string

const (
	textInput      class = "TextInputFormat"
	keyValueInput  class = "KeyValueTextInputFormat"
	textOutput     class = "TextOutputFormat"
	nullOutput     class = "NullOutputFormat"
	identityMap    class = "IdentityMapper"
	identityReduce class = "IdentityReducer"
	hashPartition  class = "HashPartitioner"
	fieldPartition class = "KeyFieldBasedPartitioner"
	fieldOrder     class = "KeyFieldBasedComparator"
	textOrder      class = "Text$Comparator"
	ioResolver     class = "IdentifierResolver"
)

// classFamily is the classes that one property may name.
type classFamily struct {
	property conf.Property[string]
	classes  []class
}

var (
	inputFormats     = classFamily{conf.InputFormat, []class{textInput, keyValueInput}}
	outputFormats    = classFamily{conf.OutputFormat, []class{textOutput, nullOutput}}
	mappers          = classFamily{conf.MapperClass, []class{identityMap}}
	combiners        = classFamily{conf.CombinerClass, []class{identityReduce}}
	reducers         = classFamily{conf.ReducerClass, []class{identityReduce}}
	partitioners     = classFamily{conf.Partitioner, []class{hashPartition, fieldPartition}}
	sortComparators  = classFamily{conf.SortComparator, []class{fieldOrder, textOrder}}
	groupComparators = classFamily{conf.GroupComparator, []class{fieldOrder, textOrder}}

	classFamilies = []classFamily{
		inputFormats, outputFormats, mappers, combiners, reducers, partitioners, sortComparators, groupComparators,
		{conf.IOResolver, []class{ioResolver}}, {conf.RecordReader, nil}, {conf.InputPathFilter, nil},
	}
)

// simpleName drops the package from the name of one of Hadoop's own classes,
// which have the same names in its old and new APIs.
func simpleName(name string) class {
	if strings.HasPrefix(name, "org.apache.hadoop.") {
		name = name[strings.LastIndexByte(name, '.')+1:]
	}
	return class(name)
}

// chosen returns the class that the settings name, or "" for none.
func (f classFamily) chosen(s *conf.Settings) class { return simpleName(f.property.Get(s)) }

func (f classFamily) check(s *conf.Settings) error {
	if name := f.chosen(s); name == "" || slices.Contains(f.classes, name) {
		return nil
	}
	reason := "Howdah runs no Java, and this class is not built in"
	if len(f.classes) > 0 {
		reason += fmt.Sprintf("; these are: %s", f.classes)
	}
	return f.property.Invalid(s, reason)
}

var qualifiedClass = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([a-z]\w*\.)+[A-Z][\w$]*[a-z][\w$]*$`)
})

// namesClass tells a class from a command in -mapper and its kin.
func (f classFamily) namesClass(text string) bool {
	return slices.Contains(f.classes, simpleName(text)) ||
		strings.Contains(text, ".") && strings.ToLower(text) != text && qualifiedClass().MatchString(text)
}
