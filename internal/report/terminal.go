package report

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/howdah-mr/howdah/internal/tracker"
)

// barsDelay spares a quick job a flash of bars.
const barsDelay = 200 * time.Millisecond

type terminal struct {
	screen *screen
	now    func() time.Time

	job       JobInfo
	startedAt time.Time
	bars      bars
	barsShown bool

	failures     failureFilter
	firstFailure string
}

// NewTerminal returns a Reporter that draws progress bars on f while the
// process is in the foreground, and ends with a short summary.
func NewTerminal(f *os.File) Reporter {
	return &terminal{screen: newScreen(f), now: time.Now}
}

// redraw prints lines, which are already safe and may be none, above the bars.
func (t *terminal) redraw(lines string) {
	var rows []string
	if t.barsShown {
		// Some terminals wrap as soon as the last column is filled.
		rows = t.bars.rows(max(t.screen.width()-1, 1))
	}
	t.screen.draw(lines, rows)
}

func (t *terminal) Info(msg string) { t.redraw(paragraph(msg) + "\n") }

func (t *terminal) Warn(msg string) {
	t.redraw(t.screen.paint(boldYellow, "warning:") + " " + paragraph(msg) + "\n")
}

func (t *terminal) Refused(msg string) { t.printError(msg) }

func (t *terminal) printError(msg string) {
	t.barsShown = false
	t.redraw(t.screen.paint(boldRed, "error:") + " " + paragraph(msg) + "\n")
}

func (t *terminal) Started(job JobInfo) {
	t.job, t.startedAt = job, t.now()
	t.bars.began[tracker.Map] = t.startedAt
	name := job.ID.String()
	if job.Name != "" {
		name = OneLine(job.Name) + " as " + name
	}
	input := "no input"
	if job.Files > 0 {
		input = byteSize(job.InputBytes) + " in " + quantity(job.Files, "file")
	}
	lines := fmt.Sprintf("Running %s\n  %s, %s, %s\n", name, input, quantity(job.Maps, "map"), quantity(job.Reduces, "reduce"))
	if job.URL != "" {
		lines += "  " + OneLine(job.URL) + "\n"
	}
	t.redraw(lines)
}

func (t *terminal) Progress(status tracker.JobStatus) {
	now := t.now()
	t.bars.update(status, now)
	if now.Sub(t.startedAt) >= barsDelay {
		t.barsShown = true
		t.redraw("")
	}
}

// AttemptSettled gives a failure one line. The rest can wait for Finished,
// where a failed job would otherwise repeat it.
func (t *terminal) AttemptSettled(a tracker.AttemptID, state tracker.State, detail string) {
	switch show, sameAs := t.failures.admit(a, state, detail); {
	case sameAs != nil:
		t.Warn(shortName(a) + " failed in the same way as " + shortName(*sameAs))
	case state != tracker.Failed:
		t.Info(strings.TrimSpace(shortName(a) + " " + strings.ToLower(state.String()) + "\n" + detail))
	case show:
		headline, rest, _ := strings.Cut(detail, "\n")
		t.Warn(shortName(a) + " failed: " + headline)
		if t.firstFailure == "" && rest != "" {
			t.firstFailure = "why " + shortName(a) + " failed:\n" + detail
		}
	}
}

// shortName stands in for an attempt's id, which would take half a line.
func shortName(a tracker.AttemptID) string {
	if a.Number == 0 {
		return fmt.Sprintf("%v %d", a.Task.Kind, a.Task.Index)
	}
	return fmt.Sprintf("%v %d (retry %d)", a.Task.Kind, a.Task.Index, a.Number)
}

func (t *terminal) Finished(status tracker.JobStatus, elapsed time.Duration, failure string) {
	t.barsShown = false
	if note := t.failures.hiddenNote(); note != "" {
		t.Warn(note)
	}
	switch status.State {
	case tracker.Succeeded:
		if t.firstFailure != "" {
			t.Warn(t.firstFailure)
		}
		t.redraw(t.screen.paint(boldGreen, "Finished") + " in " + duration(elapsed) + "\n" + summary(t.job, status))
	case tracker.Killed:
		t.redraw("Killed after " + duration(elapsed) + "\n")
	default:
		t.redraw("Failed after " + duration(elapsed) + "\n")
	}
	if failure != "" {
		t.printError(failure)
	}
}
