package private

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/launch/yarn"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// yarnLauncher has the JobTracker run in a container too, as the ApplicationMaster.
// Cluster.start therefore gives it to startOnYARN, and calls no method of a Launcher.
type yarnLauncher struct {
	Launcher
	client *yarn.Launcher
}

func openYARN(s *conf.Settings, say func(string)) (Launcher, error) {
	client, err := yarn.New(s, say)
	return yarnLauncher{client: client}, err
}

// application is an Allocation whose end is also that of the JobTracker.
type application struct {
	*yarn.Application
	ended  chan error
	client *protocol.Client
}

func (a application) Ended() <-chan error { return a.ended }

func (a application) Release() {
	a.client.Close()
	a.Application.Release()
}

// CopyRecord puts the record of a job that has ended in this machine's history,
// if the JobTracker's own will go with its container.
func (c *Cluster) CopyRecord(s *conf.Settings, id tracker.JobID) error {
	if c.jobTracker != nil {
		return nil
	}
	store, err := history.Open(s)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), releasePatience)
	defer cancel()
	found, err := protocol.GetJob.Call(ctx, c.Client, &id)
	if err != nil || found.Record.State == history.Running {
		return nil //nolint:nilerr // the JobTracker has gone, which the job's failure says
	}
	defer store.Prune(time.Now())
	return store.Save(found.Record)
}

func (c *Cluster) startOnYARN(ctx context.Context, l *yarn.Launcher, b bootstrap, kept bool, say func(string)) (_ context.Context, err error) {
	if c.Credential, err = auth.NewCluster(conf.UserName()); err != nil {
		return nil, err
	}
	input, err := b.with(c.Credential)
	if err != nil {
		return nil, err
	}
	submitted, err := l.Submit(ctx, b.Machines, c.Credential, input)
	if err != nil {
		return nil, err
	}
	c.Credential.Address = submitted.JobTracker
	c.Client = protocol.NewClient(c.Credential.Address, c.Credential)
	a := application{submitted, make(chan error, 1), c.Client}
	c.Allocation = a
	go func() {
		defer close(a.ended)
		if err := <-submitted.Ended(); err != nil {
			a.ended <- fmt.Errorf("%w: %w", ErrStopped, err)
		}
	}()
	if kept {
		ctx, err = c.list(ctx, b.Settings.Restore())
	}
	if err == nil {
		err = c.await(ctx, b.Machines, say)
	}
	if err == nil {
		return ctx, nil
	}
	if _, unreachable := errors.AsType[*protocol.UnreachableError](err); unreachable {
		select {
		case err = <-a.ended: // which says why
		case <-time.After(releasePatience):
		}
	}
	return nil, errors.Join(err, c.Close())
}
