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

// classFamily is the classes that one property may name.
type classFamily struct {
	property conf.Property[string]
	classes  []class
}

var classFamilies = []classFamily{
	inputFormats, recordReaders, outputFormats, mappers, combiners, reducers, partitioners, sortComparators, groupComparators,
	{conf.IOResolver, []class{"IdentifierResolver"}}, {conf.InputPathFilter, nil},
}

// simpleName drops the package from the name of one of Hadoop's own classes,
// which have the same names in its old and new APIs.
func simpleName(name string) class {
	if strings.HasPrefix(name, "org.apache.hadoop.") {
		_, name, _ = strings.CutLast(name, ".")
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
