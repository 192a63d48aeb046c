package private

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/dirlock"
	"github.com/howdah-mr/howdah/internal/pause"
)

// A cluster that takes other commands' jobs is listed: it holds a private directory
// with its credential, and stops when that file is removed. Unlike a signal, this
// works from any machine that shares the home directory, and cannot hit another process.
const (
	listingPrefix  = "howdah-cluster-"
	credentialName = "credential"
	listingPoll    = 200 * time.Millisecond
)

// ErrStopped says that someone has stopped a listed cluster.
var ErrStopped = errors.New("the cluster was stopped")

// Listed is one of the user's clusters.
type Listed struct {
	Credential *auth.Credential
	dir        string
}

// list lets the user's other commands find the cluster. The context ends when one of them stops it.
func (c *Cluster) list(ctx context.Context, s *conf.Settings) (_ context.Context, err error) {
	parent := conf.ClusterDir.Get(s)
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	sweep(parent)
	if c.listing, err = dirlock.Create(parent, listingPrefix); err != nil {
		return nil, err
	}
	listed := Listed{c.Credential, c.listing.Path()}
	if err := c.Credential.Save(listed.file()); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func() { cancel(awaitRemoval(ctx, parent, listed.file())) }()
	return ctx, nil
}

func (l Listed) file() string { return filepath.Join(l.dir, credentialName) }

// sweep removes the listings of this machine's clusters that were killed.
func sweep(parent string) {
	for dir := range dirlock.Abandoned(parent, listingPrefix) {
		_ = dir.Remove() // or else the next sweep does
	}
}

// awaitRemoval returns ErrStopped when a part of a listing is gone, or the context's cause.
func awaitRemoval(ctx context.Context, parent, path string) error {
	for {
		sweep(parent)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return ErrStopped
		}
		if pause.For(ctx, listingPoll) != nil {
			return context.Cause(ctx)
		}
	}
}

// List returns the user's clusters, or only the one at address unless that is empty.
func List(s *conf.Settings, address string) (all []Listed, err error) {
	parent := conf.ClusterDir.Get(s)
	sweep(parent)
	entries, err := os.ReadDir(parent)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), listingPrefix) {
			continue
		}
		l := Listed{dir: filepath.Join(parent, entry.Name())}
		var problem error
		if l.Credential, problem = auth.Load(l.file()); problem == nil && (address == "" || address == l.Credential.Address) {
			all = append(all, l)
		} else if !errors.Is(problem, fs.ErrNotExist) {
			err = errors.Join(err, problem)
		}
	}
	return all, err
}

// At returns the user's cluster at an address. A listing that cannot be read is taken for another's.
func At(s *conf.Settings, address string) (_ Listed, found bool) {
	if address != "" {
		if own, _ := List(s, address); len(own) > 0 {
			return own[0], true
		}
	}
	return Listed{}, false
}

// Gone gives a reason once the cluster has ended, unless ctx ends first.
func (l Listed) Gone(ctx context.Context) <-chan error {
	gone := make(chan error, 1)
	go func() {
		if err := awaitRemoval(ctx, filepath.Dir(l.dir), l.dir); errors.Is(err, ErrStopped) {
			gone <- err
		}
	}()
	return gone
}

// Stop returns once the cluster has given back its machines.
func (l Listed) Stop(ctx context.Context) error {
	if err := os.Remove(l.file()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 2*time.Minute,
		fmt.Errorf("the cluster at %s has not confirmed that it stopped; its machine may be down", l.Credential.Address))
	defer cancel()
	if err := awaitRemoval(ctx, filepath.Dir(l.dir), l.dir); !errors.Is(err, ErrStopped) {
		return err
	}
	return nil
}

// Linger lists the cluster for a time, or until it is stopped or loses its machines.
func (c *Cluster) Linger(ctx context.Context, s *conf.Settings, period time.Duration, say func(string)) error {
	select {
	case err := <-c.Ended(): // nil if the job's failure has given the reason
		return err
	default:
	}
	ctx, cancel := context.WithTimeout(ctx, period)
	defer cancel()
	ctx, err := c.list(ctx, s)
	if err != nil {
		return err
	}
	say(fmt.Sprintf("The cluster stays up for %v, or until this is interrupted. It takes jobs with -jt %s", period, c.Credential.Address))
	select {
	case err = <-c.Ended():
	case <-ctx.Done():
	}
	return err
}
