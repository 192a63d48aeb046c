package report

import (
	"strings"
	"testing"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/howdah-mr/howdah/internal/tracker"
)

// barsWhileReducing have seen the maps take 4 s, and one of two reduces 3 s.
func barsWhileReducing() *bars {
	b, clock := new(bars), newFakeClock()
	b.update(statusAfter(0, 0), clock.now())
	clock.advance(4 * time.Second)
	b.update(statusAfter(10, 0), clock.now())
	clock.advance(3 * time.Second)
	status := statusAfter(10, 1)
	status.Phases[tracker.Reduce].Status = "counting 日本語 and other words"
	b.update(status, clock.now())
	return b
}

// needNarrowBlocks undoes an East Asian locale, in which blocks are two columns wide.
func needNarrowBlocks(t *testing.T) {
	locale := runewidth.DefaultCondition
	runewidth.DefaultCondition = &runewidth.Condition{}
	t.Cleanup(func() { runewidth.DefaultCondition = locale })
}

func TestBarsShedColumnsAsTheScreenNarrows(t *testing.T) {
	needNarrowBlocks(t)
	var rows []string
	for _, width := range []int{79, 50, 30, 15} {
		rows = append(rows, barsWhileReducing().rows(width)...)
	}
	expect(t, strings.Join(rows, "\n"), `
map    ██████████████████████████████ 100%  10/10 tasks      in 4.0s    25 MB/s
reduce ███████████████░░░░░░░░░░░░░░░  50%    1/2 tasks      3s left   5.0 MB/s
       counting 日本語 and other words
map    ████████████ 100%  10/10 tasks      in 4.0s
reduce ██████░░░░░░  50%    1/2 tasks      3s left
       counting 日本語 and other words
map    ██████████████████ 100%
reduce █████████░░░░░░░░░  50%
       counting 日本語 and ot…
map    100%
reduce  50%
       countin…`)
}

func TestBarsNeverWrap(t *testing.T) {
	needNarrowBlocks(t)
	for width := 1; width < 150; width++ {
		for _, row := range barsWhileReducing().rows(width) {
			if runewidth.StringWidth(row) > width {
				t.Fatalf("%q is wider than %d", row, width)
			}
		}
	}
}

func TestTimeLeft(t *testing.T) {
	for seconds, want := range map[float64]string{
		0: "", 0.2: "1s left", 59: "59s left", 59.5: "1m00s left", 3700: "1h01m left", 1e30: "days left",
	} {
		expect(t, timeLeft(seconds), want)
	}
}
