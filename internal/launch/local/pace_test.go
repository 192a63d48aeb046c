package local

import (
	"errors"
	"testing"
	"time"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/worker"
)

func mapThatTook(took time.Duration, records int64) *worker.Result {
	result := &worker.Result{Took: took}
	result.Counters = &counter.Set{}
	result.Counters.Add(counter.MapInputRecords, records)
	return result
}

func TestEmptyOrFailedAttemptsGetNoMoreSlots(t *testing.T) {
	p, failed := pace{usual: [2]int{2, 3}, most: [2]int{4, 6}}, mapThatTook(time.Millisecond, 1)
	failed.Err = errors.New("crash")
	for range 2 * briefStreak {
		if p.note(mapThatTook(time.Millisecond, 0)) || p.note(failed) {
			t.Fatalf("the slots became %v", p.slots())
		}
	}
}

func TestOnlyAStreakOfBriefAttemptsGetsMoreSlots(t *testing.T) {
	p := pace{usual: [2]int{2, 3}, most: [2]int{4, 6}}
	for i := range briefStreak - 1 {
		if p.note(mapThatTook(time.Millisecond, 1)) {
			t.Fatalf("the slots changed after %d attempts", i+1)
		}
	}
	if !p.note(mapThatTook(time.Millisecond, 1)) || p.slots() != [2]int{4, 3} {
		t.Fatalf("after a streak of brief maps, the slots are %v", p.slots())
	}
	if !p.note(mapThatTook(time.Second, 1)) || p.note(mapThatTook(time.Millisecond, 1)) || p.slots() != p.usual {
		t.Fatalf("after a long map and a brief one, the slots are %v", p.slots())
	}
}
