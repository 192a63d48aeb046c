package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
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

func newStreamingCommand(log logStyle) *cobra.Command {
	command := &cobra.Command{
		Use:                "streaming",
		Short:              "Run a Hadoop Streaming job",
		DisableFlagParsing: true,
		RunE: func(command *cobra.Command, args []string) error {
			return runStreamingTool(command, args, log)
		},
	}
	command.SetHelpFunc(func(command *cobra.Command, _ []string) { _ = printStreamingHelp(command.OutOrStdout()) })
	return command
}

func printStreamingHelp(out io.Writer) error {
	_, err := fmt.Fprintf(out, `Run a Hadoop Streaming job.

Usage:
  howdah streaming -input PATH -output DIR [-mapper COMMAND] [-reducer COMMAND] [OPTION...]

Options, in any order:
%s`, optionHelp(streamingOptions))
	return err
}

// A logStyle chooses how a job is shown.
type logStyle int

const (
	logForPeople  logStyle = iota // bars on a terminal, Hadoop's lines elsewhere
	logForClients                 // Hadoop's lines always: mrjob reads them through a terminal
)

func (l logStyle) newReporter(progressInterval time.Duration) report.Reporter {
	if l == logForPeople && term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" {
		return report.NewTerminal(os.Stderr)
	}
	return report.NewPlain(os.Stderr, progressInterval)
}

// runStreamingTool runs the streaming jar's tool that the first argument names, or else a job.
func runStreamingTool(command *cobra.Command, args []string, log logStyle) error {
	if len(args) > 0 {
		switch args[0] {
		case "dumptb", "loadtb":
			// As cobra subcommands, these would also match the value in "-input dumptb".
			command.Root().SetArgs(args)
			return command.Root().Execute()
		case "streamjob":
			args = args[1:]
		}
	}
	return runStreamingJob(command, args, log)
}

func runStreamingJob(command *cobra.Command, args []string, log logStyle) error {
	started := time.Now()
	parsed, err := parseOptions(streamingOptions, args)
	if err != nil {
		return refuse(usageError(err), log)
	}
	if parsed.has("help") || parsed.has("h") || parsed.has("info") {
		return printStreamingHelp(command.OutOrStdout())
	}
	job, err := planStreaming(parsed, tracker.JobID{Cluster: started.UnixMicro(), Number: 1})
	if err != nil {
		return refuse(err, log)
	}
	if parsed.has("verbose") {
		_, _ = fmt.Fprintln(command.OutOrStdout(), strings.Join(job.Settings.Listing(), "\n"))
	}

	defer tuneRuntime()()
	ctx, stop := interruptible(command.Context())
	defer stop()
	reporter := log.newReporter(conf.ProgressInterval.Get(job.Settings))
	outcome, err := local.Run(ctx, job, reporter)
	switch {
	case err != nil:
		err = refuse(err, log)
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
func refuse(err error, log logStyle) error {
	log.newReporter(0).Refused(err.Error())
	if errors.As(err, new(plan.InputError)) || errors.As(err, new(local.OutputError)) {
		return launchFailed
	}
	return jobFailed
}
