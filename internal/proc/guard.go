// Package proc runs commands in process groups of their own, and sees to it
// that none outlives this process, however it ends.
package proc

import (
	"crypto/rand"
	"fmt"
	"os"
	"sync"
	"syscall"

	"github.com/howdah-mr/howdah/internal/proc/watch"
)

// Guard starts commands. A small helper process holds the other end of a pipe
// on which it hears of each process group; when that pipe closes without
// warning, as after kill -9, it kills the groups that are left.
type Guard struct {
	// mark is an environment entry that every command inherits. It gives away
	// descendants that have left their group.
	mark           string
	pipeSize       int
	lastingThreads bool

	start func() error
	pid   int
	pipe  *os.File
}

// NewGuard returns a guard for about this many commands at a time. Its helper
// starts with the first of them. lastingThreads promises that no goroutine of
// this program exits while locked to its thread.
func NewGuard(commands int, lastingThreads bool) *Guard {
	g := &Guard{mark: "HOWDAH_RUN=" + rand.Text(), pipeSize: pipeSizeFor(commands), lastingThreads: lastingThreads}
	g.start = sync.OnceValue(func() error {
		if err := g.startHelper(); err != nil {
			return fmt.Errorf("cannot start the process that guards commands: %w", err)
		}
		return nil
	})
	return g
}

func (g *Guard) startHelper() error {
	self, err := Executable()
	if err != nil {
		return err
	}
	read, write, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = read.Close() }()
	g.pid, err = spawn(self, []string{watch.Name, g.mark}, &syscall.ProcAttr{
		Dir: "/", Files: []uintptr{read.Fd()}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		_ = write.Close()
		return err
	}
	g.pipe = write
	return nil
}

// tell sends a group's id when it starts, and the negative when it is gone.
func (g *Guard) tell(group int) {
	// If someone has killed the helper, the job may as well go on.
	_, _ = g.pipe.Write(watch.Message(group))
}

// KillStrays kills descendants of commands that escaped their process groups.
func (g *Guard) KillStrays() {
	if g.pipe != nil {
		watch.KillMarked(g.mark)
	}
}

// Close dismisses the helper. Every Process must have been closed.
func (g *Guard) Close() {
	if g.pipe != nil {
		_ = syscall.Kill(g.pid, syscall.SIGKILL)
		reap(g.pid, nil)
		_ = g.pipe.Close()
	}
}

func reap(pid int, usage *syscall.Rusage) (status syscall.WaitStatus) {
	for {
		switch _, err := syscall.Wait4(pid, &status, 0, usage); err {
		case nil:
			return status
		case syscall.EINTR:
		default:
			return lostStatus
		}
	}
}

// lostStatus is "exit status 255", for a child that someone else has reaped:
// an unknown outcome must not pass for success.
const lostStatus = syscall.WaitStatus(255 << 8)
