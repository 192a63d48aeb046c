package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/howdah-mr/howdah/internal/tracker"
)

const (
	minBarWidth = 10
	maxBarWidth = 40

	// A rate measured over less than this is noise.
	minRateSpan = 300 * time.Millisecond
)

// bars lays out the live rows:
//
//	map    ███████████████████████ 100%  30/30 tasks      in 4.2s   210 MB/s
//	reduce ████████░░░░░░░░░░░░░░░  35%    1/4 tasks      6s left    85 MB/s
//	       the latest status
//
// It takes only the filler from mpb. The container redraws from goroutines of
// its own, and could not print a message at once or fall silent in the
// background.
type bars struct {
	status       tracker.JobStatus
	at           time.Time    // of status
	began, ended [2]time.Time // by Kind; zero until then
}

func (b *bars) update(status tracker.JobStatus, now time.Time) {
	b.status, b.at = status, now
	for kind, phase := range status.Phases {
		if b.began[kind].IsZero() {
			b.began[kind] = now
		}
		if !phase.Finished() {
			return // the reduces' clock starts when the maps are done
		}
		if b.ended[kind].IsZero() {
			b.ended[kind] = now
		}
	}
}

// rows returns lines of at most width columns.
func (b *bars) rows(width int) []string {
	var rows []string
	status := ""
	for kind, phase := range b.status.Phases {
		if phase.Tasks > 0 {
			rows = append(rows, b.row(tracker.Kind(kind), width))
		}
		if status == "" {
			status = phase.Status
		}
	}
	if status != "" {
		rows = append(rows, "       "+OneLine(status))
	}
	for i, row := range rows {
		rows[i] = runewidth.Truncate(strings.TrimRight(row, " "), width, "…")
	}
	return rows
}

// row gives up columns from the right, and then the bar, as width shrinks.
// Columns have fixed widths so that the rows line up and keep still.
func (b *bars) row(kind tracker.Kind, width int) string {
	phase := b.status.Phases[kind]
	mostTasks := max(b.status.Phases[tracker.Map].Tasks, b.status.Phases[tracker.Reduce].Tasks)
	tasksWidth := len(taskCount(mostTasks, mostTasks))
	timing, rate := b.pace(kind)

	label := fmt.Sprintf("%-7s", kind)
	figures := fmt.Sprintf("%3d%%", percent(phase))
	for _, column := range []string{
		fmt.Sprintf("  %*s", tasksWidth, taskCount(phase.Succeeded+phase.GivenUp, phase.Tasks)),
		fmt.Sprintf("  %11s", timing),
		fmt.Sprintf("  %9s", rate),
	} {
		if len(label)+minBarWidth+1+len(figures)+len(column) > width {
			break
		}
		figures += column
	}
	barWidth := min(width-len(label)-1-len(figures), maxBarWidth)
	if barWidth < minBarWidth {
		return label + figures
	}
	return label + bar(percent(phase), barWidth) + " " + figures
}

func taskCount(finished, all int) string { return fmt.Sprintf("%d/%d tasks", finished, all) }

// pace extrapolates from the average since the phase began, which is steadier
// than a recent rate when progress arrives in bursts.
func (b *bars) pace(kind tracker.Kind) (timing, rate string) {
	phase, began, ended := b.status.Phases[kind], b.began[kind], b.ended[kind]
	if began.IsZero() {
		return "waiting", ""
	}
	span := cmp.Or(ended, b.at).Sub(began)
	if span >= minRateSpan && phase.Fraction > 0 {
		perSecond := phase.Fraction / span.Seconds()
		timing = timeLeft((1 - phase.Fraction) / perSecond)
		rate = byteSize(int64(perSecond*float64(phase.Bytes))) + "/s"
	}
	if !ended.IsZero() {
		timing = "in " + duration(span)
	}
	return timing, rate
}

func timeLeft(seconds float64) string {
	switch seconds = math.Ceil(seconds); {
	case seconds == 0: // the programs have all their input, and may take any time over it
		return ""
	case seconds < 60:
		return fmt.Sprintf("%.0fs left", seconds)
	case seconds < 99*time.Hour.Seconds():
		return duration(time.Duration(seconds)*time.Second) + " left"
	default:
		return "days left"
	}
}

// duration keeps two or three significant figures.
func duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%dm%02ds", d/time.Minute, d%time.Minute/time.Second)
	default:
		return fmt.Sprintf("%dh%02dm", d/time.Hour, d%time.Hour/time.Minute)
	}
}

func bar(percent, width int) string {
	var out strings.Builder // which cannot fail
	style := mpb.BarStyle().Lbound("").Filler("█").Tip("█").Padding("░").Rbound("")
	_ = style.Build().Fill(&out, decor.Statistics{AvailableWidth: width, Total: 100, Current: int64(percent)})
	return out.String()
}
