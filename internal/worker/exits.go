package worker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/program/streaming"
)

// reading is what the end of a command means, and what to try. Either may be empty.
type reading struct{ meaning, advice string }

const nativeCodeAdvice = "look for a bug in compiled code or a native library, or for recursion too deep for the stack"

var signalReadings = map[syscall.Signal]reading{
	syscall.SIGSEGV: {"it crashed by using memory that is not its own", nativeCodeAdvice},
	syscall.SIGBUS:  {"it crashed by using memory that is not there", "look for a mapped file that shrank, or a full disk or /dev/shm"},
	syscall.SIGILL:  {"it used an instruction that this processor lacks", "rebuild the program or its libraries for this machine"},
	syscall.SIGFPE:  {"it divided by zero, or overflowed, in compiled code", ""},
	syscall.SIGABRT: {"it aborted itself, as on a failed assertion or an uncaught C++ exception", ""},
	syscall.SIGPIPE: {"it wrote to a pipe or socket that was no longer read", "under pipefail, a stage that stops early, such as head, does this to the one before it"},
	syscall.SIGXCPU: {"it used up its limit of CPU time", "raise ulimit -t, or use more and smaller tasks"},
	syscall.SIGXFSZ: {"it wrote a file larger than its limit", "raise ulimit -f"},
	syscall.SIGSYS:  {"it made a system call that is forbidden here, as by a container's rules", ""},
	syscall.SIGTERM: {"something other than Howdah told it to stop", ""},
}

const lessMemoryAdvice = "make the command hold less, or run fewer at once"

func (k killer) reading() reading {
	switch k {
	case oomKiller:
		return reading{"memory ran out, and the kernel's out-of-memory killer struck", fmt.Sprintf("%s with %s and %s, or lower %s",
			lessMemoryAdvice, conf.LocalMapSlots.Name(), conf.LocalReduceSlots.Name(), conf.Memory.Name())}
	case otherKiller:
		return reading{"neither Howdah nor the kernel's out-of-memory killer sent it", "look for a person or watchdog that kills processes, or a limit on CPU time (ulimit -t)"}
	default:
		return reading{"Howdah did not send it, and the usual sender is the kernel's out-of-memory killer", lessMemoryAdvice}
	}
}

// allocationFailures are what runtimes say when they are refused memory, in lower case.
var allocationFailures = []string{
	"memoryerror", "out of memory", "cannot allocate", "can't allocate", "unable to allocate", "failed to allocate", "memory allocation",
	"bad_alloc", "memory exhausted", "failed to map segment", "failed to reserve", "could not reserve",
}

func wasRefusedMemory(stderr []string) bool {
	text := strings.ToLower(strings.Join(stderr, "\n"))
	return slices.ContainsFunc(allocationFailures, func(sign string) bool { return strings.Contains(text, sign) })
}

func (e *AttemptError) readExit(exit streaming.ExitError, command *streaming.Error) (r reading) {
	status, signal := syscall.WaitStatus(exit).ExitStatus(), exit.Signal()
	switch r = signalReadings[signal]; {
	case signal == syscall.SIGKILL:
		r = e.killer.reading()
	case status == 126:
		r = reading{"to a shell, that means a program was found but could not be run", "give it execute permission with chmod +x, and check its #! line"}
	case status == 127:
		r = reading{"to a shell, that means a program or its interpreter was not found", "check its name, its #! line and PATH, and ship your own scripts with -files"}
	}
	if signal == 0 {
		r.advice = cmp.Or(command.Advice(), r.advice)
	}
	if limit := e.addressSpace; limit.Bytes > 0 {
		raise := fmt.Sprintf("raise %s, which counts address space that is reserved but never used", limit.Property)
		if wasRefusedMemory(command.Stderr) {
			r = reading{"it was refused memory, with its address space limited to " + byteSize(limit.Bytes), raise}
		} else if signal == syscall.SIGSEGV || signal == syscall.SIGABRT {
			r.advice = fmt.Sprintf("if %s is too little for it, %s", byteSize(limit.Bytes), raise)
		}
	}
	if signal != 0 && status > 0 {
		r.meaning = joinWords("to a shell, that means a program was killed by "+unix.SignalName(signal), ": ", r.meaning)
	}
	return r
}

// joinWords leaves out the separator if nothing follows it.
func joinWords(first, separator, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + separator + second
}
