package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/launch/private"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/report"
)

// follower keeps in touch with one job.
type follower struct {
	*Cluster
	ctx      context.Context
	job      *plan.Job
	reporter report.Reporter
	// stopped is why the job is no longer wanted, and giveUp when to stop trying to say so.
	stopped error
	giveUp  time.Time
}

const (
	firstPause, longestPause = 20 * time.Millisecond, time.Second
	killPatience             = 15 * time.Second
)

func isUnreachable(err error) bool {
	_, unreachable := errors.AsType[*protocol.UnreachableError](err)
	return unreachable && !errors.Is(err, auth.ErrWrongCluster)
}

// check notes whether the job is still wanted.
func (f *follower) check() {
	if f.stopped != nil {
		return
	}
	select {
	case <-f.ctx.Done():
		f.stopped = context.Cause(f.ctx)
	case f.stopped = <-f.Gone:
	default:
	}
	f.giveUp = time.Now().Add(killPatience)
}

// persist makes a call until it is answered, as it will be when a JobTracker has restarted.
func persist[Request, Answer any](f *follower, procedure protocol.Procedure[Request, Answer], request *Request) (*Answer, error) {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		ctx, cancel := context.WithCancel(context.Background())
		// A call to a frozen JobTracker would outlast the patience.
		stop := context.AfterFunc(f.ctx, func() { time.AfterFunc(killPatience, cancel) })
		answer, err := procedure.Call(ctx, f.Client, request)
		stop()
		cancel()
		if f.check(); !isUnreachable(err) {
			return answer, err
		}
		if errors.Is(f.stopped, private.ErrStopped) {
			return nil, f.stopped
		}
		if f.stopped != nil && time.Now().After(f.giveUp) {
			return nil, fmt.Errorf("%w, but the job may still be running: %w\nStop it with howdah job -kill %v", f.stopped, err, f.job.ID)
		}
		if pause == firstPause {
			f.reporter.Info(fmt.Sprintf("Waiting for the JobTracker, which will carry on with the job when it is back (%v).", err))
		}
		time.Sleep(pause)
	}
}

func (f *follower) follow() (*protocol.Outcome, error) {
	wait := &protocol.Wait{Job: f.job.ID}
	for killed := int64(-1); ; {
		// A JobTracker that restarts forgets a kill that it had not finished.
		if f.check(); f.stopped != nil && killed != wait.Epoch {
			if _, err := persist(f, protocol.KillJob, &f.job.ID); isUnreachable(err) {
				return nil, err
			}
			killed = wait.Epoch // if it was refused, it is too late
		}
		news, err := persist(f, protocol.WaitForJob, wait)
		if err != nil {
			return nil, err
		}
		wait.Epoch, wait.Seen = news.Epoch, news.Seen
		for _, event := range news.Events {
			switch {
			case event.Warning:
				f.reporter.Warn(event.Text)
			case event.State != 0:
				f.reporter.AttemptSettled(event.Attempt, event.State, event.Text)
			default:
				f.reporter.Info(event.Text)
			}
		}
		if news.Outcome != nil {
			return news.Outcome, nil
		}
		f.reporter.Progress(news.Status.Of(f.job.ID))
	}
}
