package local

import (
	"testing"
	"time"

	"github.com/howdah-mr/howdah/internal/tracker"
)

func TestOnlyAStreakOfBriefAttemptsGetsMoreSlots(t *testing.T) {
	p := pace{usual: [2]int{2, 3}, most: [2]int{4, 6}}
	for i := range briefStreak - 1 {
		if p.note(tracker.Map, time.Millisecond) {
			t.Fatalf("the slots changed after %d attempts", i+1)
		}
	}
	if !p.note(tracker.Map, time.Millisecond) || p.slots() != [2]int{4, 3} {
		t.Fatalf("after a streak of brief maps, the slots are %v", p.slots())
	}
	if !p.note(tracker.Map, time.Second) || p.note(tracker.Map, time.Millisecond) || p.slots() != p.usual {
		t.Fatalf("after a long map and a brief one, the slots are %v", p.slots())
	}
}
