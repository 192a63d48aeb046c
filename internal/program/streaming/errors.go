package streaming

import (
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/howdah-mr/howdah/internal/proc"
)

// ExitError says that a process ended badly.
type ExitError syscall.WaitStatus

// ProgramFailed implements program.Failure.
func (ExitError) ProgramFailed() {}

// Signal returns what killed a command, or by a shell's convention its child; or 0.
func (e ExitError) Signal() syscall.Signal {
	status := syscall.WaitStatus(e)
	if status.Signaled() {
		return status.Signal()
	}
	if signal := syscall.Signal(status.ExitStatus() - 128); signal > 0 && unix.SignalName(signal) != "" {
		return signal
	}
	return 0
}

func (e ExitError) wasKilled() bool {
	return e.Signal() == syscall.SIGKILL || e.Signal() == syscall.SIGTERM
}

// hiddenCrash is the failure of a pipeline that exited well.
type hiddenCrash struct{}

func (hiddenCrash) ProgramFailed() {}

func (hiddenCrash) Error() string {
	return "it printed a traceback and left input unread, though its exit status was 0; " + pipefailAdvice
}

const pipefailAdvice = "a pipeline hides a crash unless it runs under bash -o pipefail"

func (e ExitError) Error() string { return proc.Describe(syscall.WaitStatus(e)) }

// Error is a failure while a command was running, or being started.
type Error struct {
	Command *Command
	Err     error
	Stderr  []string
	// Abridged says that Stderr is not all that the command wrote.
	Abridged bool
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s %s: %v", e.Command.Role, e.Command.Text, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }
