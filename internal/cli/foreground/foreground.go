// Package foreground makes running jobs the business of a whole process: it
// takes the signals, chooses the log and words the exit status.
package foreground

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/howdah-mr/howdah/internal/launch"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/report"
	"github.com/howdah-mr/howdah/internal/worker"
)

// Hadoop Streaming's exit statuses.
const (
	Failed       = 1
	launchFailed = 5 // for want of the input, or of a place for the output
)

// Run calls run with a context that signals cancel, and returns the exit status for its error.
func Run(run func(context.Context) error) int {
	worker.TuneRuntime()
	ctx, stop := Interruptible()
	defer stop()
	return Status(ctx, run(ctx))
}

// Status returns the exit status for the error of work done under an Interruptible context.
func Status(ctx context.Context, err error) int {
	signal, interrupted := errors.AsType[interruption](context.Cause(ctx))
	switch {
	case err == nil:
		return 0
	case interrupted:
		return 128 + int(signal)
	case errors.As(err, new(plan.InputError)) || errors.As(err, new(launch.OutputError)):
		return launchFailed
	}
	return Failed
}

// Log chooses how a job is shown.
type Log int

// The choices.
const (
	ForPeople  Log = iota // bars on a terminal, Hadoop's lines elsewhere
	ForClients            // Hadoop's lines always: mrjob reads them through a terminal
)

// To returns what makes reporters that write to out.
func (l Log) To(out io.Writer) launch.NewReporter {
	return func(progressInterval time.Duration) report.Reporter {
		if file, ok := out.(*os.File); ok && l == ForPeople && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
			return report.NewTerminal(file)
		}
		return report.NewPlain(out, progressInterval)
	}
}
