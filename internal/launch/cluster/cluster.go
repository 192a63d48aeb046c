// Package cluster runs a job on a JobTracker's machines, and follows it to its end.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"

	"connectrpc.com/connect"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/commit"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/launch/local"
	"github.com/howdah-mr/howdah/internal/launch/private"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/report"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/worker"
)

// Cluster is a JobTracker that jobs can be given to.
type Cluster struct {
	Client *protocol.Client
	// Private says that it ends with this process, so that no job can outlive its client.
	Private bool
	// Gone, if not nil, gives the reason when the cluster has lost all its machines for good.
	Gone <-chan error
}

// Dial returns a client of the JobTracker that the settings name, with the user's credential.
func Dial(s *conf.Settings) (*protocol.Client, error) {
	address, err := plan.TrackerAddress(s)
	if err != nil {
		return nil, err
	}
	if own, found := private.At(s, address); found {
		return protocol.NewClient(address, own.Credential), nil
	}
	path := conf.CredentialFile.Get(s)
	credential, err := auth.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("a JobTracker admits nobody without a credential, and there is none at %s\n"+
			"Ask its operator for one and save it there, or set %s; or pass -jt local to run on this machine", path, conf.CredentialFile.Name())
	} else if err != nil {
		return nil, err
	}
	if address == "" {
		address = credential.Address
	}
	return protocol.NewClient(address, credential), nil
}

// Outcome is how a job ended.
type Outcome struct {
	local.Outcome
	// Winners are those of an interim job.
	Winners []tracker.AttemptID
}

// Run runs a job to its end, and kills it if ctx is cancelled. The cluster commits
// the output, with the files of the earlier winners, unless the job is interim.
// The error says why the job could not start, or could not be followed.
func (c *Cluster) Run(ctx context.Context, job *plan.Job, paperwork protocol.Paperwork, output *commit.Output, earlier []string, reporter report.Reporter) (Outcome, error) {
	submission, err := c.prepare(ctx, job, paperwork, output, earlier)
	if err != nil {
		return Outcome{}, err
	}
	detached := !c.Private && !job.Interim
	if detached {
		if err := output.Detach(); err != nil {
			return Outcome{}, err
		}
	}
	// Nothing can be committed under a job that was refused or has failed, so no grant comes later.
	abort := func() {
		if !job.Interim {
			if err := submission.Output.Abort(math.MaxInt64); err != nil {
				reporter.Warn(fmt.Sprint("Could not remove the unfinished output: ", err))
			}
		}
	}
	f := &follower{Cluster: c, job: job, reporter: reporter, ctx: ctx}
	page, err := persist(f, protocol.SubmitJob, submission)
	if err != nil {
		if !isUnreachable(err) {
			abort()
		}
		if refusedWith(err, connect.CodeResourceExhausted) {
			err = fmt.Errorf("the job's settings or splits are far over the JobTracker's %s or %s: %w", conf.JobConfLimit.Name(), conf.SplitListLimit.Name(), err)
		}
		return Outcome{}, err
	}
	for _, warning := range job.Warnings {
		reporter.Warn(warning)
	}
	for _, note := range job.Notes {
		reporter.Info(note)
	}
	info := local.Describe(job, submission.Spec)
	info.URL = page.URL
	reporter.Started(info)
	outcome, err := f.follow()
	if errors.Is(err, private.ErrStopped) || refusedWith(err, connect.CodeNotFound) { // so nobody else will
		abort()
	}
	if _, refused := errors.AsType[*protocol.Refusal](err); refused || errors.Is(err, auth.ErrWrongCluster) {
		return Outcome{}, fmt.Errorf("cannot follow the job any further, so its outcome is unknown: %w\nAsk with howdah job -status %v", err, job.ID)
	}
	if err != nil {
		return Outcome{JobStatus: protocol.Status{State: tracker.Killed}.Of(job.ID), Err: err}, nil
	}
	result := Outcome{JobStatus: outcome.Status.Of(job.ID), Winners: outcome.Winners}
	for _, warning := range append(outcome.Warnings, worker.Findings(job, result.JobStatus, outcome.HeavyKeys)...) {
		reporter.Warn(warning)
	}
	if result.State != tracker.Succeeded {
		abort()
		if result.Err = errors.New(outcome.Failure); f.stopped != nil && result.State == tracker.Killed {
			result.Err = f.stopped
		}
	}
	return result, nil
}
