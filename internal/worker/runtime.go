package worker

import (
	"runtime"
	"runtime/debug"
	"sync"
)

// ballast is never touched. Records live outside the heap, which stays so small that
// without this it would be collected every few tasks.
var ballast []byte

// TuneRuntime suits Go's runtime to a process that runs jobs.
func TuneRuntime() { tuned.Do(tuneRuntime) }

var tuned sync.Once

func tuneRuntime() {
	// A thread that starts a process or waits for the disk keeps its place among
	// the GOMAXPROCS for a while, so without spare places a core would idle.
	runtime.GOMAXPROCS(2 * runtime.GOMAXPROCS(0))
	// Making the ballast starts a collection, which a short job does without: until
	// the first one, a higher percentage raises the least heap by as much.
	const size, leastHeap = 16 << 20, 4 << 20
	usual := debug.SetGCPercent(100 * size / leastHeap)
	runtime.AddCleanup(new(*byte), func(usual int) {
		ballast = make([]byte, size)
		debug.SetGCPercent(usual)
	}, usual)
}
