package report

import (
	"slices"
	"strings"

	"github.com/howdah-mr/howdah/internal/tracker"
)

// maxFailuresShown keeps the log from growing with the number of tasks.
const maxFailuresShown = 5

// failureFilter chooses which failed attempts are worth showing.
type failureFilter struct {
	shown  []shownFailure
	hidden int
}

type shownFailure struct {
	attempt tracker.AttemptID
	detail  string
}

// admit reports whether to show an attempt. If so, sameAs is the earlier
// attempt, if any, whose detail was the same and need not be repeated.
func (f *failureFilter) admit(a tracker.AttemptID, state tracker.State, detail string) (show bool, sameAs *tracker.AttemptID) {
	if state != tracker.Failed {
		return true, nil // these come only when the user asks for them
	}
	if len(f.shown) == maxFailuresShown {
		f.hidden++
		return false, nil
	}
	// The paths in a traceback name the attempt, and so differ between retries.
	detail = strings.ReplaceAll(detail, a.String(), "")
	earlier := slices.IndexFunc(f.shown, func(s shownFailure) bool { return s.detail == detail })
	f.shown = append(f.shown, shownFailure{a, detail})
	if earlier < 0 {
		return true, nil
	}
	return true, &f.shown[earlier].attempt
}

// hiddenNote is empty if every failure was shown.
func (f *failureFilter) hiddenNote() string {
	if f.hidden == 0 {
		return ""
	}
	return quantity(f.hidden, "more failed attempt") + " not shown"
}
