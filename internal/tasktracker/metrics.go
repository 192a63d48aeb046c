package tasktracker

import (
	"context"
	"errors"
	"fmt"

	"github.com/howdah-mr/howdah/internal/metrics"
)

// checkHealth says why the machine takes no work.
func (tt *TaskTracker) checkHealth(ctx context.Context) error {
	health, err := ask(ctx, tt, tt.health)
	switch {
	case err != nil:
		return err
	case health.Problem != "":
		return errors.New(health.Problem)
	case !tt.connected.Load():
		return fmt.Errorf("no connection to the JobTracker at %s", tt.JobTracker)
	}
	return nil
}

func (tt *TaskTracker) measure(ctx context.Context) (*metrics.Page, error) {
	return ask(ctx, tt, func() *metrics.Page {
		var slots, running, queued [2]int64
		var resident, processes int64
		for kind := range slots {
			slots[kind], running[kind], queued[kind] = int64(tt.hello.Slots[kind]), int64(len(tt.running[kind])), int64(len(tt.queued[kind]))
			for _, a := range tt.running[kind] {
				resident += a.resident
			}
		}
		for _, j := range tt.jobs {
			processes += int64(len(j.processes))
		}
		p := &metrics.Page{}
		p.Gauge("howdah_tasktracker_connected", "Whether the JobTracker is in reach.")(metrics.Bit(tt.connected.Load()))
		p.Gauge("howdah_tasktracker_healthy", "Whether the health script, disks and memory allow more work.")(metrics.Bit(tt.health().Problem == ""))
		p.Gauge("howdah_tasktracker_slots", "Slots for tasks.").ByKind(slots)
		p.Gauge("howdah_tasktracker_attempts_running", "Attempts that are running.").ByKind(running)
		p.Gauge("howdah_tasktracker_attempts_queued", "Attempts that wait for a slot.").ByKind(queued)
		p.Gauge("howdah_tasktracker_attempts_resident_bytes", "Memory that running attempts hold, as last measured.")(resident)
		p.Gauge("howdah_tasktracker_job_processes", "Processes that run jobs' tasks or keep their maps' output.")(processes)
		p.Gauge("howdah_tasktracker_local_directories", "Local directories that can be used.")(int64(len(tt.status.LocalDirs)))
		return p
	})
}
