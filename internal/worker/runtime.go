package worker

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

var (
	tuned sync.Once
	// ballast is never touched. Records live outside the heap, which stays so small that
	// without this it would be collected every few tasks.
	ballast atomic.Pointer[[ballastSize]byte]
)

const ballastSize = 16 << 20

// TuneRuntime suits Go's runtime to a process that runs jobs.
func TuneRuntime() {
	tuned.Do(func() {
		// A thread that starts a process or waits for the disk keeps its place among
		// the GOMAXPROCS for a while, so without spare places a core would idle.
		runtime.GOMAXPROCS(2 * runtime.GOMAXPROCS(0))
		addBallast()
	})
}

// addBallast waits for the first collection, since it would start one that a short job
// does without. Until then a higher percentage raises the least heap by as much.
func addBallast() {
	const usual, leastHeap = 100, 4 << 20
	const raised = usual * ballastSize / leastHeap
	replaceGCPercent(usual, raised)
	runtime.AddCleanup(new(*byte), func(struct{}) {
		ballast.Store(new([ballastSize]byte))
		replaceGCPercent(raised, usual)
	}, struct{}{})
}

// replaceGCPercent keeps any other percentage, which is the user's choice.
func replaceGCPercent(from, to int) {
	if was := debug.SetGCPercent(to); was != from {
		debug.SetGCPercent(was)
	}
}
