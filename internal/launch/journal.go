package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/launch/local"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/proc"
	"github.com/howdah-mr/howdah/internal/report"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/worker"
)

// updateInterval is how stale a running job's record may be.
const updateInterval = time.Second

var errKillRequested = fmt.Errorf("%w with howdah job -kill", tracker.ErrKilled)

// journal keeps a local job's history. It stands between the job and its
// reporter, and its own troubles cost the job one warning.
type journal struct {
	report.Reporter
	*history.Recorder
	job      *plan.Job
	store    history.Store
	live     *history.Live // nil if no history is kept
	updated  time.Time
	warned   warnings
	cancel   context.CancelCauseFunc
	watching sync.WaitGroup

	beginning sync.WaitGroup // ends once live and beginErr are set
	beginErr  error
}

// openJournal returns a context that a request to kill the job cancels.
func openJournal(ctx context.Context, job *plan.Job, submitted time.Time, reporter report.Reporter) (context.Context, *journal) {
	here := history.ThisMachine()
	j := &journal{Reporter: reporter, job: job, Recorder: history.NewRecorder(job, submitted, here, func(tracker.WorkerID) string { return here })}
	if ctx, j.cancel = context.WithCancelCause(ctx); InTest(ctx) {
		return ctx, j
	}
	if j.store, j.beginErr = history.Open(job.Settings); j.beginErr != nil {
		return ctx, j
	}
	first := j.Record(tracker.JobStatus{})
	j.beginning.Add(1)
	j.watching.Go(func() {
		live, err := j.store.Begin(first) // while the job starts
		j.live, j.beginErr = live, err
		j.beginning.Done()
		if err == nil && live.AwaitKill(ctx) {
			j.cancel(errKillRequested)
		}
	})
	return ctx, j
}

func (j *journal) awaitBeginning() {
	if j.beginning.Wait(); j.beginErr != nil {
		j.complain(j.beginErr)
		j.beginErr = nil
	}
}

// Started waits for the record, since whoever learns the job's id may look it up at once.
func (j *journal) Started(info report.JobInfo) {
	j.awaitBeginning()
	j.Reporter.Started(info)
}

func (j *journal) complain(err error) {
	j.Reporter.Warn(fmt.Sprintf("This job leaves no history, so howdah job and howdah replay will not find it.\n%v\nSet %s to a directory that you can write.", err, conf.StateDir.Name()))
}

func (j *journal) Ordered(order tracker.Order) { j.Recorder.Ordered(time.Now(), order) }

func (j *journal) Warn(message string) {
	if j.warned.admit(message) {
		j.Recorder.Warn(message)
	}
	j.Reporter.Warn(message)
}

func (j *journal) Progress(status tracker.JobStatus) {
	j.Reporter.Progress(status)
	if j.live != nil && time.Since(j.updated) >= updateInterval {
		j.updated = time.Now()
		_ = j.live.Update(j.Record(status)) // the earlier record stands, and close reports what lasts
	}
}

// close records the outcome, and adds to its error how to replay the attempt to blame.
func (j *journal) close(outcome local.Outcome) {
	j.cancel(nil)
	j.watching.Wait()
	j.awaitBeginning()
	if j.live == nil {
		return
	}
	attempt, found := errors.AsType[*worker.AttemptError](outcome.Err)
	if found && j.job.Submission != nil && attempt.Attempt.Task.Job == j.job.ID {
		attempt.Replay = replayCommand(j.job, j.store) + " " + attempt.Attempt.String()
	}
	j.End(time.Now(), outcome.State, outcome.Err)
	if err := j.live.Finish(j.Record(outcome.JobStatus)); err != nil {
		if j.complain(err); found {
			attempt.Replay = ""
		}
	}
	j.store.Prune(time.Now())
}

// replayCommand lacks only the attempt. It names the history's place if the job's settings have moved it.
func replayCommand(job *plan.Job, store history.Store) string {
	if usual, err := history.Open(conf.Snapshot{}.Restore()); err == nil && usual.DoneDir == store.DoneDir {
		return howdahWord(job) + " replay"
	}
	return fmt.Sprintf("%s replay -D %s=%s", howdahWord(job), conf.HistoryDoneDir.Name(), proc.Quote(store.DoneDir))
}

// howdahWord is what runs this command from a shell in any directory.
func howdahWord(job *plan.Job) string {
	const name = "howdah"
	self, err := os.Executable()
	if err != nil || job.Embedded {
		return name
	}
	found, _ := exec.LookPath(name)
	own, _ := os.Stat(self)
	if other, _ := os.Stat(found); own == nil || os.SameFile(own, other) {
		return name
	}
	return proc.Quote(self)
}
