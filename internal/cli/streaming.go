package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/launch/local"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/report"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/worker"
)

// Hadoop Streaming's exit statuses.
const (
	jobFailed    exitStatus = 1
	launchFailed exitStatus = 5 // for want of the input, or of a place for the output
)

func newStreamingCommand() *cobra.Command {
	command := &cobra.Command{
		Use:                "streaming",
		Short:              "Run a Hadoop Streaming job",
		DisableFlagParsing: true,
		RunE:               runStreaming,
	}
	command.SetHelpFunc(func(command *cobra.Command, _ []string) {
		_, _ = fmt.Fprintf(command.OutOrStdout(), `%s.

Usage:
  howdah streaming -input PATH -output DIR [-mapper COMMAND] [-reducer COMMAND] [OPTION...]

Options, in any order:
%s`, command.Short, optionHelp(streamingOptions))
	})
	return command
}

func newReporter(progressInterval time.Duration) report.Reporter {
	if term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" {
		return report.NewTerminal(os.Stderr)
	}
	return report.NewPlain(os.Stderr, progressInterval)
}

func runStreaming(command *cobra.Command, args []string) error {
	started := time.Now()
	parsed, err := parseOptions(streamingOptions, args)
	if err != nil {
		return refuse(usageError(err))
	}
	if parsed.has("help") || parsed.has("h") || parsed.has("info") {
		return command.Help()
	}
	job, err := planStreaming(parsed, tracker.JobID{Cluster: started.UnixMicro(), Number: 1})
	if err != nil {
		return refuse(err)
	}
	if parsed.has("verbose") {
		_, _ = fmt.Fprintln(command.OutOrStdout(), strings.Join(job.Settings.Listing(), "\n"))
	}

	defer tuneRuntime()()
	ctx, stop := interruptible(command.Context())
	defer stop()
	reporter := newReporter(conf.ProgressInterval.Get(job.Settings))
	outcome, err := local.Run(ctx, job, reporter)
	switch {
	case err != nil:
		err = refuse(err)
	case outcome.Err != nil:
		reporter.Finished(outcome.JobStatus, time.Since(started), worker.Explain(outcome.Err))
		err = jobFailed
	default:
		reporter.Finished(outcome.JobStatus, time.Since(started), "")
		return nil
	}
	if signal, found := errors.AsType[interruption](context.Cause(ctx)); found {
		return signal.exitStatus()
	}
	return err
}

func planStreaming(parsed parsedOptions, id tracker.JobID) (*plan.Job, error) {
	request, warnings, err := streamingRequest(parsed)
	if err != nil {
		return nil, usageError(err)
	}
	sources, err := streamingSources(parsed)
	if err != nil {
		return nil, usageError(err)
	}
	settings, err := conf.Load(sources)
	if err != nil {
		return nil, err
	}
	job, err := request.Plan(id, settings)
	if err == nil {
		job.Warnings = append(warnings, job.Warnings...)
	}
	return job, err
}

func usageError(err error) error {
	return fmt.Errorf("%w\nRun howdah streaming -help for the options", err)
}

// refuse reports a job that could not start, and returns its exit status.
func refuse(err error) error {
	newReporter(0).Refused(err.Error())
	if errors.As(err, new(plan.InputError)) || errors.As(err, new(local.OutputError)) {
		return launchFailed
	}
	return jobFailed
}
