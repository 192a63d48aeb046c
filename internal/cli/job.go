package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/internal/cli/option"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/jobshell"
	"github.com/howdah-mr/howdah/internal/launch/cluster"
	"github.com/howdah-mr/howdah/internal/plan"
)

func newJobCommand() *cobra.Command {
	command := &cobra.Command{
		Use:                "job",
		Short:              "List, inspect and kill jobs",
		DisableFlagParsing: true,
		RunE:               runJobCommand,
	}
	command.SetHelpFunc(func(command *cobra.Command, _ []string) {
		_, _ = fmt.Fprint(command.OutOrStdout(), jobshell.Usage(command.CommandPath()))
	})
	return command
}

func runJobCommand(command *cobra.Command, args []string) error {
	if len(args) > 0 && isHelp(args[0]) {
		return command.Help()
	}
	// As in Hadoop, the options of settings may come anywhere.
	table := append(slices.Clip(option.Settings), jobTrackerOption)
	var options, rest []string
	for len(args) > 0 {
		if span := option.Span(table, args); span > 0 {
			options, args = append(options, args[:span]...), args[span:]
		} else {
			rest, args = append(rest, args[0]), args[1:]
		}
	}
	var jobs jobshell.Jobs
	var s *conf.Settings
	var standing bool
	parsed, err := option.Parse(table, options)
	if err == nil {
		s, standing, err = jobSettings(parsed)
	}
	if err == nil {
		jobs, err = openJobs(s, standing)
	}
	if err != nil {
		command.PrintErrf("%s: %v\n", command.CommandPath(), err)
		return exitWith(jobshell.Failed)
	}
	shell := jobshell.Shell{Jobs: jobs, Program: command.CommandPath(), Stdout: command.OutOrStdout(), Stderr: command.ErrOrStderr()}
	return exitWith(shell.Run(command.Context(), rest))
}

// jobTrackerOption is that of the commands that ask about jobs.
var jobTrackerOption = option.Option{Name: "jt", Arg: "HOST:PORT", Help: "ask this JobTracker, or with local your own history"}

// jobSettings also reports whether they name a JobTracker.
func jobSettings(parsed option.Parsed) (s *conf.Settings, standing bool, err error) {
	if s, err = settingsFrom(parsed); err != nil {
		return nil, false, err
	}
	// Where no job can be sent, as to YARN, there is still a history.
	venue, err := plan.VenueOf(s)
	if !venue.Standing {
		err = nil
	}
	return s, venue.Standing, err
}

func openJobs(s *conf.Settings, standing bool) (jobshell.Jobs, error) {
	if !standing {
		return history.Open(s)
	}
	client, err := cluster.Dial(s)
	return cluster.Jobs{Client: client}, err
}
