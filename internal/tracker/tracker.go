// Package tracker decides what runs where, what is retried and when a job is
// over.
//
// A Tracker is a pure state machine: events and the time go in, orders come
// out. It starts no goroutine, reads no clock, does no I/O and never depends
// on the order of a map, so the same events always give the same orders, and a
// race can be written down as a script (see testdata).
//
// It holds a few words per task and nothing per map-reducer pair. Submitting a
// job, MapsFinished and Commit each visit its tasks once; a job's start or end and
// a worker's loss look at each job; a Tick may look at every running attempt.
// Starting or ending an attempt costs the logarithm of the numbers of workers,
// pools and jobs, a look at each label expression in use, and one at each job
// that is first in line but cannot use the worker. The policies are in sched.
package tracker

import (
	"slices"
	"time"

	"github.com/howdah-mr/howdah/internal/tracker/sched"
)

// Tracker runs jobs on workers. It is not safe for concurrent use.
type Tracker struct {
	rules   Rules
	cluster cluster

	jobs        map[JobID]*job
	active      []*job // not yet ended, by priority and then by age
	submissions int

	strays     map[AttemptID]*attempt // adopted, but part of no job
	queuedMaps attemptList            // those that could be taken back
	takingBack int                    // maps taken back that have yet to end
	ephemeral  attemptList

	lastReporter *worker // of progress

	allocations                   *sched.Allocations
	limitsJobs, watchesStarvation bool    // as the allocations say
	pools                         []*pool // by name
	waitingRoom                   waitingRoom
	nextReview, nextPreemption    time.Time

	// These belong to the step in progress.
	steps     int // how often slots have been given out, from 1
	now       time.Time
	orders    []Order
	touched   []*job
	reopened  [2][]*account // by Kind, those with sidelined jobs
	aside     []*phase
	yielded   *attempt // it was preempted, and has ended
	mustAdmit bool
}

// New returns a tracker with no workers, no jobs and the zero Rules.
func New() *Tracker { return NewWith(Rules{}) }

// NewWith returns a tracker with no workers and no jobs.
func NewWith(rules Rules) *Tracker {
	return &Tracker{
		rules: rules, steps: 1, cluster: newCluster(), allocations: sched.NoAllocations(),
		jobs: map[JobID]*job{}, strays: map[AttemptID]*attempt{},
	}
}

// Step applies an event that happened at now, and returns what is to be done
// about it, in order. The result is the caller's to keep. Time must not go back.
func (t *Tracker) Step(now time.Time, e Event) []Order {
	t.now, t.orders = now, nil
	switch e := e.(type) {
	case WorkerJoined:
		if t.rules.Fair && t.rules.Preempt {
			e.Prefetch = 0
		}
		t.cluster.join(e)
	case WorkerLabeled:
		t.cluster.relabel(e)
	case JobLabeled:
		t.relabelJob(e)
	case AllocationsChanged:
		t.changeAllocations(e)
	case DelaysChanged:
		t.rules.Delays = e.Delays
	case WorkerLost:
		t.loseWorker(e.Worker)
	case WorkerResized:
		t.cluster.resize(e)
	case WorkerPaused:
		t.cluster.pause(e)
	case HostBlacklisted:
		t.obeyBlacklisting(e)
	case RackLearned:
		t.cluster.moveToRack(e)
	case JobSubmitted:
		t.submit(e)
	case JobResumed:
		t.resume(e.Job)
	case PriorityChanged:
		t.changePriority(e)
	case AttemptProgressed:
		t.noteProgress(e)
		return nil // the commonest event by far frees no slot and queues no task
	case AttemptAdopted:
		t.adopt(e)
	case AttemptKillRequested:
		t.killOnRequest(e)
	case FetchFailed:
		t.noteFetchFailure(e)
	case AttemptEnded:
		t.settle(e)
	case KillRequested:
		t.killJob(e)
	case CommitEnded:
		t.finishCommit(e)
	case Tick:
		t.cluster.expireRecords(now)
		t.killSilentAttempts()
		t.killOverstayers()
		t.loosen()
	}
	_, isTick := e.(Tick)
	reviews := isTick && !now.Before(t.nextReview)
	t.fillSlots()
	t.takeBackQueuedMaps(reviews)
	if reviews {
		t.review()
	}
	return t.orders
}

// review does what takes a look at every pool or attempt, and so does it less often on a large cluster.
func (t *Tracker) review() {
	const pausePerWorker = time.Millisecond
	t.nextReview = t.now.Add(min(time.Second, time.Duration(len(t.cluster.workers)-1)*pausePerWorker))
	t.speculate()
	t.watchStarvation()
	if len(t.cluster.opened) > 0 { // preemption has moved a reservation
		t.fillSlots()
	}
}

func (t *Tracker) emit(o Order) { t.orders = append(t.orders, o) }

func remove[T comparable](list []T, item T) []T {
	at := slices.Index(list, item)
	return slices.Delete(list, at, at+1)
}
