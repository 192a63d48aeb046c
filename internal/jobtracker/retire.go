package jobtracker

import (
	"slices"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
)

// retire takes out of memory and the journal the jobs that ended long ago, and each user's oldest.
func (jt *JobTracker) retire() {
	r, s := &jt.records, jt.Settings
	if jt.now.Sub(jt.lastRetired) < r.retireCheck {
		return
	}
	jt.lastRetired = jt.now
	var finished []*job
	counts := map[string]int{}
	for _, j := range jt.jobs {
		if j.stage == ended {
			finished = append(finished, j)
			counts[j.User]++
		}
	}
	slices.SortFunc(finished, func(a, b *job) int { return a.Outcome.Ended.Compare(b.Outcome.Ended) })
	longest, most := conf.RetireInterval.Get(s), conf.FinishedJobsPerUser.Get(s)
	for _, j := range finished {
		age := time.Since(j.Outcome.Ended)
		// Its client must have had time to hear how it ended.
		if j.Tidied && j.submitted == nil && min(age, time.Since(r.openedAt)) >= r.retireCheck && (age > longest || counts[j.User] > most) {
			jt.retireJob(j)
		}
		counts[j.User]--
	}
	r.retired = slices.Delete(r.retired, 0, max(0, len(r.retired)-conf.RetiredJobsListed.Get(s)))
	jt.background.Go(func() {
		if r.historyErr == nil {
			r.history.Store.Prune(time.Now())
		}
		if r.statuses != nil {
			r.statuses.Prune(time.Now())
		}
	})
}

func (jt *JobTracker) retireJob(j *job) {
	id, summary, statuses := j.ID, j.Summary, jt.records.statuses
	delete(jt.jobs, id)
	if summary != nil {
		jt.records.retired = append(jt.records.retired, summary)
	}
	jt.durably(func() error {
		if statuses != nil && summary != nil {
			if err := statuses.Save(summary); err != nil {
				jt.Log.Error("cannot save a retired job's status", "job", id.String(), "cause", err.Error())
			}
		}
		return jt.journal.forget(id)
	}, nil)
}
