package jobtracker

import (
	"fmt"
	"slices"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// recovery is the wait for TaskTrackers that may have the work of resumed jobs.
type recovery struct {
	absent   map[string]bool
	deadline time.Time
	held     []*job
}

func (jt *JobTracker) recover() error {
	s := jt.Settings
	entries, trackers, err := jt.journal.read(func(id string, err error) {
		jt.Log.Error("cannot read a job's entry in the journal", "job", id, "cause", err.Error())
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.Submitted.Compare(b.Submitted) })
	loadBy, needed := time.Now().Add(conf.RecoveryLoadTime.Get(s)), map[string]bool{}
	for _, e := range entries {
		j := newJob(e)
		jt.jobs[j.ID], j.recovered, needed[j.ID.String()] = j, true, !j.Tidied
		if j.Tidied {
			j.stage = ended
			jt.resumeRecord(j)
			continue
		}
		var problem error
		if time.Now().After(loadBy) {
			problem = fmt.Errorf("loading took longer than %s", conf.RecoveryLoadTime.Name())
		} else {
			j.submitted, problem = jt.journal.loadSubmission(j.ID)
		}
		if problem != nil {
			j.submitted = nil
		}
		jt.resumeRecord(j)
		jt.resume(j, problem)
	}
	jt.journal.dropOtherSubmissions(func(name string) bool { return needed[name] })
	jt.recovery.absent, jt.recovery.deadline = map[string]bool{}, jt.now.Add(conf.RecoveryWait.Get(s))
	for _, name := range trackers {
		jt.recovery.absent[name] = true
	}
	return jt.resendNotices()
}

// resume carries on from a job's entry. problem says why its submission could not be loaded.
func (jt *JobTracker) resume(j *job, problem error) {
	if j.Outcome != nil {
		j.stage, j.Tidied = ended, problem != nil
		jt.tidy(j)
		return
	}
	jt.active = append(jt.active, j)
	switch {
	case problem != nil:
	case j.Grant != nil: // half a commit is finished whatever the settings say
		jt.commit(j)
		return
	case !conf.RestartRecovers.Get(jt.Settings):
		problem = fmt.Errorf("its %s is false", conf.RestartRecovers.Name())
	case !conf.JobRecovers.Get(j.submitted.Settings.RestoreSealed()):
		problem = fmt.Errorf("the job's %s is false", conf.JobRecovers.Name())
	case j.submitted.Version != protocol.Version:
		problem = fmt.Errorf("the job is of protocol %d, and it now speaks %d", j.submitted.Version, protocol.Version)
	default:
		problem = jt.load(j, j.submitted, j.submitted.Settings.RestoreSealed())
	}
	if problem != nil {
		jt.abandon(j, tracker.Failed, fmt.Sprint("the JobTracker was restarted and did not resume the job: ", problem))
		return
	}
	j.announce(protocol.Event{Text: "The JobTracker was restarted, and has resumed the job."})
	jt.recovery.held = append(jt.recovery.held, j)
	jt.start(j, true)
}

// worthKeeping lists the resumed jobs that a TaskTracker has attempts of.
func (jt *JobTracker) worthKeeping(l *link) (keep []tracker.JobID) {
	consider := func(id tracker.JobID) {
		if j := jt.jobs[id]; j != nil && j.recovered && j.stage == running && j.links[l] == nil {
			keep, j.links[l] = append(keep, id), &presence{}
		}
	}
	for _, attempt := range l.Running {
		consider(attempt.Attempt.Task.Job)
	}
	for _, end := range l.Finished {
		consider(end.Attempt.Task.Job)
	}
	return keep
}

func (jt *JobTracker) adopt(l *link, keep []tracker.JobID) {
	adopt := func(attempt protocol.Running, finished time.Time) bool {
		// Once a job has its grant, no attempt's files may be touched.
		id := attempt.Attempt.Task.Job
		if !slices.Contains(keep, id) || jt.jobs[id].stage != running {
			return false
		}
		jt.jobs[id].chronicle.Adopted(attempt.Attempt, l.id, attempt.Began, finished)
		jt.step(tracker.AttemptAdopted{Worker: l.id, Attempt: attempt.Attempt, Began: attempt.Began, Ephemeral: attempt.Ephemeral})
		return true
	}
	for _, end := range l.Finished {
		// What counts is how long it took, not when.
		ran := end.Running
		if ran.Began = jt.now.Add(-end.At.Sub(end.Began)); adopt(ran, jt.now) {
			jt.attemptEnded(l, &end)
		}
	}
	for _, attempt := range l.Running {
		if adopt(attempt, time.Time{}) && attempt.Attempt.Task.Kind == tracker.Reduce {
			jt.jobs[attempt.Attempt.Task.Job].follow(l)
		}
	}
	l.Running, l.Finished = nil, nil
}

func (jt *JobTracker) returned(name string) {
	delete(jt.recovery.absent, name)
	jt.watchRecovery()
}

func (jt *JobTracker) watchRecovery() {
	r := &jt.recovery
	if len(r.absent) > 0 && jt.now.Before(r.deadline) {
		return
	}
	for name := range r.absent {
		jt.Log.Warn("tracker did not return", "tracker", name)
		jt.durably(jt.journal.noteTracker(name, false), nil)
	}
	for _, j := range r.held {
		if j.stage == running {
			j.chronicle.WriteOff(time.Now())
		}
		jt.step(tracker.JobResumed{Job: j.ID})
	}
	*r = recovery{}
}
