package proc

import (
	"errors"
	"io"
	"math/bits"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	defaultPipeSize = 64 << 10
	largestPipeSize = 1 << 20
	// pipeBudget is a quarter of what Linux lets an ordinary user have in pipes
	// before it shrinks all their new ones to two pages.
	pipeBudget = 16 << 20

	// A pipe is judged after this many transfers. Small ones are below trickle.
	sampleTransfers = 256
	trickle         = 32 << 10
	nap             = time.Millisecond
	// stopCheckMillis is how soon a wait outside Go's poller notices stop.
	stopCheckMillis = 20
)

func pipeSizeFor(commands int) int {
	share := min(largestPipeSize, max(defaultPipeSize, pipeBudget/(2*max(1, commands))))
	return 1 << (bits.Len(uint(share)) - 1)
}

// pipe is our end of a pipe to a command. Only stop may be called concurrently.
//
// Once it proves busy it grows. Most scripts move a few kilobytes at a time, and
// waking for each would take a tenth of the machine; so a pipe that trickles
// leaves Go's poller, and naps while the data gathers.
type pipe struct {
	file    *os.File // closed once the pipe has left the poller
	fd      int
	polled  bool
	stopped atomic.Bool

	moved, last int // bytes in all, and in the last transfer
	transfers   int
	fullSize    int       // what it may grow to
	grownAt     time.Time // zero until it has
	// leftover is what remains to be read after stop; -1 before it.
	leftover int
}

var errStopped = errors.New("the pipe was stopped")

func newPipe(toChild bool) (ours *pipe, childEnd int, err error) {
	var ends [2]int
	if err := openPipe(ends[:]); err != nil {
		return nil, 0, os.NewSyscallError("pipe", err)
	}
	if toChild {
		ends[0], ends[1] = ends[1], ends[0]
	}
	if err := syscall.SetNonblock(ends[0], true); err != nil {
		return nil, 0, errors.Join(err, syscall.Close(ends[0]), syscall.Close(ends[1]))
	}
	return &pipe{file: os.NewFile(uintptr(ends[0]), "pipe"), fd: ends[0], polled: true, leftover: -1}, ends[1], nil
}

// stop ends all waiting on the pipe.
func (p *pipe) stop() {
	p.stopped.Store(true)
	_ = p.file.SetDeadline(time.Unix(0, 1)) // fails only if the file is closed
}

// adapt suits the pipe to its traffic so far.
func (p *pipe) adapt() {
	if p.grownAt.IsZero() {
		if p.fullSize > defaultPipeSize && p.moved >= defaultPipeSize/2 {
			if resizePipe(p.fd, p.fullSize) {
				p.grownAt = time.Now()
			} else {
				p.fullSize = 0
			}
		}
		return
	}
	if p.transfers++; p.transfers != sampleTransfers {
		return
	}
	// A nap must leave the command room to go on.
	perNap := float64(p.moved-p.fullSize) * float64(nap) / float64(time.Since(p.grownAt))
	if p.moved/p.transfers >= trickle || perNap > float64(p.fullSize/4) {
		return
	}
	if fd, err := unix.FcntlInt(uintptr(p.fd), unix.F_DUPFD_CLOEXEC, 0); err == nil {
		_ = p.file.Close()
		p.fd, p.polled = fd, false
	}
}

// transfer repeats a system call on the pipe until it would not block. event
// is unix.POLLIN or unix.POLLOUT.
func (p *pipe) transfer(event int16, call func(fd int) (int, error)) (n int, err error) {
	p.adapt()
	try := func(uintptr) (done bool) {
		for n, err = call(p.fd); errors.Is(err, syscall.EINTR); {
			n, err = call(p.fd)
		}
		return !errors.Is(err, syscall.EAGAIN)
	}
	for !p.stopped.Load() {
		switch {
		case p.polled:
			if waitErr := p.waitInPoller(event, try); waitErr != nil && !p.stopped.Load() {
				return 0, waitErr
			} else if waitErr != nil {
				continue
			}
		case try(0):
		case p.last < trickle:
			p.last = trickle
			time.Sleep(nap)
			continue
		default:
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(p.fd), Events: event}}, stopCheckMillis)
			continue
		}
		n = max(0, n)
		p.moved, p.last = p.moved+n, n
		return n, err
	}
	return 0, errStopped
}

func (p *pipe) waitInPoller(event int16, try func(uintptr) bool) error {
	conn, err := p.file.SyscallConn()
	if err != nil {
		return err
	}
	if event == unix.POLLIN {
		return conn.Read(try)
	}
	return conn.Write(try)
}

func (p *pipe) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		var n int
		n, err = p.transfer(unix.POLLOUT, func(fd int) (int, error) { return syscall.Write(fd, data[written:]) })
		written += n
	}
	if errors.Is(err, errStopped) {
		return written, ErrInputStopped
	}
	return written, os.NewSyscallError("write", err)
}

func (p *pipe) Read(data []byte) (n int, err error) {
	if len(data) == 0 {
		return 0, nil
	}
	if p.leftover < 0 {
		n, err = p.transfer(unix.POLLIN, func(fd int) (int, error) { return syscall.Read(fd, data) })
		if errors.Is(err, errStopped) {
			p.leftover, err = bytesWaiting(p.fd), nil
		}
	}
	if p.leftover > 0 {
		n, err = syscall.Read(p.fd, data[:min(len(data), p.leftover)])
		n = max(0, n)
		p.leftover -= n
	}
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return n, os.NewSyscallError("read", err)
}

func (p *pipe) Close() error {
	if p.polled {
		return p.file.Close()
	}
	p.polled = true // so that closing again cannot touch a number that is in use anew
	return os.NewSyscallError("close", syscall.Close(p.fd))
}
