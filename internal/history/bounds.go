package history

import (
	"slices"
	"sort"
	"strings"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// These keep a record small, whatever the size of its job.
const (
	mostFailed, mostRivals, mostSlow = 100, 100, 50
	mostSampled, mostRunning         = 1000, 1000
	mostPartitions, mostWarnings     = 1000, 50

	// Later errors are cut to their first line.
	fullErrors = 10

	longestLine, longestText, longestFailure = 300, 4 << 10, 64 << 10
)

// attempt is an Attempt whose text has yet to be made.
type attempt struct {
	id                tracker.AttemptID
	machine           string
	state             State
	started, finished int64
	speculative       bool
	failure           string
	serial            int          // how many ended before it
	counters          *counter.Set // shared by the lists that keep it
}

func (a attempt) duration() int64 { return a.finished - a.started }

// selection keeps the attempts that someone would look for, and an even sample of all.
type selection struct {
	count          int
	failed, rivals []attempt // the first; rivals are speculative or killed
	retries        []attempt // of those that failed
	slow           []attempt // slowest first
	sampled        []attempt
	halvings       int     // of the sample
	latest         attempt // that was kept
}

// add calls explain only if it keeps the attempt.
func (s *selection) add(a attempt, explain func() string) {
	a.serial = s.count
	s.count++
	var lists []*[]attempt
	switch {
	case a.state == Failed && len(s.failed) < mostFailed:
		lists = append(lists, &s.failed)
	case (a.state == Killed || a.speculative) && len(s.rivals) < mostRivals:
		lists = append(lists, &s.rivals)
	case a.id.Number > 0 && len(s.retries) < mostFailed && slices.ContainsFunc(s.failed, func(f attempt) bool { return f.id.Task == a.id.Task }):
		lists = append(lists, &s.retries)
	}
	rank := sort.Search(len(s.slow), func(i int) bool { return s.slow[i].duration() < a.duration() })
	if s.samples(a) {
		lists = append(lists, &s.sampled)
	}
	if lists == nil && rank >= mostSlow {
		return
	}
	if a.failure = shorten(explain(), longestText); a.state != Failed || len(s.failed) >= fullErrors {
		headline, _, _ := strings.Cut(a.failure, "\n")
		a.failure = strings.Clone(shorten(headline, longestLine))
	}
	if a.counters == nil {
		a.counters = &counter.Set{}
	}
	s.latest = a
	for _, list := range lists {
		*list = append(*list, a)
	}
	if rank < mostSlow {
		s.slow = slices.Insert(s.slow[:min(len(s.slow), mostSlow-1)], rank, a)
	}
	if len(s.sampled) > mostSampled {
		s.halvings++
		s.sampled = slices.DeleteFunc(s.sampled, func(a attempt) bool { return !s.samples(a) })
	}
}

func (s *selection) remove(id tracker.AttemptID) {
	for _, list := range []*[]attempt{&s.failed, &s.rivals, &s.retries, &s.slow, &s.sampled} {
		*list = slices.DeleteFunc(*list, func(a attempt) bool { return a.id == id })
	}
}

func (s *selection) samples(a attempt) bool { return a.serial%(1<<s.halvings) == 0 }

// kept returns the attempts in the order in which they ended.
func (s *selection) kept() []attempt {
	all := slices.Concat(s.failed, s.rivals, s.retries, s.slow, s.sampled)
	slices.SortFunc(all, func(a, b attempt) int { return a.serial - b.serial })
	return slices.Compact(all)
}

// shorten keeps both ends, since a traceback's point comes last.
func shorten(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest/2]+" [...] "+text[len(text)-longest/2:], "")
}
