package jobtracker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"connectrpc.com/connect"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/worker"
)

// How stale the stored record of a job may be: while it has machines, and while it waits.
const busyInterval, idleInterval = time.Second, 20 * time.Second

// records is what the JobTracker keeps of jobs beside its journal.
type records struct {
	history    *history.Cache
	historyErr error          // why a private cluster has no history
	statuses   *history.Store // nil unless retired jobs' are saved

	// These belong to the owning goroutine.
	retired     []*history.Record // summaries, oldest first
	openedAt    time.Time
	retireCheck time.Duration
}

func (jt *JobTracker) openRecords() error {
	s := jt.Settings
	store, err := history.Open(s)
	if err != nil && !jt.Transient {
		return err
	}
	jt.records = records{
		history: &history.Cache{Store: store, Size: conf.HistoryCacheSize.Get(s)}, historyErr: err,
		openedAt: time.Now(), retireCheck: conf.RetireCheck.Get(s),
	}
	if keep := conf.SavedStatusLife.Get(s); conf.SaveStatuses.Get(s) && keep > 0 && !jt.Transient {
		dir, err := history.LocalDir(s, conf.SavedStatusDir)
		if err != nil {
			return err
		}
		jt.records.statuses = &history.Store{RunningDir: dir, DoneDir: dir, MaxAge: keep}
	}
	return nil
}

// chronicle is the record of a job that has not ended.
type chronicle struct {
	*history.Recorder
	file    *recordFile     // nil if no history is kept
	last    *history.Record // while its outcome is being made durable
	latest  *history.Record // that was saved
	saved   time.Time
	saves   int
	pending int // saves that have not returned
	stored  bool
	warned  bool
}

// recordFile takes a job's records in any order, and keeps the latest.
type recordFile struct {
	mutex   sync.Mutex
	live    *history.Live
	latest  int
	unwatch context.CancelFunc
}

// admitRecord starts the record of a job that is being submitted. Clients choose
// ids, so one that the history has would replace another job's record.
func (jt *JobTracker) admitRecord(ctx context.Context, j *job, submitted *protocol.Job, s *conf.Settings) error {
	store, statuses := jt.records.history.Store, jt.records.statuses
	if jt.records.historyErr == nil && store.Has(j.ID) || statuses != nil && statuses.Has(j.ID) {
		if known, err := ask(ctx, jt, func() (bool, error) { return jt.jobs[j.ID] != nil, nil }); err != nil {
			return err
		} else if !known {
			return protocol.Refuse(connect.CodeAlreadyExists, "there has been another job named %v; submit this one again", j.ID)
		}
	}
	jt.startRecord(j, submitted, s)
	for _, warning := range submitted.Paperwork.Warnings {
		j.chronicle.Warn(warning)
	}
	if err := jt.mayNotify(j.User, submitted.Paperwork.Notice); err != nil {
		j.warn(fmt.Sprintf("The JobTracker will send no notification of this job's end: %v.", err))
	}
	return nil
}

// startRecord takes a submission and its settings.
func (jt *JobTracker) startRecord(j *job, submitted *protocol.Job, s *conf.Settings) {
	dossier := submitted.Paperwork.Dossier
	known := history.Record{
		ID: j.ID.String(), User: j.User, Queue: j.Queue, Machine: history.ThisMachine(), Submitted: j.Submitted.UnixMilli(),
		Priority: conf.JobPriority.Get(s),
		Maps:     history.Phase{Tasks: len(submitted.Spec.MapSizes)}, Reduces: history.Phase{Tasks: submitted.Spec.Reduces},
	}
	if !jt.Transient {
		known.JobTracker, known.ViewACL, dossier.LogDir = jt.Listener.Addr().String(), j.ViewACL, ""
	}
	j.chronicle = &chronicle{Recorder: history.NewClusterRecorder(known, dossier, s, func(id tracker.WorkerID) string { return jt.links[id].Name })}
	if !jt.Transient || !submitted.Paperwork.Unrecorded {
		j.chronicle.file = &recordFile{}
	}
}

// resumeRecord carries on from what an earlier JobTracker stored. It comes before Run, and so may wait for the disk.
func (jt *JobTracker) resumeRecord(j *job) {
	store := jt.records.history.Store
	earlier := store.Interrupted(j.ID)
	switch {
	case j.Outcome == nil:
		submitted := cmp.Or(j.submitted, &protocol.Job{}) // it may have been lost
		if jt.startRecord(j, submitted, submitted.Settings.RestoreSealed()); earlier != nil {
			j.chronicle.Resume(earlier, j.Grant != nil)
		}
	case earlier != nil && j.Summary != nil:
		if err := store.Save(earlier.Concluded(j.Summary)); err != nil {
			jt.Log.Error("cannot write a job's history", "job", j.ID.String(), "cause", err.Error())
		}
	}
}

// record returns a record of a job that has not ended.
func (jt *JobTracker) record(j *job) *history.Record {
	if j.stage == deciding {
		return j.chronicle.last
	}
	return j.chronicle.Record(jt.status(j).Of(j.ID))
}

// note passes one of the tracker's orders to its job's record.
func (jt *JobTracker) note(order tracker.Order, id tracker.AttemptID) {
	if j := jt.jobs[id.Task.Job]; j != nil && j.stage == running {
		j.chronicle.Ordered(time.Now(), order)
	}
}

// saveRecord returns a function that stores a job's record, for another goroutine to call.
func (jt *JobTracker) saveRecord(j *job, record *history.Record) (write func() error) {
	c := j.chronicle
	if c.file == nil {
		return func() error { return nil }
	}
	c.latest, c.saved, c.saves = record, time.Now(), c.saves+1
	serial := c.saves
	c.pending++
	return func() error {
		err := jt.writeRecord(j, c.file, record, serial)
		jt.post(func() {
			c.pending--
			if c.stored = err == nil; err != nil && !c.warned {
				c.warned = true
				jt.Log.Error("cannot write a job's history", "job", j.ID.String(), "cause", err.Error())
				j.warn(fmt.Sprintf("The JobTracker cannot write this job's history, so howdah replay may not find it.\n%v\n"+
					"Set its %s to a directory that it can write.", err, conf.StateDir.Name()))
			}
		})
		return nil // a job runs without its history
	}
}

func (jt *JobTracker) writeRecord(j *job, f *recordFile, record *history.Record, serial int) (err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if jt.records.historyErr != nil || serial < f.latest {
		return jt.records.historyErr
	}
	f.latest = serial
	store, ending := jt.records.history.Store, record.State != history.Running
	switch {
	case ending && f.live == nil:
		return store.Save(record)
	case ending:
		f.unwatch()
		err, f.live = f.live.Finish(record), nil
		jt.background.Go(func() { store.Prune(time.Now()) })
	case f.live != nil:
		return f.live.Update(record)
	default:
		if f.live, err = store.TakeOver(record); err == nil {
			jt.watchRecord(j, f)
		}
	}
	return err
}

// watchRecord obeys a "howdah job -kill" that has only the history to go by, as for a private cluster.
func (jt *JobTracker) watchRecord(j *job, f *recordFile) {
	var ctx context.Context
	ctx, f.unwatch = context.WithCancel(jt.ctx)
	live, interval := f.live, tickInterval
	if !jt.Transient { // which has many jobs, and is asked directly
		interval = busyInterval
	}
	jt.background.Go(func() {
		for live.AwaitKillEvery(ctx, interval) {
			jt.post(func() { _ = jt.kill(j, conf.UserName()+" with howdah job -kill") }) // if it is too late, the record will say so
		}
		f.mutex.Lock()
		defer f.mutex.Unlock()
		if f.live != nil { // the JobTracker is stopping
			_, f.live = f.live.Leave(), nil
		}
	})
}

// saveRecords stores the stalest records first. It takes only a few at a tick, or many busy jobs would leave no time for their tasks.
func (jt *JobTracker) saveRecords() {
	var due []*job
	for _, j := range jt.active {
		age := time.Since(j.chronicle.saved)
		if j.stage != deciding && j.chronicle.pending == 0 && (age >= idleInterval || age >= busyInterval && len(j.links) > 0) {
			due = append(due, j)
		}
	}
	slices.SortFunc(due, func(a, b *job) int { return a.chronicle.saved.Compare(b.chronicle.saved) })
	// So many keep every record within idleInterval, give or take as long again.
	most := 1 + len(jt.active)/int(idleInterval/tickInterval)
	for _, j := range due[:min(len(due), most)] {
		jt.saveSoon(j)
	}
}

func (jt *JobTracker) saveSoon(j *job) { jt.durably(jt.saveRecord(j, jt.record(j)), nil) }

// closeRecord returns a job's last record. Until that is durable, the job is shown as it was.
func (jt *JobTracker) closeRecord(j *job, outcome protocol.Outcome) *history.Record {
	c, status := j.chronicle, outcome.Status.Of(j.ID)
	c.WriteOff(outcome.Ended)
	warnings := outcome.Warnings
	if j.submitted != nil {
		warnings = slices.Concat(warnings, j.submitted.Paperwork.Terms.Findings(status, outcome.HeavyKeys))
	}
	for _, warning := range warnings {
		c.Warn(warning)
	}
	var failure error
	if outcome.Failure != "" {
		failure = errors.New(outcome.Failure)
	}
	c.End(outcome.Ended, status.State, failure)
	record := c.Record(status)
	c.last = new(*record)
	c.last.State, c.last.Finished, c.last.Failure = history.Running, 0, ""
	return record
}

// explain words a job's failure, with how to replay the attempt to blame.
func (j *job) explain(err error) string {
	text, paperwork := worker.Explain(err), &j.submitted.Paperwork
	if blamed, found := errors.AsType[*worker.RemoteError](err); found && paperwork.Submission != nil && j.chronicle.stored {
		text += fmt.Sprintf("\n  %-8s %s %v", "replay:", paperwork.Replay, blamed.Attempt)
	}
	return text
}

func (j *job) won(end *protocol.Ended) {
	if j.chronicle.Wants(end.Attempt) {
		result := worker.Result{HeavyKeys: end.HeavyKeys}
		result.Attempt, result.InputBytes, result.Counters = end.Attempt, end.InputBytes, end.Counters.Set()
		j.chronicle.Won(result)
	}
}
