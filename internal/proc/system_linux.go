package proc

import (
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// Executable names this program even if its file has been replaced.
func Executable() (string, error) { return "/proc/self/exe", nil }

// ownGroup also has the kernel kill the command should the guard die with us.
// That signal comes when the starting thread ends, so threads must last.
func (g *Guard) ownGroup() *syscall.SysProcAttr {
	if !g.lastingThreads {
		return &syscall.SysProcAttr{Setpgid: true}
	}
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func openPipe(ends []int) error { return syscall.Pipe2(ends, syscall.O_CLOEXEC) }

// resizePipe fails when an ordinary user has run out of pipe pages, which only costs speed.
func resizePipe(fd, size int) bool {
	_, err := unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, size)
	return err == nil
}

// Splice lends the pipe pages of the page cache, and so saves filling its own.
func (p *pipe) Splice(file *os.File, offset int64, length int) (sent int) {
	for n := 1; n > 0 && sent < length; sent += n {
		n, _ = p.transfer(unix.POLLOUT, func(fd int) (int, error) {
			n, err := unix.Splice(int(file.Fd()), &offset, fd, nil, length-sent, unix.SPLICE_F_NONBLOCK)
			return int(n), err
		})
	}
	return sent
}

func bytesWaiting(fd int) int {
	n, _ := unix.IoctlGetUint32(fd, unix.TIOCINQ)
	return int(n)
}

// DescriptorPath names a file that this process has open, whatever its directory allows.
func DescriptorPath(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

// ProgramPath names a program for a child that has it as the descriptor fd.
func ProgramPath(fd int, _ *os.File) string { return DescriptorPath(fd) }
