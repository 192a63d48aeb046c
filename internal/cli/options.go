package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/howdah-mr/howdah/internal/conf"
)

// An option is one row of a command's table of Hadoop-style options, whose
// long names follow a single dash.
type option struct {
	name   string // without the dash
	arg    string // what help calls its value; empty for a switch
	help   string
	many   bool // takes all following words that are not options
	repeat bool // may be given again
}

// parsedOptions is a command line read against a table of options.
type parsedOptions struct {
	values   map[string][]string
	rest     []string // the words that belong to no option
	warnings []string
}

// all returns every value of an option, in the order given.
func (p parsedOptions) all(name string) []string { return p.values[name] }

// value returns the first value of an option.
func (p parsedOptions) value(name string) (string, bool) {
	if values := p.values[name]; len(values) > 0 {
		return values[0], true
	}
	return "", false
}

func (p parsedOptions) has(name string) bool {
	_, given := p.values[name]
	return given
}

// parseOptions reads "-name value", "-name=value" and "-Dn=v", with one dash
// or two. Every word after "--" goes to rest.
func parseOptions(table []option, args []string) (parsedOptions, error) {
	parsed := parsedOptions{values: map[string][]string{}}
	for len(args) > 0 {
		word := args[0]
		args = args[1:]
		if word == "--" {
			parsed.rest = append(parsed.rest, args...)
			break
		}
		if !looksLikeOption(word) {
			parsed.rest = append(parsed.rest, word)
			continue
		}
		opt, values, known := matchOption(table, word)
		switch {
		case !known:
			return parsedOptions{}, unknownOption(table, word)
		case opt.arg == "" && len(values) > 0:
			return parsedOptions{}, fmt.Errorf("-%s takes no value", opt.name)
		case opt.arg != "" && len(values) == 0:
			// A value may start with a dash, as -1 does, unless it is an option.
			if len(args) == 0 || isOption(table, args[0]) {
				return parsedOptions{}, fmt.Errorf("-%s needs a value: -%s %s", opt.name, opt.name, opt.arg)
			}
			values, args = []string{args[0]}, args[1:]
		}
		for opt.many && len(args) > 0 && !looksLikeOption(args[0]) {
			values, args = append(values, args[0]), args[1:]
		}
		parsed.record(opt, values)
	}
	return parsed, nil
}

func (p *parsedOptions) record(opt option, values []string) {
	earlier, given := p.values[opt.name]
	switch {
	case !given || opt.repeat:
		p.values[opt.name] = append(earlier, values...)
	case !slices.Equal(earlier, values):
		p.warnings = append(p.warnings, fmt.Sprintf("-%s is given more than once: using %q and ignoring %q",
			opt.name, strings.Join(earlier, " "), strings.Join(values, " ")))
	}
}

func looksLikeOption(word string) bool { return len(word) > 1 && word[0] == '-' }

func isOption(table []option, word string) bool {
	_, _, known := matchOption(table, word)
	return known && looksLikeOption(word)
}

// matchOption finds the option that a word names, and the value joined to it, if any.
func matchOption(table []option, word string) (opt option, joined []string, known bool) {
	name, value, hasValue := splitOption(word)
	if property, isDefine := strings.CutPrefix(word, "-"+defineOption); isDefine && name != defineOption {
		name, value, hasValue = defineOption, property, true
	}
	i := slices.IndexFunc(table, func(o option) bool { return o.name == name })
	switch {
	case i < 0:
		return option{}, nil, false
	case hasValue:
		return table[i], []string{value}, true
	}
	return table[i], nil, true
}

func splitOption(word string) (name, value string, hasValue bool) {
	return strings.Cut(strings.TrimPrefix(strings.TrimPrefix(word, "-"), "-"), "=")
}

// unknownOption leaves any value out of its error, as that may be a secret.
func unknownOption(table []option, word string) error {
	name, _, _ := splitOption(word)
	nearest, fewest := "", (len(name)+1)/3+1
	for _, opt := range table {
		if edits := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(opt.name)); edits < fewest {
			nearest, fewest = opt.name, edits
		}
	}
	typed, _, _ := strings.Cut(word, "=")
	if nearest == "" {
		return fmt.Errorf("unknown option %s", typed)
	}
	return fmt.Errorf("unknown option %s; did you mean -%s?", typed, nearest)
}

// optionHelp lists the options, one to a line, with their help aligned.
func optionHelp(table []option) string {
	usages, width := make([]string, len(table)), 0
	for i, opt := range table {
		usages[i] = strings.TrimSpace("-" + opt.name + " " + opt.arg)
		if opt.many && !strings.HasSuffix(opt.arg, "...") {
			usages[i] += "..."
		}
		width = max(width, len(usages[i]))
	}
	var help strings.Builder
	for i, opt := range table {
		fmt.Fprintf(&help, "  %-*s  %s\n", width, usages[i], opt.help)
	}
	return help.String()
}

const (
	defineOption   = "D"
	confFileOption = "conf"
)

// settingsOptions belong in the table of every command that reads settings.
var settingsOptions = []option{
	{name: defineOption, arg: "NAME=VALUE", help: "set a property", repeat: true},
	{name: confFileOption, arg: "FILE", help: "read properties from a Hadoop XML file", repeat: true},
}

// settingsSources returns the layers that settingsOptions give.
func settingsSources(parsed parsedOptions) (conf.Sources, error) {
	sources := conf.Sources{Files: parsed.all(confFileOption)}
	for _, text := range parsed.all(defineOption) {
		assignment, err := conf.ParseAssignment(text, "-"+defineOption)
		if err != nil {
			return conf.Sources{}, err
		}
		sources.Assignments = append(sources.Assignments, assignment)
	}
	return sources, nil
}
