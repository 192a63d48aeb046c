package proc

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// executable names this program even if its file has been replaced.
func executable() (string, error) { return "/proc/self/exe", nil }

// ownGroup also has the kernel kill the command should the guard die with us.
// The signal follows the starting thread, which Go keeps unless a goroutine
// exits while locked to it.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func openPipe(ends []int) error { return syscall.Pipe2(ends, syscall.O_CLOEXEC) }

func resizePipe(fd, size int) {
	// An ordinary user may have run out of pipe pages, which only costs speed.
	_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, size)
}

// Splice lends the pipe pages of the page cache, and so saves filling its own.
func (p *pipe) Splice(file *os.File, offset int64, length int) (sent int) {
	p.count(length)
	conn, err := p.file.SyscallConn()
	if err != nil {
		return 0
	}
	_ = conn.Write(func(fd uintptr) (done bool) {
		for sent < length {
			n, err := unix.Splice(int(file.Fd()), &offset, int(fd), nil, length-sent, unix.SPLICE_F_NONBLOCK)
			if n <= 0 {
				return !errors.Is(err, syscall.EAGAIN)
			}
			sent += int(n)
		}
		return true
	})
	return sent
}

func bytesWaiting(fd int) int {
	n, _ := unix.IoctlGetUint32(fd, unix.TIOCINQ)
	return int(n)
}

// killMarked kills the processes that have mark in their environment.
func killMarked(mark string) {
	killed := map[int]bool{}
	// A victim may fork before it dies, so look until there is nothing new.
	for again := true; again; {
		again = false
		environments, _ := filepath.Glob("/proc/[0-9]*/environ")
		for _, name := range environments {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(name)))
			if env, _ := os.ReadFile(name); !killed[pid] && bytes.Contains(env, []byte(mark+"\x00")) {
				_ = syscall.Kill(pid, syscall.SIGKILL)
				killed[pid], again = true, true
			}
		}
	}
}
