//go:build !linux

package proc

import (
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func Executable() (string, error) { return os.Executable() }

func (*Guard) ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func openPipe(ends []int) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	err := syscall.Pipe(ends)
	if err == nil {
		syscall.CloseOnExec(ends[0])
		syscall.CloseOnExec(ends[1])
	}
	return err
}

func resizePipe(int, int) bool { return false }

func bytesWaiting(fd int) int {
	const fionread = 0x4004667f
	n, _ := unix.IoctlGetInt(fd, fionread)
	return n
}

// DescriptorPath names a file that this process has open.
func DescriptorPath(fd int) string { return "/dev/fd/" + strconv.Itoa(fd) }

// ProgramPath names a program that is open.
func ProgramPath(_ int, program *os.File) string { return program.Name() }
