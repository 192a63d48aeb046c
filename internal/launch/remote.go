package launch

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/launch/cluster"
	"github.com/howdah-mr/howdah/internal/launch/local"
	"github.com/howdah-mr/howdah/internal/launch/private"
	"github.com/howdah-mr/howdah/internal/notify"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/proc"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/report"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// remote is the cluster that a chain's jobs run on. The first job chooses it.
type remote struct {
	cluster.Cluster
	private  *private.Cluster // nil for a standing cluster
	linger   time.Duration
	settings *conf.Settings
	unwatch  context.CancelFunc
}

type credentialKey struct{}

// WithCredential sends the jobs that run on a cluster to this credential's, whatever their settings say.
func WithCredential(ctx context.Context, credential *auth.Credential) context.Context {
	return context.WithValue(ctx, credentialKey{}, credential)
}

func (c *chain) connect(ctx context.Context, job *plan.Job, reporter report.Reporter) error {
	if c.remote != nil {
		return nil
	}
	r := &remote{linger: job.Venue.Linger, settings: job.Settings, unwatch: func() {}}
	var err error
	if credential, given := ctx.Value(credentialKey{}).(*auth.Credential); given {
		r.Client = protocol.NewClient(credential.Address, credential)
	} else if job.Venue.Standing {
		r.Client, err = cluster.Dial(job.Settings)
		// Unlike a standing cluster, one of the user's own never comes back.
		if own, found := private.At(job.Settings, job.Venue.Address); err == nil && found {
			ctx, r.unwatch = context.WithCancel(ctx)
			r.Gone = own.Gone(ctx)
		}
	} else {
		_, asked := job.Recipe()
		if r.private, err = private.Start(ctx, asked, job.Venue.Machines, reporter.Info); err == nil {
			r.Cluster = cluster.Cluster{Client: r.private.Client, Private: true, Gone: r.private.Ended()}
		}
	}
	if err == nil {
		c.remote = r
	}
	return err
}

func (c *chain) disconnect(ctx context.Context) {
	switch r := c.remote; {
	case r == nil:
	case r.private == nil:
		r.unwatch()
		r.Client.Close()
	default:
		if r.linger > 0 && ctx.Err() == nil {
			if err := r.private.Linger(ctx, r.settings, r.linger, c.reporter(0).Info); err != nil {
				c.reporter(0).Warn(fmt.Sprint("The cluster could not stay up: ", err))
			}
		}
		if err := r.private.Close(); err != nil {
			c.reporter(0).Warn(fmt.Sprint("Could not stop the cluster cleanly: ", err))
		}
	}
}

// paperwork lets the JobTracker keep a job's history and, unless it ends with this process, send word of the end.
func (r *remote) paperwork(ctx context.Context, job *plan.Job, unrecorded bool) protocol.Paperwork {
	s := job.Settings
	p := protocol.Paperwork{Dossier: history.NewDossier(job), Warnings: job.Warnings, Unrecorded: unrecorded}
	if r.Private {
		store, _ := history.Open(s) // the JobTracker warns of the same error
		p.Replay = replayCommand(job, store)
		return p
	}
	p.Replay = howdahWord(job) + " replay -jt " + proc.Quote(r.Client.Address)
	if path := conf.CredentialFile.Get(s); path != conf.CredentialFile.Get(conf.Snapshot{}.Restore()) {
		path, _ = filepath.Abs(path) // it has been read
		p.Replay += fmt.Sprintf(" -D %s=%s", conf.CredentialFile.Name(), proc.Quote(path))
	}
	if !InTest(ctx) {
		p.Notice = notify.From(s)
	}
	return p
}

// runRemotely is runLocally on a cluster.
func (c *chain) runRemotely(ctx context.Context, job *plan.Job, reporter report.Reporter) (_ local.Outcome, parts []vfs.Input, err error) {
	if err := c.connect(ctx, job, reporter); err != nil {
		return local.Outcome{}, nil, err
	}
	run := func(job *plan.Job, reporter report.Reporter, unrecorded bool) (outcome cluster.Outcome, parts []vfs.Input, err error) {
		outcome, err = c.remote.Run(ctx, job, c.remote.paperwork(ctx, job, unrecorded), c.output, c.winners, reporter)
		if err == nil && outcome.Err == nil && job.Interim {
			parts, err = interimParts(c.output, job, outcome.Winners)
		}
		if own := c.remote.private; own != nil && !unrecorded {
			if err := own.CopyRecord(job.Settings, job.ID); err != nil {
				reporter.Warn(fmt.Sprint("Could not write this job's history: ", err))
			}
		}
		return outcome, parts, err
	}
	if job.WantsSample() {
		sampling, err := job.Sampling(newID())
		if err != nil {
			return local.Outcome{}, nil, err
		}
		outcome, parts, err := run(sampling, report.NewPlain(io.Discard, 0), true)
		if err == nil && outcome.Err == nil {
			err = job.UseSample(parts)
		}
		if remove(parts); err != nil || outcome.Err != nil {
			return outcome.Outcome, nil, err
		}
	}
	outcome, parts, err := run(job, reporter, InTest(ctx))
	c.addWinners(outcome.Winners)
	if err == nil {
		c.Counters = append(c.Counters, outcome.Counters)
	}
	return outcome.Outcome, parts, err
}
