package jobtracker

import (
	"testing"

	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

func TestALastJobThatIsCommittingKeepsItsProgress(t *testing.T) {
	done := protocol.Status{State: tracker.Succeeded, Phases: [2]tracker.Phase{{Fraction: 1}, {Fraction: 1}}}
	j := newJob(entry{Grant: &grant{Outcome: protocol.Outcome{Status: done}}})
	j.stage = committing
	jt := &JobTracker{ctx: t.Context(), work: make(chan func()), tracker: tracker.NewWith(tracker.Rules{}), jobs: map[tracker.JobID]*job{j.ID: j}}
	go func() { (<-jt.work)() }()
	if got := jt.LastJob(t.Context()).Status; got.State != tracker.Running || got.Phases != done.Phases {
		t.Errorf("got %+v", got)
	}
}
