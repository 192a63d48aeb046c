package proc

import (
	"errors"
	"io"
	"math/bits"
	"os"
	"syscall"
)

const (
	defaultPipeSize = 64 << 10
	largestPipeSize = 1 << 20
	// pipeBudget is a quarter of what Linux lets an ordinary user have in pipes
	// before it shrinks all their new ones to two pages.
	pipeBudget = 16 << 20
)

func pipeSizeFor(commands int) int {
	share := min(largestPipeSize, max(defaultPipeSize, pipeBudget/(2*max(1, commands))))
	return 1 << (bits.Len(uint(share)) - 1)
}

// pipe is our end of a pipe to a command. It grows once it proves busy.
type pipe struct {
	file     *os.File
	fd       int
	moved    int
	fullSize int // 0 once grown, or if it is not to grow
	// leftover is what remains to be read after the deadline; -1 before it.
	leftover int
}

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
	return &pipe{file: os.NewFile(uintptr(ends[0]), "pipe"), fd: ends[0], leftover: -1}, ends[1], nil
}

func (p *pipe) count(n int) {
	if p.moved += n; p.fullSize > defaultPipeSize && p.moved > defaultPipeSize {
		resizePipe(p.fd, p.fullSize)
		p.fullSize = 0
	}
}

func (p *pipe) Write(data []byte) (int, error) {
	p.count(len(data))
	n, err := p.file.Write(data)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = ErrInputStopped
	}
	return n, err
}

func (p *pipe) Read(data []byte) (int, error) {
	if p.leftover < 0 {
		n, err := p.file.Read(data)
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			p.count(n)
			return n, err
		}
		p.leftover = bytesWaiting(p.fd)
	}
	if p.leftover == 0 {
		return 0, io.EOF
	}
	n, err := syscall.Read(p.fd, data[:min(len(data), p.leftover)])
	if err != nil {
		return 0, os.NewSyscallError("read", err)
	}
	p.leftover -= n
	return n, nil
}

func (p *pipe) Close() error { return p.file.Close() }
