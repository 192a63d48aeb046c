package jobtracker

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// journalFormat is the version of what is stored. A later release must open every earlier one.
const journalFormat = 1

var (
	aboutBucket    = []byte("about")
	jobsBucket     = []byte("jobs")     // job id to entry
	trackersBucket = []byte("trackers") // the names of the TaskTrackers that have joined
	noticesBucket  = []byte("notices")  // job id to the end notification that is owed
	aboutKey       = []byte("journal")
)

// journal is the facts that outlive the daemon. Its lock keeps a second JobTracker away.
type journal struct {
	db        *bolt.DB
	systemDir string // has a file for each unfinished job, as it was submitted
	sync      bool
	about

	queuing, writing sync.Mutex
	queue            []*change
}

// change is a write that has yet to be synced.
type change struct {
	apply func(*bolt.Tx) error
	done  bool
	err   error
}

type about struct {
	Format int
	// Epoch goes by the clock, so that it also rises for a JobTracker whose journal is new.
	Epoch  int64
	Starts int
}

// entry is what is known for certain of a job.
type entry struct {
	ID                tracker.JobID
	Nonce             string
	Name, User, Queue string
	ViewACL, EditACL  string
	Submitted         time.Time
	Key               auth.JobKey
	// Start is the journal's count of them when the job was accepted.
	Start int
	// Grant, once it is set, is all that is left to do.
	Grant   *grant
	Outcome *protocol.Outcome
	// Summary comes with Outcome, and is what others are shown of it.
	Summary *history.Record
	// Tidied says that nothing is left of a job that has an outcome.
	Tidied bool
}

// grant is the decision to commit.
type grant struct {
	Winners []tracker.AttemptID
	// Outcome is the job's, should the commit succeed.
	Outcome protocol.Outcome
}

func openJournal(dir, systemDir string, sync bool) (j *journal, err error) {
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.MkdirAll(systemDir, 0o700)); err != nil {
		return nil, err
	}
	j = &journal{systemDir: systemDir, sync: sync}
	path := filepath.Join(dir, "journal")
	// One that was just killed may hold the lock for a moment yet.
	j.db, err = bolt.Open(path, 0o600, &bolt.Options{Timeout: 2 * time.Second, NoSync: !sync, NoGrowSync: !sync})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("another JobTracker holds the journal %s", path)
	} else if err != nil {
		return nil, fmt.Errorf("cannot open the journal %s: %w", path, err)
	}
	err = j.db.Update(func(tx *bolt.Tx) error {
		for _, name := range [][]byte{aboutBucket, jobsBucket, trackersBucket, noticesBucket} {
			if _, err := tx.CreateBucketIfNotExists(name); err != nil {
				return err
			}
		}
		a := about{Format: journalFormat}
		if stored := tx.Bucket(aboutBucket).Get(aboutKey); stored != nil {
			if err := (protocol.Codec{}).Unmarshal(stored, &a); err != nil {
				return err
			}
		}
		if a.Format > journalFormat {
			return fmt.Errorf("it has format %d, from a later release; this one reads up to %d", a.Format, journalFormat)
		}
		a.Epoch, a.Starts = max(a.Epoch+1, time.Now().UnixMilli()), a.Starts+1
		j.about = a
		return put(tx.Bucket(aboutBucket), aboutKey, a)
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the journal %s: %w", path, err), j.close())
	}
	return j, nil
}

func put(bucket *bolt.Bucket, key []byte, value any) error {
	data, err := protocol.Codec{}.Marshal(value)
	if err != nil {
		return err
	}
	return bucket.Put(key, data)
}

func (j *journal) close() error { return j.db.Close() }

// update writes at once if it can, and otherwise shares one sync with all that arrive meanwhile.
// bbolt's Batch goes by a timer instead, which delays a lone write and falls behind on a slow disk.
func (j *journal) update(apply func(*bolt.Tx) error) error { return j.enqueue(apply)() }

// enqueue gives a change its place in the order of writes, and never waits. write is the rest of update.
func (j *journal) enqueue(apply func(*bolt.Tx) error) (write func() error) {
	own := &change{apply: apply}
	j.queuing.Lock()
	defer j.queuing.Unlock()
	j.queue = append(j.queue, own)
	return func() error { return j.writeThrough(own) }
}

// writeThrough writes all that is queued, unless own has been written.
func (j *journal) writeThrough(own *change) error {
	j.writing.Lock()
	defer j.writing.Unlock()
	if own.done {
		return own.err
	}
	j.queuing.Lock()
	group := j.queue
	j.queue = nil
	j.queuing.Unlock()
	err := j.db.Update(func(tx *bolt.Tx) (err error) {
		for i := 0; i < len(group) && err == nil; i++ {
			err = group[i].apply(tx)
		}
		return err
	})
	if err != nil {
		err = fmt.Errorf("cannot write the journal: %w", err)
	}
	for _, c := range group {
		c.done, c.err = true, err
	}
	return err
}

func (j *journal) record(e entry) error {
	return j.update(func(tx *bolt.Tx) error { return put(tx.Bucket(jobsBucket), []byte(e.ID.String()), e) })
}

func (j *journal) forget(id tracker.JobID) error {
	return j.update(func(tx *bolt.Tx) error { return tx.Bucket(jobsBucket).Delete([]byte(id.String())) })
}

// noteTracker's notes take effect in the order of the calls, whichever write runs first.
func (j *journal) noteTracker(name string, present bool) (write func() error) {
	return j.enqueue(func(tx *bolt.Tx) error {
		if present {
			return tx.Bucket(trackersBucket).Put([]byte(name), []byte{1})
		}
		return tx.Bucket(trackersBucket).Delete([]byte(name))
	})
}

// read returns what can be read. One entry that cannot is no reason to lose the others.
func (j *journal) read(unreadable func(id string, err error)) (entries []entry, trackers []string, err error) {
	err = j.db.View(func(tx *bolt.Tx) error {
		return errors.Join(tx.Bucket(trackersBucket).ForEach(func(name, _ []byte) error {
			trackers = append(trackers, string(name))
			return nil
		}), tx.Bucket(jobsBucket).ForEach(func(id, stored []byte) error {
			var e entry
			if err := (protocol.Codec{}).Unmarshal(stored, &e); err != nil {
				unreadable(string(id), err)
			} else {
				entries = append(entries, e)
			}
			return nil
		}))
	})
	return entries, trackers, err
}

func (j *journal) submissionPath(id tracker.JobID) string {
	return filepath.Join(j.systemDir, id.String())
}

// saveSubmission comes before the job's first entry, so a file that is cut short has none.
func (j *journal) saveSubmission(submitted *protocol.Job) error {
	file, err := os.OpenFile(j.submissionPath(submitted.Spec.ID), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err = protocol.NewEncoder(file).Encode(submitted); err == nil && j.sync {
		err = errors.Join(file.Sync(), vfs.Local{}.Sync(j.systemDir))
	}
	return errors.Join(err, file.Close())
}

func (j *journal) loadSubmission(id tracker.JobID) (*protocol.Job, error) {
	data, err := os.ReadFile(j.submissionPath(id))
	if err != nil {
		return nil, err
	}
	submitted := &protocol.Job{}
	return submitted, protocol.Codec{}.Unmarshal(data, submitted)
}

// dropSubmission leaves a file that resists for the next start to try again.
func (j *journal) dropSubmission(id tracker.JobID) { _ = os.Remove(j.submissionPath(id)) }

// dropOtherSubmissions removes the files of jobs that were never accepted, or are over.
func (j *journal) dropOtherSubmissions(keep func(name string) bool) {
	paths, _ := os.ReadDir(j.systemDir)
	for _, path := range paths {
		if matches, _ := filepath.Match("job_*", path.Name()); matches && !keep(path.Name()) {
			_ = os.Remove(filepath.Join(j.systemDir, path.Name()))
		}
	}
}
