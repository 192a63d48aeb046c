package report

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/creack/pty"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/tracker"
)

const header = "Running wordcount as job_17_0001\n  100 MB in 3 files, 10 maps, 2 reduces\n"

func TestMain(m *testing.M) {
	if os.Getenv("REPORT_TEST_CHILD") != "" {
		r, clock := newTestTerminal(os.Stderr)
		startBars(r, clock)
		r.Warn("careful")
		return
	}
	os.Exit(m.Run())
}

func newTestTerminal(f *os.File) (Reporter, *fakeClock) {
	r, clock := NewTerminal(f), newFakeClock()
	r.(*terminal).now = clock.now
	return r, clock
}

func startBars(r Reporter, clock *fakeClock) {
	r.Started(wordCount)
	for maps := range 5 {
		r.Progress(statusAfter(maps, 0))
		clock.advance(250 * time.Millisecond)
	}
}

// record returns all that use writes to a pseudo-terminal 80 columns wide.
func record(t *testing.T, use func(tty *os.File)) string {
	t.Helper()
	master, tty, err := pty.Open()
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	defer func() { _ = master.Close() }()
	if err := pty.Setsize(tty, &pty.Winsize{Rows: 24, Cols: 80}); err != nil {
		t.Fatal(err)
	}
	written := make(chan []byte, 1)
	go func() {
		bytes, _ := io.ReadAll(master) // Linux ends it with EIO
		written <- bytes
	}()
	use(tty)
	if err := tty.Close(); err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(<-written), "\r\n", "\n")
}

func recordReporter(t *testing.T, term string, use func(Reporter, *fakeClock)) string {
	t.Helper()
	t.Setenv("TERM", term)
	t.Setenv("NO_COLOR", "")
	needNarrowBlocks(t)
	return record(t, func(tty *os.File) { use(newTestTerminal(tty)) })
}

var colourCode = regexp.MustCompile(`\x1b\[[\d;]+m`)

// visible returns what a terminal is left showing.
func visible(written string) string {
	var lines []string
	for i, frame := range strings.Split(colourCode.ReplaceAllString(written, ""), "\r\x1b[") {
		if i > 0 {
			var up int
			_, _ = fmt.Sscanf(frame, "%d", &up)
			lines, frame = lines[:len(lines)-up], strings.TrimPrefix(frame, fmt.Sprint(up, "A\x1b[J"))
		}
		for line := range strings.Lines(frame) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "")
}

func TestTerminalPrintsMessagesAboveTheBars(t *testing.T) {
	written := recordReporter(t, "xterm", func(r Reporter, clock *fakeClock) {
		startBars(r, clock)
		r.Warn("two\nlines")
	})
	expect(t, visible(written), header+`warning: two
    lines
map    ████████████░░░░░░░░░░░░░░░░░░  40%   4/10 tasks      2s left    40 MB/s
reduce ░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░   0%    0/2 tasks      waiting
`)
}

func TestTerminalReplacesTheBarsWithASummary(t *testing.T) {
	written := recordReporter(t, "xterm", func(r Reporter, clock *fakeClock) {
		startBars(r, clock)
		r.AttemptSettled(mapAttempt(3, 0), tracker.Failed, "exit status 1\nValueError")
		status := finalStatus(tracker.Succeeded, userCounter("Words", "Long", 12), userCounter("Words", "Total", 12345))
		status.Phases[tracker.Map].GivenUp = 1
		status.Counters.Add(counter.FailedMaps, 1)
		status.Counters.Add(counter.SpilledRecords, 5000)
		status.Counters.Add(counter.MergePasses, 2)
		status.Counters.Add(counter.LongLinesSkipped, 1)
		r.Finished(status, 1500*time.Millisecond, "")
	})
	expect(t, visible(written), header+`warning: map 3 failed: exit status 1
warning: why map 3 failed:
    exit status 1
    ValueError
Finished in 1.5s
  Read      100 MB, 1,500,000 records
  Skipped   1 long line
  Spilled   5,000 records, 2 intermediate merges
  Wrote     2.0 kB, 120 records
  Failed    1 attempt, 1 map given up
  Counters  Words / Long: 12
            Words / Total: 12,345
  Output    file:///data/counts
`)
}

func TestTerminalEndsWithTheFailure(t *testing.T) {
	written := recordReporter(t, "xterm", func(r Reporter, clock *fakeClock) {
		startBars(r, clock)
		for number := range 2 {
			r.AttemptSettled(mapAttempt(3, number), tracker.Failed, "exit status 1\nValueError")
		}
		r.Finished(finalStatus(tracker.Failed), 90*time.Second, "map 3 failed\nValueError\n")
	})
	expect(t, visible(written), header+`warning: map 3 failed: exit status 1
warning: map 3 (retry 1) failed in the same way as map 3
Failed after 1m30s
error: map 3 failed
    ValueError
`)
}

func TestTerminalDrawsNoBarsForAQuickJob(t *testing.T) {
	written := recordReporter(t, "xterm", func(r Reporter, clock *fakeClock) {
		r.Started(wordCount)
		clock.advance(100 * time.Millisecond)
		r.Progress(statusAfter(5, 0))
	})
	expect(t, written, header)
}

func TestDumbTerminalGetsOnlyText(t *testing.T) {
	written := recordReporter(t, "dumb", func(r Reporter, clock *fakeClock) {
		startBars(r, clock)
		r.Warn("careful")
	})
	expect(t, written, header+"warning: careful\n")
}

func TestTerminalTakesNoCommandsFromText(t *testing.T) {
	written := recordReporter(t, "xterm", func(r Reporter, clock *fakeClock) {
		sayEverywhere(r, clock, "\x1b]0;title\a\xff\nnext")
	})
	if strings.Contains(written, "\x1b]") || strings.Contains(written, "\a") || !utf8.ValidString(written) {
		t.Errorf("got %q", written)
	}
}

func TestTerminalDrawsBarsOnlyInTheForeground(t *testing.T) {
	for script, wantBars := range map[string]bool{`"$0"`: true, `"$0" & wait`: false} {
		written := record(t, func(tty *os.File) {
			shell := exec.Command("sh", "-mc", script, os.Args[0])
			shell.Env = append(os.Environ(), "REPORT_TEST_CHILD=1", "TERM=xterm")
			shell.Stdin, shell.Stdout, shell.Stderr = tty, tty, tty
			shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
			if err := shell.Run(); err != nil {
				t.Error(err)
			}
		})
		if strings.Contains(written, "█") != wantBars || !strings.Contains(written, "careful") {
			t.Errorf("%s wrote %q", script, written)
		}
	}
}
