// Package sim drives a real tracker in seeded virtual time, and checks its promises after every event.
package sim

import (
	"container/heap"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// Scenario says what to simulate.
type Scenario struct {
	Seed    uint64
	Workers int
	// Placements is how many are watched once the cluster has warmed up. Jobs then stop arriving, and all must end.
	Placements int
	// MeanLife is that of a worker.
	MeanLife time.Duration
	// SweepEvery is as in Auditor.
	SweepEvery int
	// Maps, if positive, makes the whole workload one job.
	Maps, Reduces int
	// Observe, if not nil, is told of each event up to the end of the watch.
	Observe func(now time.Time, e tracker.Event, watched bool)
}

// Tally is what happened in a simulation.
type Tally struct {
	// These are of the watch. Running and Jobs are means.
	Placements, Running, Jobs int

	// These are of the whole run.
	Events, JobsEnded, JobsFailed, WorkersLost  int
	Launched, Preempted, Speculative, Ephemeral int
}

// The pace of a simulated cluster. The JobTracker ticks as often.
const (
	tickInterval, heartbeat = 100 * time.Millisecond, 10 * time.Second
	usualTask, smallTask    = 30 * time.Second, 3 * time.Second
	usualLag, longestLag    = 5 * time.Millisecond, 2 * time.Second
	expiry, repair          = 20 * time.Second, time.Minute
	// longestDrain is far more than the last jobs need to end.
	longestDrain = 12 * time.Hour
)

type cluster struct {
	Scenario
	Tally
	random  *rand.Rand
	auditor *Auditor
	agenda  agenda

	machines []*machine // by place; one that is repaired takes its old one
	workers  []*machine // by WorkerID
	jobs     map[tracker.JobID]*job
	jobCount int
	attempts map[tracker.AttemptID]*attempt
	counters counter.Set // of every attempt

	warmUp              int // placements
	runningSum, jobsSum int
	closedAt            time.Time // zero while jobs arrive
}

type machine struct {
	tracker.WorkerJoined
	lag      time.Duration // of its messages, each way
	slowness float64
	dead     bool
	attempts []*attempt
}

type job struct {
	client  int // or -1
	small   bool
	mapsDue int        // those with no output yet
	blocked []*attempt // reduces that wait for them
}

type attempt struct {
	id          tracker.AttemptID
	machine     *machine
	job         *job
	began       time.Time
	takes       time.Duration
	hangs, over bool
}

var errCrash = errors.New("crash")

// Run simulates a scenario until every job has ended. The error is a promise that the tracker broke.
func (s Scenario) Run() (tally Tally, err error) {
	type broken struct{ error }
	defer func() {
		if cause := recover(); cause != nil {
			promise, is := cause.(broken)
			if !is {
				panic(cause)
			}
			err = promise.error
		}
	}()
	auditor := NewAuditor(Rules(), func(err error) { panic(broken{err}) })
	auditor.SweepEvery = max(1, s.SweepEvery)
	c := &cluster{
		Scenario: s, random: rand.New(rand.NewPCG(s.Seed, 0)), auditor: auditor, machines: make([]*machine, s.Workers),
		jobs: map[tracker.JobID]*job{}, attempts: map[tracker.AttemptID]*attempt{}, warmUp: 3 * s.Workers * slots[tracker.Map],
	}
	c.counters.Add(counter.BytesRead, 1)
	c.deliver(tracker.AllocationsChanged{Allocations: c.allocations()})
	for place := range c.machines {
		c.start(place)
	}
	if s.Maps > 0 {
		c.submit(c.newJob(s.Maps, s.Reduces), -1)
	} else {
		for client := range c.clients() {
			c.after(c.upTo(usualTask), func() { c.submit(c.usualJob(client), client) })
		}
		c.every(urgentPause, func() { c.submit(c.urgentJob(), -1) })
	}
	c.every(tickInterval, func() { c.deliver(tracker.Tick{}) })
	for len(c.jobs) > 0 || c.closedAt.IsZero() && s.Maps == 0 {
		next := heap.Pop(&c.agenda).(appointment)
		c.auditor.Now = time.Time{}.Add(next.at)
		if (s.Maps > 0 || !c.closedAt.IsZero()) && c.auditor.Now.Sub(c.closedAt) > longestDrain {
			return c.Tally, fmt.Errorf("broken promise: every job ends: %+v", c.auditor.Tracker.Scheduling().Jobs[0])
		}
		next.do()
	}
	c.Running, c.Jobs = c.runningSum/max(1, c.Tally.Placements), c.jobsSum/max(1, c.Tally.Placements)
	return c.Tally, nil
}

func (c *cluster) oneIn(n int) bool { return c.random.IntN(n) == 0 }

func (c *cluster) upTo(longest time.Duration) time.Duration {
	return time.Duration(c.random.Int64N(int64(longest)))
}

func (c *cluster) after(wait time.Duration, do func()) {
	heap.Push(&c.agenda, appointment{c.auditor.Now.Sub(time.Time{}) + wait, do})
}

func (c *cluster) every(interval time.Duration, do func()) {
	var again func()
	again = func() {
		do()
		c.after(interval, again)
	}
	c.after(interval, again)
}

// start joins a new worker, and arranges its death.
func (c *cluster) start(place int) {
	m := &machine{WorkerJoined: c.describeWorker(place), lag: c.upTo(usualLag), slowness: 1}
	if c.oneIn(20) {
		m.lag, m.slowness = c.upTo(longestLag), 1+4*c.random.Float64()
	}
	m.Worker = tracker.WorkerID(len(c.workers))
	c.machines[place], c.workers = m, append(c.workers, m)
	c.deliver(m.WorkerJoined)
	c.after(c.upTo(heartbeat), func() { c.beat(m) })
	c.after(time.Duration(c.random.ExpFloat64()*float64(c.MeanLife)), func() {
		m.dead = true // but it is given tasks until it is missed
		c.after(expiry, func() {
			c.WorkersLost++
			c.deliver(tracker.WorkerLost{Worker: m.Worker})
		})
		c.after(repair, func() { c.start(place) })
	})
}

func (c *cluster) beat(m *machine) {
	if m.dead {
		return
	}
	for _, a := range m.attempts {
		report := tracker.AttemptProgressed{Attempt: a.id, Active: !a.hangs}
		if !a.hangs && !a.began.IsZero() {
			report.Fraction = float64(c.auditor.Now.Sub(a.began)) / float64(a.takes)
		}
		c.deliver(report)
	}
	c.after(heartbeat, func() { c.beat(m) })
}

func (c *cluster) submit(spec tracker.JobSpec, client int) {
	if c.closedAt.IsZero() {
		c.jobs[spec.ID] = &job{client: client, mapsDue: len(spec.MapSizes), small: len(spec.MapSizes) <= Rules().SmallJobs.Maps}
		c.deliver(tracker.JobSubmitted{Spec: spec})
	}
}

func (c *cluster) deliver(e tracker.Event) {
	watched := c.Launched >= c.warmUp && c.closedAt.IsZero()
	if c.Events++; c.Observe != nil && c.closedAt.IsZero() {
		c.Observe(c.auditor.Now, e, watched)
	}
	for _, order := range c.auditor.Step(e) {
		c.obey(order)
		if _, is := order.(tracker.Launch); is && watched {
			c.Tally.Placements++
			c.runningSum, c.jobsSum = c.runningSum+len(c.attempts), c.jobsSum+len(c.jobs)
		}
	}
	if watched && c.Maps == 0 && c.Tally.Placements >= c.Scenario.Placements {
		c.closedAt = c.auditor.Now
	}
}

func (c *cluster) obey(order tracker.Order) {
	switch o := order.(type) {
	case tracker.Launch:
		c.launch(o)
	case tracker.Kill:
		c.endAfter(c.attempts[o.Attempt], 0, errCrash)
	case tracker.Preempted:
		c.Preempted++
	case tracker.AttemptSettled:
		c.settle(o)
	case tracker.OutputLost:
		c.jobs[o.Attempt.Task.Job].mapsDue++
	case tracker.Commit:
		c.after(c.upTo(time.Second), func() { c.deliver(tracker.CommitEnded{Job: o.Job}) })
	case tracker.JobEnded:
		if c.JobsEnded++; o.State != tracker.Succeeded {
			c.JobsFailed++
		}
		if client := c.jobs[o.Job].client; client >= 0 {
			c.after(0, func() { c.submit(c.usualJob(client), client) })
		}
		delete(c.jobs, o.Job)
	}
}

func (c *cluster) launch(o tracker.Launch) {
	a := &attempt{id: o.Attempt, machine: c.workers[o.Worker], job: c.jobs[o.Attempt.Task.Job], takes: usualTask, hangs: c.oneIn(5000)}
	if a.job.small {
		a.takes = smallTask
	}
	a.takes = time.Duration(float64(a.takes) * (0.5 + c.random.Float64()) * a.machine.slowness)
	c.attempts[a.id], a.machine.attempts = a, append(a.machine.attempts, a)
	c.Launched++
	if o.Speculative {
		c.Speculative++
	}
	if o.Ephemeral {
		c.Ephemeral++
	}
	if a.id.Task.Kind == tracker.Reduce && a.job.mapsDue > 0 {
		a.job.blocked = append(a.job.blocked, a)
	} else {
		c.begin(a)
	}
}

func (c *cluster) begin(a *attempt) {
	switch a.began = c.auditor.Now; {
	case a.hangs:
	case c.oneIn(200):
		c.endAfter(a, c.upTo(a.takes), errCrash)
	default:
		c.endAfter(a, a.takes, nil)
	}
}

// endAfter adds the lag of the order and of the report. An attempt ends in the first way that comes.
func (c *cluster) endAfter(a *attempt, wait time.Duration, err error) {
	c.after(wait+2*a.machine.lag, func() {
		if !a.over && !a.machine.dead {
			c.deliver(tracker.AttemptEnded{Attempt: a.id, Err: err, Counters: &c.counters, OutputBytes: blockBytes / 10})
		}
	})
}

func (c *cluster) settle(o tracker.AttemptSettled) {
	a := c.attempts[o.Attempt]
	delete(c.attempts, a.id)
	a.over, a.machine.attempts = true, without(a.machine.attempts, a)
	if o.State != tracker.Succeeded || a.id.Task.Kind != tracker.Map {
		return
	}
	if a.job.mapsDue--; a.job.mapsDue == 0 {
		for _, reduce := range a.job.blocked {
			c.begin(reduce)
		}
		a.job.blocked = nil
	}
}

// agenda is a heap of what is yet to happen.
type agenda []appointment

type appointment struct {
	at time.Duration
	do func()
}

func (a agenda) Len() int           { return len(a) }
func (a agenda) Less(i, j int) bool { return a[i].at < a[j].at }
func (a agenda) Swap(i, j int)      { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(item any)     { *a = append(*a, item.(appointment)) }

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
