package local

import (
	"time"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/worker"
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

// note reports whether an attempt's end changes the slots. One that failed or had no
// record says nothing of what a command needs, since it may load its tables on the first.
func (p *pace) note(result *worker.Result) bool {
	before, kind := p.slots(), result.Attempt.Task.Kind
	inputs := [2]counter.Builtin{counter.MapInputRecords, counter.ReduceInputRecords}[kind]
	switch {
	case result.Took > briefAttempt:
		p.streak[kind] = 0
	case result.Err == nil && result.Counters.Get(inputs) > 0:
		p.streak[kind]++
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
