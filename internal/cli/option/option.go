// Package option reads command lines in Hadoop's style.
package option

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// An Option is one row of a command's table of Hadoop-style options, whose
// long names follow a single dash.
type Option struct {
	Name   string // without the dash
	Arg    string // what help calls its value; empty for a switch
	Help   string
	Many   bool // takes all following words that are not options
	Repeat bool // may be given again
}

// Parsed is a command line read against a table of options.
type Parsed struct {
	values   map[string][]string
	Rest     []string // the words that belong to no option
	Warnings []string
}

// All returns every value of an option, in the order given.
func (p Parsed) All(name string) []string { return p.values[name] }

// Value returns the first value of an option.
func (p Parsed) Value(name string) (string, bool) {
	if values := p.values[name]; len(values) > 0 {
		return values[0], true
	}
	return "", false
}

// Has reports whether an option was given.
func (p Parsed) Has(name string) bool {
	_, given := p.values[name]
	return given
}

// Parse reads "-name value", "-name=value" and "-Dn=v", with one dash
// or two. Every word after "--" goes to Rest.
func Parse(table []Option, args []string) (Parsed, error) {
	parsed := Parsed{values: map[string][]string{}}
	for len(args) > 0 {
		word := args[0]
		args = args[1:]
		if word == "--" {
			parsed.Rest = append(parsed.Rest, args...)
			break
		}
		if name := afterTypesetDash(word); Is(table, "-"+name) {
			name, _, _ = splitOption(name) // a value may be a secret
			return Parsed{}, fmt.Errorf("the dash before %s is a long one, as from a word processor; type a plain -", name)
		}
		if !looksLikeOption(word) {
			parsed.Rest = append(parsed.Rest, word)
			continue
		}
		opt, values, known := match(table, word)
		switch {
		case !known:
			return Parsed{}, unknownOption(table, word)
		case opt.Arg == "" && len(values) > 0:
			return Parsed{}, fmt.Errorf("-%s takes no value", opt.Name)
		case opt.Arg != "" && len(values) == 0:
			// A value may start with a dash, as -1 does, unless it is an option.
			if len(args) == 0 || Is(table, args[0]) {
				return Parsed{}, fmt.Errorf("-%s needs a value: -%s %s", opt.Name, opt.Name, opt.Arg)
			}
			values, args = []string{args[0]}, args[1:]
		}
		for opt.Many && len(args) > 0 && !looksLikeOption(args[0]) && !Is(table, "-"+afterTypesetDash(args[0])) {
			values, args = append(values, args[0]), args[1:]
		}
		parsed.record(opt, values)
	}
	return parsed, nil
}

func (p *Parsed) record(opt Option, values []string) {
	earlier, given := p.values[opt.Name]
	switch {
	case !given || opt.Repeat:
		p.values[opt.Name] = append(earlier, values...)
	case !slices.Equal(earlier, values):
		p.Warnings = append(p.Warnings, fmt.Sprintf("-%s is given more than once: using %q and ignoring %q",
			opt.Name, strings.Join(earlier, " "), strings.Join(values, " ")))
	}
}

func looksLikeOption(word string) bool { return len(word) > 1 && word[0] == '-' }

// afterTypesetDash returns what follows a dash that is not ASCII's, if a word starts with one.
func afterTypesetDash(word string) string {
	if rest := strings.TrimLeft(word, "‐‑‒–—−"); rest != word {
		return rest
	}
	return ""
}

// Is reports whether a word names one of the options.
func Is(table []Option, word string) bool {
	_, _, known := match(table, word)
	return known && looksLikeOption(word)
}

// Span returns how many of the first words are one option and its value: none
// if the first is not an option. The table must have no option of Many values.
func Span(table []Option, args []string) int {
	if len(args) == 0 || !Is(table, args[0]) {
		return 0
	}
	if opt, joined, _ := match(table, args[0]); opt.Arg == "" || joined != nil {
		return 1
	}
	return min(2, len(args))
}

// match finds the option that a word names, and the value joined to it, if any.
func match(table []Option, word string) (opt Option, joined []string, known bool) {
	name, value, hasValue := splitOption(word)
	if property, isDefine := strings.CutPrefix(word, "-"+Define); isDefine && name != Define {
		name, value, hasValue = Define, property, true
	}
	i := slices.IndexFunc(table, func(o Option) bool { return o.Name == name })
	switch {
	case i < 0:
		return Option{}, nil, false
	case hasValue:
		return table[i], []string{value}, true
	}
	return table[i], nil, true
}

func splitOption(word string) (name, value string, hasValue bool) {
	return strings.Cut(strings.TrimPrefix(strings.TrimPrefix(word, "-"), "-"), "=")
}

// unknownOption leaves any value out of its error, as that may be a secret.
func unknownOption(table []Option, word string) error {
	name, _, _ := splitOption(word)
	nearest, fewest := "", (len(name)+1)/3+1
	for _, opt := range table {
		if edits := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(opt.Name)); edits < fewest {
			nearest, fewest = opt.Name, edits
		}
	}
	typed, _, _ := strings.Cut(word, "=")
	if nearest == "" {
		return fmt.Errorf("unknown option %s", typed)
	}
	return fmt.Errorf("unknown option %s; did you mean -%s?", typed, nearest)
}

// Help lists the options, one to a line, with their help aligned.
func Help(table []Option) string {
	usages, width := make([]string, len(table)), 0
	for i, opt := range table {
		usages[i] = strings.TrimSpace("-" + opt.Name + " " + opt.Arg)
		if opt.Many && !strings.HasSuffix(opt.Arg, "...") {
			usages[i] += "..."
		}
		width = max(width, len(usages[i]))
	}
	var help strings.Builder
	for i, opt := range table {
		fmt.Fprintf(&help, "  %-*s  %s\n", width, usages[i], opt.Help)
	}
	return help.String()
}
