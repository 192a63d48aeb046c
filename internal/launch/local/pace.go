package local

import (
	"time"

	"github.com/howdah-mr/howdah/internal/tracker"
)

const (
	// A command that ends this soon has had no time to take much memory.
	briefAttempt = 25 * time.Millisecond
	briefStreak  = 8
)

// pace chooses the worker's slots: the most while attempts are brief, and otherwise the usual.
type pace struct {
	usual, most [2]int // by Kind
	streak      [2]int // of brief attempts
}

// note takes the time that an attempt ran for, and reports whether the slots have changed.
func (p *pace) note(kind tracker.Kind, took time.Duration) bool {
	before := p.slots()
	if p.streak[kind]++; took > briefAttempt {
		p.streak[kind] = 0
	}
	return p.slots() != before
}

func (p *pace) slots() [2]int {
	slots := p.usual
	for kind, streak := range p.streak {
		if streak >= briefStreak {
			slots[kind] = p.most[kind]
		}
	}
	return slots
}
