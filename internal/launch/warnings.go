package launch

import (
	"slices"
	"strings"

	"github.com/howdah-mr/howdah/internal/report"
)

// warningOnce shows each warning once in a chain.
type warningOnce struct {
	report.Reporter
	shown *warnings
}

func (w warningOnce) Warn(message string) {
	if w.shown.admit(message) {
		w.Reporter.Warn(message)
	}
}

type warnings []string

// admit adds a message that is new. Lines after the first are only evidence.
func (w *warnings) admit(message string) bool {
	headline, _, _ := strings.Cut(message, "\n")
	if slices.ContainsFunc(*w, func(shown string) bool { return strings.HasPrefix(shown+"\n", headline+"\n") }) {
		return false
	}
	*w = append(*w, message)
	return true
}
