package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/howdah-mr/howdah/internal/proc"
)

// A sample is the cost of one run of a command and the children it waited for.
type sample struct {
	wall, cpu time.Duration
	peakBytes int64 // resident in the largest single process
}

func measure(argv []string) (sample, error) {
	// A file, unlike a pipe, needs no work from this process while the clock runs.
	messages, err := os.Create(messagesPath)
	if err != nil {
		return sample{}, err
	}
	defer func() { _ = messages.Close() }()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr = messages, messages
	forgetOwnPeakMemory()

	start := time.Now()
	err = cmd.Run()
	wall := time.Since(start)
	if err != nil {
		said, _ := os.ReadFile(messagesPath)
		return sample{}, commandError(argv, err, said)
	}
	return sampleOf(cmd.ProcessState, wall), nil
}

func sampleOf(state *os.ProcessState, wall time.Duration) sample {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return sample{wall: wall, cpu: state.UserTime() + state.SystemTime(), peakBytes: peak}
}

// forgetOwnPeakMemory is needed on Linux, where a child's peak starts from its parent's.
// What remains is the few megabytes this process still holds.
func forgetOwnPeakMemory() {
	const resetPeak = "5"
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0)
}

func outputOf(argv ...string) (string, error) {
	output, err := exec.Command(argv[0], argv[1:]...).CombinedOutput()
	if err != nil {
		return "", commandError(argv, err, output)
	}
	return string(output), nil
}

func firstLineOf(argv ...string) (string, error) {
	output, err := outputOf(argv...)
	line, _, _ := strings.Cut(output, "\n")
	return line, err
}

func commandError(argv []string, err error, output []byte) error {
	const tailBytes = 2000
	return fmt.Errorf("%s: %w\n%s", commandLine(argv), err, output[max(0, len(output)-tailBytes):])
}

func shell(script string) []string { return []string{"bash", "-o", "pipefail", "-c", script} }

func commandLine(argv []string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = shellQuote(word)
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w./=,:-]+$`)

func shellQuote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return proc.Quote(word)
}
