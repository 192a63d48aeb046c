package jobtracker

import (
	"context"
	"strings"

	"github.com/howdah-mr/howdah/internal/metrics"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// tally counts what has happened since the daemon started.
type tally struct {
	jobs         [tracker.Killed + 1]int64    // by State
	attempts     [2][tracker.Killed + 1]int64 // by Kind and State
	trackersLost int64
}

// checkHealth passes as long as the owning goroutine answers.
func (jt *JobTracker) checkHealth(ctx context.Context) error {
	_, err := ask(ctx, jt, func() (any, error) { return nil, nil })
	return err
}

// measure names no job and no user, since every credential may ask.
func (jt *JobTracker) measure(ctx context.Context) (*metrics.Page, error) {
	return ask(ctx, jt, func() (*metrics.Page, error) {
		p := &metrics.Page{}
		jt.measureFleet(p)
		jt.measureJobs(p)
		p.Counter("howdah_jobtracker_unauthenticated_requests_total", "Requests with no valid credential.")(jt.tokens.Refused())
		return p, nil
	})
}

func (jt *JobTracker) measureFleet(p *metrics.Page) {
	var slots, running [2]int64
	states := map[string]int64{}
	for _, t := range jt.trackers() {
		states[t.State()]++
		for kind := range slots {
			if running[kind] += int64(t.Running[kind]); !t.Paused && !t.Blacklisted {
				slots[kind] += int64(t.Slots[kind])
			}
		}
	}
	add := p.Gauge("howdah_jobtracker_trackers", "TaskTrackers that are connected.")
	for _, state := range []string{"active", "unhealthy", "blacklisted"} {
		add(states[state], "state", state)
	}
	p.Counter("howdah_jobtracker_trackers_lost_total", "TaskTrackers that have been lost or excluded.")(jt.tally.trackersLost)
	p.Gauge("howdah_jobtracker_slots", "Slots of the TaskTrackers that take work.").ByKind(slots)
	p.Gauge("howdah_jobtracker_attempts_running", "Attempts that TaskTrackers have been given.").ByKind(running)
}

func (jt *JobTracker) measureJobs(p *metrics.Page) {
	var unfinished [2]int64
	for _, j := range jt.active {
		for kind, phase := range jt.status(j).Phases {
			unfinished[kind] += int64(phase.Tasks - phase.Succeeded - phase.GivenUp)
		}
	}
	p.Gauge("howdah_jobtracker_tasks_unfinished", "Tasks that are waiting or running.").ByKind(unfinished)
	add := p.Gauge("howdah_jobtracker_jobs_unfinished", "Jobs that are waiting or running.")
	byQueue := jt.unfinishedByQueue()
	for _, q := range jt.queues.list() {
		add(int64(byQueue[q.name]), "queue", q.name)
	}
	ends := []tracker.State{tracker.Succeeded, tracker.Failed, tracker.Killed}
	add = p.Counter("howdah_jobtracker_jobs_ended_total", "Jobs that have ended.")
	for _, state := range ends {
		add(jt.tally.jobs[state], "state", strings.ToLower(state.String()))
	}
	add = p.Counter("howdah_jobtracker_attempts_ended_total", "Attempts that have ended.")
	for _, state := range ends {
		attempts := &jt.tally.attempts
		add.ByKind([2]int64{attempts[tracker.Map][state], attempts[tracker.Reduce][state]}, "state", strings.ToLower(state.String()))
	}
}
