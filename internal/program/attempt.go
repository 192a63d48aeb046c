package program

import (
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/tasklog"
)

// Attempt is how programs reach the task attempt that runs them, and how the
// worker learns how it is going. It is safe for concurrent use.
type Attempt struct {
	ID    string
	Index int // of the task among the maps or the reduces
	Task  Task
	// Workplace prepares the attempt's directory the first time it is called.
	Workplace     func() (Workplace, error)
	CounterLimits counter.Limits
	// Stderr keeps what commands write there, and Syslog what Logger is given at LogLevel or above.
	Stderr, Syslog tasklog.Log
	LogLevel       slog.Level
	// Echo, if not nil, gets a copy of what commands write to stderr.
	Echo io.Writer
	// CountsCalls asks a program in this process to count what it is done with, by SetProcessed.
	CountsCalls bool

	active atomic.Bool

	mutex     sync.Mutex
	counters  counter.Set
	status    string
	logger    *slog.Logger
	warnings  []string
	log       []string
	probes    []*probe
	progress  func() float64
	processed func() int64
}

type probe struct {
	read func() int
	last int
}

// Advanced records a sign of life.
func (a *Attempt) Advanced() {
	if !a.active.Load() { // far cheaper than storing
		a.active.Store(true)
	}
}

// Watch takes any change in what read returns as a sign of life, until stop.
func (a *Attempt) Watch(read func() int) (stop func()) {
	p := &probe{read: read}
	a.locked(func() { a.probes = append(a.probes, p) })
	return func() {
		a.locked(func() { a.probes = slices.DeleteFunc(a.probes, func(other *probe) bool { return other == p }) })
	}
}

// Count lets update change the attempt's counters.
func (a *Attempt) Count(update func(*counter.Set)) { a.locked(func() { update(&a.counters) }) }

// SetStatus sets the line shown beside the attempt's progress.
func (a *Attempt) SetStatus(status string) { a.locked(func() { a.status = status }) }

// SetProgress says how to measure the share of the input that has been read.
func (a *Attempt) SetProgress(measure func() float64) { a.locked(func() { a.progress = measure }) }

// SetProcessed says how to count the records or groups that the program is done with.
func (a *Attempt) SetProcessed(count func() int64) { a.locked(func() { a.processed = count }) }

// Processed returns that count, if the program keeps one.
func (a *Attempt) Processed() (count int64, known bool) {
	a.locked(func() {
		if known = a.processed != nil; known {
			count = a.processed()
		}
	})
	return count, known
}

// Aside returns an attempt for a run that must leave no trace but signs of life.
// locate stands in for that of its Task.
func (a *Attempt) Aside(locate func(index int) record.Place) (aside *Attempt, done func()) {
	aside = &Attempt{ID: a.ID, Index: a.Index, Task: tracelessTask{locate}, Workplace: a.Workplace, CounterLimits: a.CounterLimits}
	beats := 0
	a.Advanced()
	return aside, a.Watch(func() int {
		if _, active, _ := aside.Poll(); active {
			beats++
		}
		return beats
	})
}

type tracelessTask struct{ locate func(int) record.Place }

func (t tracelessTask) Locate(index int) record.Place { return t.locate(index) }

func (tracelessTask) NamedOutput(string, record.Schema) (record.Sink, error) {
	return record.Discard, nil
}

// Warn has a message shown if the attempt succeeds. Of the messages that have one
// first line, a job shows only the first.
func (a *Attempt) Warn(message string) {
	a.locked(func() {
		if !slices.Contains(a.warnings, message) {
			a.warnings = append(a.warnings, message)
		}
	})
}

// Log keeps lines that a program wrote for people, in place of earlier ones.
func (a *Attempt) Log(lines []string) {
	if len(lines) > 0 {
		a.locked(func() { a.log = lines })
	}
}

// Logger returns the logger that writes to Syslog.
func (a *Attempt) Logger() (logger *slog.Logger) {
	a.locked(func() {
		if a.logger == nil {
			a.logger = slog.New(slog.NewTextHandler(a.Syslog, &slog.HandlerOptions{Level: a.LogLevel}))
		}
		logger = a.logger
	})
	return logger
}

// Poll says how the attempt stands, and whether it has shown life since the last Poll.
func (a *Attempt) Poll() (fraction float64, active bool, status string) {
	a.locked(func() {
		for _, p := range a.probes {
			if now := p.read(); now != p.last {
				p.last, active = now, true
			}
		}
		if a.progress != nil {
			fraction = a.progress()
		}
		status = a.status
	})
	return fraction, a.active.Swap(false) || active, status
}

// Outcome returns what the attempt gathered, once its programs have ended.
func (a *Attempt) Outcome() (counters *counter.Set, warnings, log []string) {
	return &a.counters, a.warnings, a.log
}

func (a *Attempt) locked(f func()) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	f()
}
