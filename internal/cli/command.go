package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/internal/cli/option"
	"github.com/howdah-mr/howdah/internal/conf"
)

// settingsFrom loads the settings that a command line gives, over the site files.
func settingsFrom(parsed option.Parsed) (*conf.Settings, error) {
	sources, err := option.Sources(parsed)
	if err != nil {
		return nil, err
	}
	sources.Assignments = append(sources.Assignments, parsed.Assignments()...)
	return conf.Load(sources)
}

// validSettingsFrom is settingsFrom for a command that takes no operand, and no malformed value.
func validSettingsFrom(parsed option.Parsed) (*conf.Settings, error) {
	if len(parsed.Rest) > 0 {
		return nil, fmt.Errorf("unexpected argument %q", parsed.Rest[0])
	}
	s, err := settingsFrom(parsed)
	if err != nil {
		return nil, err
	}
	return s, s.Validate()
}

// newGroupCommand returns a command that only holds others.
func newGroupCommand(use, short string) *cobra.Command {
	// Without Args and RunE, cobra answers a mistyped subcommand with help and status 0.
	return &cobra.Command{
		Use: use, Short: short,
		Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
}

// newOptionCommand returns a command that takes these options, those of settings, and -help.
func newOptionCommand(use, short string, options []option.Option, run func(*cobra.Command, option.Parsed) error) *cobra.Command {
	table := slices.Concat(option.Settings, options, []option.Option{{Name: "help", Help: "show this help"}})
	command := &cobra.Command{
		Use: use, Short: short, DisableFlagParsing: true, SilenceUsage: true, DisableFlagsInUseLine: true,
		RunE: func(command *cobra.Command, args []string) error {
			parsed, err := option.Parse(append(table, option.Option{Name: "h"}), args)
			if err != nil {
				return err
			}
			if parsed.Has("help") || parsed.Has("h") {
				return command.Help()
			}
			return run(command, parsed)
		},
	}
	command.SetHelpFunc(func(command *cobra.Command, _ []string) {
		_, _ = fmt.Fprintf(command.OutOrStdout(), "%s\n\nUsage:\n  %s\n\nOptions:\n%s", short, command.UseLine(), option.Help(table))
	})
	return command
}

func isHelp(word string) bool { return option.Is([]option.Option{{Name: "help"}, {Name: "h"}}, word) }
