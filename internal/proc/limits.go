package proc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Limits are in force before a command's first instruction. The zero value changes nothing.
type Limits struct {
	AddressSpace uint64 // in bytes
	// Niceness and OOMScore are left as they are if nil, or if lowering them is not permitted.
	Niceness, OOMScore *int
	// SpareCPUs is how many of the first CPUs the command is kept off.
	SpareCPUs int
}

// Yield gives this process, which leads its group, the niceness and the OOM score.
// What is not permitted is left as it is.
func (l Limits) Yield() {
	if l.Niceness != nil {
		// Each thread has its own, and one may be born during the first call.
		_, _ = syscall.Setpriority(syscall.PRIO_PGRP, 0, *l.Niceness), syscall.Setpriority(syscall.PRIO_PGRP, 0, *l.Niceness)
	}
	if l.OOMScore != nil {
		_ = setOOMScore(*l.OOMScore)
	}
}

// limiterName is the argv[0] under which this program limits itself and then
// becomes a command. Go can run nothing between fork and exec.
const limiterName = "howdah-limiter"

// Any program that links this package can serve as its own limiter, tests too.
func init() {
	if len(os.Args) > 3 && os.Args[0] == limiterName {
		becomeLimited(os.Args[1], os.Args[2], os.Args[3:])
	}
}

const (
	limitsFormat = "%d,%d,%d,%d"
	unchanged    = -1
	// verdictFD is closed by a successful exec, and is otherwise sent an errno.
	verdictFD = 3
)

func (l Limits) encode() string {
	orUnchanged := func(value *int) int {
		if value == nil {
			return unchanged
		}
		return *value
	}
	return fmt.Sprintf(limitsFormat, l.AddressSpace, orUnchanged(l.Niceness), orUnchanged(l.OOMScore), l.SpareCPUs)
}

// forkExec is syscall.ForkExec within the limits.
func (l Limits) forkExec(path string, args []string, attr syscall.ProcAttr) (pid int, err error) {
	if l == (Limits{}) {
		return spawn(path, args, &attr)
	}
	self, err := Executable()
	if err != nil {
		return 0, err
	}
	read, write, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer func() { _ = read.Close() }()
	attr.Files = append(attr.Files[:verdictFD:verdictFD], write.Fd())
	pid, err = spawn(self, append([]string{limiterName, l.encode(), path}, args...), &attr)
	if _ = write.Close(); err != nil {
		return 0, err
	}
	var verdict [4]byte
	if _, err := io.ReadFull(read, verdict[:]); err != nil {
		return pid, nil
	}
	reap(pid, nil)
	return 0, syscall.Errno(binary.NativeEndian.Uint32(verdict[:]))
}

// becomeLimited is the limiter's whole life. It must run on the main thread,
// since niceness and affinity belong to a thread.
func becomeLimited(limits, path string, args []string) {
	var addressSpace uint64
	var niceness, oomScore, spareCPUs int
	must := func(what string, err error) {
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			_, _ = fmt.Fprintf(os.Stderr, "howdah: cannot set the command's %s: %v\n", what, err)
			os.Exit(1)
		}
	}
	_, err := fmt.Sscanf(limits, limitsFormat, &addressSpace, &niceness, &oomScore, &spareCPUs)
	must("limits", err)
	if niceness != unchanged {
		must("niceness", syscall.Setpriority(syscall.PRIO_PROCESS, 0, niceness))
	}
	if oomScore != unchanged {
		must("OOM score", setOOMScore(oomScore))
	}
	if spareCPUs > 0 {
		must("CPUs", avoidFirstCPUs(spareCPUs))
	}
	syscall.CloseOnExec(verdictFD)
	var verdict [4]byte
	binary.NativeEndian.PutUint32(verdict[:], uint32(execWithin(addressSpace, path, args)))
	_, _ = syscall.Write(verdictFD, verdict[:])
	syscall.Exit(1)
}
