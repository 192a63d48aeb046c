package worker

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/proc"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// vitals is what has been measured of a running attempt. It belongs to the Job's goroutine.
type vitals struct {
	began, lastActive time.Time
	resident          int64
	// silentCPU is the CPU time used by silentAt, which is early in the present silence or else zero.
	silentCPU time.Duration
	silentAt  time.Time
}

// monitor measures the attempts that are due. A job of short ones never reads /proc.
func (j *Job) monitor(now time.Time) {
	census, due := sync.OnceValue(proc.TakeCensus), now.Sub(j.lastMeasured) >= j.measureInterval
	if due {
		j.lastMeasured = now
		j.places.oom.refresh()
	}
	for id, a := range j.running {
		if !a.family.Running() {
			a.resident = 0
			continue
		}
		limit := j.plan.Rules[id.Task.Kind].Resident
		wanted := limit.Bytes > 0 || j.options.UnderDaemon || (j.countsResources || a.profiled) && now.Sub(a.began) >= j.measureInterval/3
		fallenSilent := j.timeout > 0 && a.silentAt.IsZero() && now.Sub(a.lastActive) >= j.timeout/4
		if !fallenSilent && (!due || !wanted) {
			continue
		}
		tree := a.family.Measure(census())
		if a.resident = tree.Resident; fallenSilent {
			a.silentCPU, a.silentAt = tree.CPU, now
		}
		if due && exceeds(tree, limit) {
			a.cancel(&memoryError{resident: tree.Resident, processes: len(tree.Members), limit: limit})
			tree.Kill() // it would go on growing through a period of grace
		}
	}
}

// exceeds is Hadoop's rule, which forgives a brief fork.
func exceeds(tree proc.Tree, limit plan.Limit) bool {
	return limit.Bytes > 0 && (tree.Settled > limit.Bytes || tree.Resident > 2*limit.Bytes)
}

// Resident returns the bytes of memory that each running attempt's commands held when last measured.
func (j *Job) Resident() map[tracker.AttemptID]int64 {
	resident := make(map[tracker.AttemptID]int64, len(j.running))
	for id, a := range j.running {
		resident[id] = a.resident
	}
	return resident
}

func byteSize(n int64) string { return humanize.IBytes(uint64(n)) }

// memoryError says that an attempt was stopped for the memory it held.
type memoryError struct {
	resident  int64
	processes int
	limit     plan.Limit
}

func (e *memoryError) Error() string {
	holders := "it"
	if e.processes > 1 {
		holders = fmt.Sprintf("its %d processes", e.processes)
	}
	return fmt.Sprintf("%s held %s of memory, over the limit of %s", holders, byteSize(e.resident), byteSize(e.limit.Bytes))
}

// stallError is a timeout, with what the attempt's commands were doing.
type stallError struct {
	timeout error
	doing   activity
}

type activity int

const (
	unmeasured activity = iota
	computing
	waiting
	orphaned
)

func (e *stallError) Error() string {
	return e.timeout.Error() + [...]string{
		computing: "; it was using CPU, so it is slow or in an endless loop",
		waiting:   "; it was using next to no CPU, so it was waiting for something",
		orphaned:  "; the command had exited, but a child in the background kept its output open",
	}[e.doing]
}

func (e *stallError) Unwrap() error { return e.timeout }

// activity judges a silent attempt by a fresh tree.
func (v vitals) activity(tree proc.Tree, now time.Time) activity {
	const busyShare = 20 // a twentieth of a core, as on a crowded machine
	since, used := v.silentAt, tree.CPU-v.silentCPU
	runnable := slices.ContainsFunc(tree.Members, func(p proc.Stat) bool { return p.State == 'R' })
	switch {
	case tree.Orphaned:
		return orphaned
	case len(tree.Members) == 0:
		return unmeasured
	case runnable || !since.IsZero() && used*busyShare > now.Sub(since):
		return computing
	}
	return waiting
}
