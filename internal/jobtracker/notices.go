package jobtracker

import (
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/notify"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// A user chooses how hard the daemon tries, within these.
const (
	mostNoticeRetries = 10
	longestNoticeWait = time.Minute
)

// mayNotify lets a private cluster's creator reach any host, as a local job can.
func (jt *JobTracker) mayNotify(user string, n notify.Notice) error {
	if jt.Transient && user == jt.Credential.User() {
		return nil
	}
	return n.CheckHost(conf.NotifyHosts.Get(jt.Settings))
}

// noticeOf returns whom to tell of an outcome. A step's success is not durable until the last one's is.
func (j *job) noticeOf(outcome protocol.Outcome) notify.Notice {
	if j.submitted == nil || j.submitted.Interim && outcome.Status.State == tracker.Succeeded {
		return notify.Notice{}
	}
	return j.submitted.Paperwork.Notice
}

// sendNotice tells of a job that has ended. The journal keeps the notice until the tries are over.
func (jt *JobTracker) sendNotice(j *job, n notify.Notice) {
	if n.URL == "" {
		return
	}
	id, state, err := j.ID, j.Outcome.Status.State, jt.mayNotify(j.User, n)
	n.Retries, n.Interval, n.Timeout = min(n.Retries, mostNoticeRetries), min(n.Interval, longestNoticeWait), min(n.Timeout, longestNoticeWait)
	if n.Timeout <= 0 {
		n.Timeout = longestNoticeWait
	}
	go func() { // which the daemon's stop does not wait for
		if err == nil {
			err = n.Send(jt.ctx, id.String(), state.String())
		}
		if jt.ctx.Err() != nil {
			return
		}
		if err != nil {
			jt.Log.Warn("cannot send a job's end notification", "job", id.String(), "cause", err.Error())
		}
		jt.post(func() { jt.durably(func() error { return jt.journal.dropNotice(id) }, nil) })
	}()
}

// resendNotices sends what an earlier JobTracker may not have.
func (jt *JobTracker) resendNotices() error {
	return jt.journal.db.Update(func(tx *bolt.Tx) error {
		var stale [][]byte
		bucket := tx.Bucket(noticesBucket)
		err := bucket.ForEach(func(key, stored []byte) error {
			var n notify.Notice
			id, _ := tracker.ParseJobID(string(key))
			if j := jt.jobs[id]; j != nil && j.stage == ended && (protocol.Codec{}).Unmarshal(stored, &n) == nil {
				jt.sendNotice(j, n)
			} else if j == nil {
				stale = append(stale, key)
			}
			return nil
		})
		for i := 0; i < len(stale) && err == nil; i++ {
			err = bucket.Delete(stale[i])
		}
		return err
	})
}

// recordOutcome is record, with the notice that the outcome calls for.
func (j *journal) recordOutcome(e entry, n notify.Notice) error {
	return j.update(func(tx *bolt.Tx) error {
		key := []byte(e.ID.String())
		if err := put(tx.Bucket(jobsBucket), key, e); err != nil || n.URL == "" {
			return err
		}
		return put(tx.Bucket(noticesBucket), key, n)
	})
}

func (j *journal) dropNotice(id tracker.JobID) error {
	return j.update(func(tx *bolt.Tx) error { return tx.Bucket(noticesBucket).Delete([]byte(id.String())) })
}
