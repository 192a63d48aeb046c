// Package streaming runs a user's command as a mapper, combiner or reducer.
package streaming

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/howdah-mr/howdah/internal/proc"
	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/record"
)

// Rules are the settings that all of a job's commands share.
type Rules struct {
	Limit          record.Limit
	ReporterPrefix string
	// KillGrace is the time between SIGTERM and SIGKILL.
	KillGrace time.Duration
	// JoinDelay, if positive, is how long output is awaited after a command exits.
	JoinDelay time.Duration
	// AnyExitStatus accepts a command however it ends.
	AnyExitStatus bool
	// UnlessKilled excepts from that a command that was ended from outside.
	UnlessKilled bool
}

// Command is a program.Program that pipes records through a process.
type Command struct {
	Rules
	Role   program.Role
	Text   string   // as the user wrote it
	Words  []string // not empty
	Script string   // what Words give to bash, under -shell
	Input  Input
	Output Output
	// Reads gives the types of the records that it is given.
	Reads record.Schema

	lookup *lookup
}

// New completes a command.
func New(c Command) *Command {
	c.lookup = &lookup{}
	return &c
}

// Schema implements program.Program.
func (c *Command) Schema() record.Schema { return c.Output.Protocol.Schema() }

// Reading implements program.Adaptable.
func (c *Command) Reading(schema record.Schema) program.Program {
	adapted := *c
	adapted.Reads = schema
	return &adapted
}

// Run implements program.Program. It succeeds only when the process has
// exited well and its output has been read to the end.
func (c *Command) Run(ctx context.Context, attempt *program.Attempt, in record.Source, out record.Sink) error {
	place, err := attempt.Workplace()
	if err != nil {
		return err
	}
	process, err := c.start(place)
	if err != nil {
		return &Error{Command: c, Err: err}
	}
	defer process.Close()
	defer attempt.Watch(process.Unread)()

	r := &run{Command: c, process: process, attempt: attempt, stderr: stderrReader{attempt: attempt, prefix: c.ReporterPrefix}}
	r.ctx, r.fail = context.WithCancelCause(ctx)
	defer r.fail(nil)
	defer context.AfterFunc(r.ctx, func() { process.Terminate(program.Grace(r.ctx, c.KillGrace)) })()
	return r.exchange(in, out)
}

// run is one process of a Command.
type run struct {
	*Command
	process *proc.Process
	attempt *program.Attempt
	stderr  stderrReader
	// The first call of fail decides the error, and stops the process.
	ctx  context.Context
	fail context.CancelCauseFunc
}

// lingerCheck is how long a process runs before its exit is watched for apart
// from its output. A blocked thread costs too much to give one to short tasks.
const lingerCheck = 200 * time.Millisecond

func (r *run) exchange(in record.Source, out record.Sink) error {
	var feeding, listening sync.WaitGroup
	var cutShort bool
	if r.Role == program.Reducer {
		// Hadoop discards what a reducer says without having been given a record.
		switch first, err := in.Next(); {
		case err == nil:
			in = pushBack(first, in)
		case errors.Is(err, io.EOF):
			out, r.stderr.muted = record.Discard, true
		default:
			return err
		}
	}
	feeding.Go(func() { cutShort = r.feed(in) })
	listening.Go(func() { r.stderr.read(r.process.Stderr) })
	defer time.AfterFunc(lingerCheck, r.awaitExit).Stop()

	if err := r.collect(out); err != nil {
		r.fail(err)
		_, _ = io.Copy(io.Discard, r.process.Stdout) // let it die in peace
	}
	listening.Wait()
	r.awaitExit()
	r.process.StopInput()
	feeding.Wait()

	if cutShort || r.process.Unread() > 0 {
		r.judgeUnreadInput()
	}
	if err := context.Cause(r.ctx); err != nil {
		return &Error{Command: r.Command, Err: err, Stderr: r.stderr.excerpt.lines(), Abridged: r.stderr.excerpt.abridged}
	}
	if evidence := r.stderr.excerpt.evidence(); evidence != nil {
		r.attempt.Warn(fmt.Sprintf("The %s succeeded, but what it printed looks like a crash, so the output may be incomplete.\n"+
			"%s wrote:\n    %s\nUnless the error was handled, note that %s.",
			r.Role, r.attempt.ID, strings.Join(evidence, "\n    "), pipefailAdvice))
	}
	r.attempt.Log(r.stderr.excerpt.lines())
	return nil
}

func pushBack(first *record.Batch, rest record.Source) record.Source {
	return record.SourceFunc(func() (*record.Batch, error) {
		if batch := first; batch != nil {
			first = nil
			return batch, nil
		}
		return rest.Next()
	})
}

// awaitExit waits for the process, whose children may still hold its pipes.
func (r *run) awaitExit() {
	if status := r.process.Wait(); status != 0 && (!r.AnyExitStatus || r.UnlessKilled && ExitError(status).wasKilled()) {
		r.fail(ExitError(status))
	} else if r.JoinDelay > 0 && r.ctx.Err() == nil {
		r.process.AbandonAfter(r.JoinDelay)
	}
}

// feed writes the input, and reports whether the process ended before it did.
func (r *run) feed(in record.Source) (cutShort bool) {
	err := r.WriteInput(r.process.Stdin, in)
	if cutShort = errors.Is(err, proc.ErrInputStopped); err != nil && !cutShort {
		r.fail(err)
	}
	if err := r.process.Stdin.Close(); err != nil {
		r.fail(err)
	}
	return cutShort
}

func (r *run) collect(out record.Sink) error {
	records, done := r.Output.newDecoder(r.process.Stdout, r.Limit)
	defer done()
	return record.Copy(out, record.SourceFunc(func() (*record.Batch, error) {
		batch, err := records.Next()
		if err != nil && !errors.Is(err, io.EOF) {
			err = fmt.Errorf("in the %s's output, %w", r.Role, err)
		}
		return batch, err
	}))
}

// judgeUnreadInput accepts a command such as head, unless records would be lost.
func (r *run) judgeUnreadInput() {
	switch {
	case r.Role == program.Combiner:
		r.fail(errors.New("the combiner exited without reading all of its input, which would lose records"))
	case r.stderr.excerpt.crashed() && !r.AnyExitStatus:
		r.fail(hiddenCrash{})
	default:
		r.attempt.Warn(fmt.Sprintf("The %s exited without reading all of its input.", r.Role))
	}
}
