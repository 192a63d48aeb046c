package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/internal/cli/option"
	"github.com/howdah-mr/howdah/internal/conf"
)

// newConfCommand returns "howdah conf". checkJob finds what is wrong with the
// values that only a job's planner understands, such as class names.
func newConfCommand(checkJob func(*conf.Settings) []error) *cobra.Command {
	command := newGroupCommand("conf", "Show and check the settings that a job would run with")
	command.AddCommand(
		confSubcommand{
			name:    "list",
			short:   "List every property with its value and origin",
			options: []option.Option{{Name: "set", Help: "leave out properties that are not set"}},
			report:  listProperties,
		}.command(),
		confSubcommand{
			name:    "get",
			operand: "NAME",
			short:   "Show one property's value, origin and meaning",
			options: []option.Option{{Name: "value", Help: "print the value alone"}},
			report:  explainProperty,
		}.command(),
		confSubcommand{
			name:  "check",
			short: "Report malformed values, likely misspellings and settings with no effect",
			report: func(settings *conf.Settings, _ option.Parsed) ([]string, error) {
				return checkProperties(settings, checkJob(settings))
			},
		}.command(),
	)
	return command
}

// A confSubcommand loads the settings and prints a report on them.
type confSubcommand struct {
	name, short string
	operand     string // what help calls its one argument, if it takes one
	options     []option.Option
	report      func(*conf.Settings, option.Parsed) (lines []string, err error) // may return both
}

func (c confSubcommand) command() *cobra.Command {
	return newOptionCommand(strings.TrimSpace(c.name+" [options] "+c.operand), c.short, c.options, func(cmd *cobra.Command, parsed option.Parsed) error {
		return c.run(cmd.OutOrStdout(), parsed)
	})
}

func (c confSubcommand) run(out io.Writer, parsed option.Parsed) error {
	switch {
	case c.operand != "" && len(parsed.Rest) != 1:
		return fmt.Errorf("conf %s takes one %s", c.name, c.operand)
	case c.operand == "" && len(parsed.Rest) > 0:
		return fmt.Errorf("conf %s takes only options: name a file with -%s and set a property with -%s", c.name, option.ConfFile, option.Define)
	}
	settings, err := settingsFrom(parsed)
	if err != nil {
		return err
	}
	lines, err := c.report(settings, parsed)
	if len(lines) > 0 {
		_, writeErr := fmt.Fprintln(out, strings.Join(lines, "\n"))
		err = errors.Join(err, writeErr)
	}
	return err
}

func listProperties(settings *conf.Settings, parsed option.Parsed) (lines []string, _ error) {
	for _, d := range settings.DescribeAll() {
		if !d.IsSet && parsed.Has("set") {
			continue
		}
		setting, notes := d.Name+"="+d.Value, d.Origin
		if !d.HasValue {
			setting, notes = d.Name, "unset"
		}
		if d.FinalAt != "" {
			notes += ", final"
		}
		if d.Row != nil && d.Row.NoEffect != "" {
			notes += ", no effect"
		}
		lines = append(lines, setting+"  ("+notes+")")
	}
	return lines, nil
}

func explainProperty(settings *conf.Settings, parsed option.Parsed) ([]string, error) {
	d := settings.Describe(parsed.Rest[0])
	if d.Row == nil && !d.IsSet {
		return nil, fmt.Errorf("%s is neither a known property nor set%s", d.Name, suggestProperties(d.Name))
	}
	if parsed.Has("value") {
		if !d.HasValue {
			return nil, fmt.Errorf("%s is not set", d.Name)
		}
		return []string{d.Value}, nil
	}
	lines := []string{d.Name}
	field := func(label, text string) {
		if text != "" {
			lines = append(lines, fmt.Sprintf("  %-10s %s", label+":", text))
		}
	}
	if d.HasValue {
		field("value", cmp.Or(d.Value, `""`))
		field("written", d.Written)
		field("origin", d.Origin)
	} else {
		field("value", "(unset)")
	}
	field("final", d.FinalAt)
	field("problem", d.Problem)
	field("effect", propertyEffect(d))
	if d.Row != nil {
		field("meaning", d.Row.Meaning)
		field("aliases", strings.Join(d.Row.Aliases, ", "))
		field("takes", d.Allowed)
		field("default", cmp.Or(d.Default, "(unset)"))
		field("elsewhere", d.Row.OtherDefaults)
	}
	return lines, nil
}

func propertyEffect(d conf.Description) string {
	switch {
	case d.Row == nil && d.Intended != "":
		return "none on Howdah, which does not know this name; did you mean " + d.Intended + "?"
	case d.Row == nil:
		return "none on Howdah, which does not know this name"
	case d.Row.NoEffect != "":
		return "none: " + d.Row.NoEffect
	}
	return "acts"
}

func suggestProperties(name string) string {
	similar := conf.SimilarNames(name)
	if len(similar) == 0 {
		return ""
	}
	return "; did you mean " + strings.Join(similar, " or ") + "?"
}

// checkProperties fails only if a value is malformed.
func checkProperties(settings *conf.Settings, jobErrors []error) (lines []string, _ error) {
	findings := settings.Check()
	for _, err := range jobErrors {
		if finding := (conf.Finding{Kind: conf.Malformed, Message: err.Error()}); !slices.Contains(findings, finding) {
			findings = append(findings, finding)
		}
	}
	slices.SortStableFunc(findings, func(a, b conf.Finding) int { return cmp.Compare(a.Kind, b.Kind) })
	malformed := 0
	for _, finding := range findings {
		lines = append(lines, fmt.Sprintf("%-10s %s", finding.Kind.String()+":", finding.Message))
		if finding.Kind == conf.Malformed {
			malformed++
		}
	}
	switch malformed {
	case 0:
		return append(lines, "No setting is malformed."), nil
	case 1:
		return lines, errors.New("1 setting is malformed")
	}
	return lines, fmt.Errorf("%d settings are malformed", malformed)
}
