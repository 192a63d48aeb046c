// Package private starts a cluster for one user: a JobTracker in this
// process or in a YARN container, and TaskTrackers on machines that a launcher gets.
package private

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/dirlock"
	"github.com/howdah-mr/howdah/internal/jobtracker"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/scratch"
)

// Launcher gets machines from one kind of system.
type Launcher interface {
	// Host returns the name by which the machines will reach this one.
	Host(context.Context) (string, error)
	// Start runs this program with Argument on each machine, and gives it the input.
	// It does not wait for the machines to be granted.
	Start(context.Context, Request) (Allocation, error)
}

// Request asks for machines.
type Request struct {
	Machines int
	Argument string
	// Input holds a credential, and so goes on no command line and in no file.
	Input []byte
}

// Allocation is machines that have been asked for.
type Allocation interface {
	// Ended gives the reason once no machine runs the program, or ever will, and then closes.
	Ended() <-chan error
	// Waiting says why the machines have yet to be granted, or is empty.
	Waiting(context.Context) (string, error)
	// Release ends the programs, and returns once the machines are given back.
	Release()
}

// Cluster is a running private cluster. It ends with Close, or with this process.
type Cluster struct {
	Client     *protocol.Client
	Credential *auth.Credential
	Allocation

	jobTracker *jobtracker.JobTracker

	space   *scratch.Space
	listing *dirlock.Dir
	stop    context.CancelFunc
	stopped chan error
}

// Start returns once the cluster can take a job. say shows a note to the person who waits.
func Start(ctx context.Context, asked conf.Snapshot, machines int, say func(string)) (*Cluster, error) {
	c := &Cluster{}
	_, err := c.start(ctx, asked, machines, false, say)
	return c, err
}

// start lists a cluster that is to be kept, and then returns a context that ends when it is told to stop.
func (c *Cluster) start(ctx context.Context, asked conf.Snapshot, machines int, kept bool, say func(string)) (_ context.Context, err error) {
	s, say := asked.Restore(), oneAtATime(say)
	launcher, err := chooseLauncher(s, say)
	if err != nil {
		return nil, err
	}
	b := bootstrap{Settings: asked, Machines: machines, Shared: kept || conf.ClusterLinger.Get(s) > 0}
	if l, ok := launcher.(yarnLauncher); ok {
		return c.startOnYARN(ctx, l.client, b, kept, say)
	}
	host, err := launcher.Host(ctx)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, c.Close())
		}
	}()
	if err := c.startJobTracker(s, host); err != nil {
		return nil, err
	}
	if kept {
		if ctx, err = c.list(ctx, s); err != nil {
			return nil, err
		}
	}
	input, err := b.with(c.Credential)
	if err != nil {
		return nil, err
	}
	if c.Allocation, err = launcher.Start(ctx, Request{Machines: machines, Argument: protocol.TaskTrackerRole, Input: input}); err != nil {
		return nil, err
	}
	return ctx, c.await(ctx, machines, say)
}

// oneAtATime lets a launcher speak from its own goroutines.
func oneAtATime(say func(string)) func(string) {
	var mutex sync.Mutex
	return func(note string) {
		mutex.Lock()
		defer mutex.Unlock()
		say(note)
	}
}

func (c *Cluster) startJobTracker(s *conf.Settings, host string) (err error) {
	if c.space, err = scratch.Open(scratch.For(s, "jobtracker")); err != nil {
		return err
	}
	for name, dir := range map[string]conf.Property[string]{"recovery": conf.RecoveryDir, "system": conf.SystemDir, "staging": conf.StagingRoot} {
		dir.Force(s, filepath.Join(c.space.Dirs()[0], name))
	}
	if c.Credential == nil { // an ApplicationMaster is given one
		if c.Credential, err = auth.NewCluster(conf.UserName()); err != nil {
			return err
		}
	}
	listener, err := listenFor(host)
	if err != nil {
		return err
	}
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	c.Credential.Address = net.JoinHostPort(host, port)
	jt, err := jobtracker.Open(jobtracker.Config{
		Settings: s, Credential: c.Credential, Listener: listener, Log: slog.New(slog.DiscardHandler), Transient: true,
	})
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	var ctx context.Context
	ctx, c.stop = context.WithCancel(context.Background())
	c.Client, c.stopped = protocol.NewClient(c.Credential.Address, c.Credential), make(chan error, 1)
	c.jobTracker = jt
	go func() { c.stopped <- jt.Run(ctx) }()
	return nil
}

// listenFor listens on a free port, and beyond this machine only if host is not its loopback.
func listenFor(host string) (net.Listener, error) {
	if ip := net.ParseIP(host); !ip.IsLoopback() {
		host = ""
	}
	return net.Listen("tcp", net.JoinHostPort(host, "0"))
}

// stragglerPatience is how long the other machines are waited for once one has joined.
const stragglerPatience = 10 * time.Second

func (c *Cluster) await(ctx context.Context, machines int, say func(string)) error {
	const askInterval = time.Second
	var firstJoined time.Time
	var said string
	for asked, pause := time.Now(), time.Millisecond; ; pause = min(pause+pause/4, 100*time.Millisecond) {
		cluster, err := protocol.GetCluster.Call(ctx, c.Client, &protocol.Empty{})
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err != nil:
			return err
		case len(cluster.Trackers) >= machines:
			return nil
		case len(cluster.Trackers) > 0 && firstJoined.IsZero():
			firstJoined = time.Now()
		case len(cluster.Trackers) > 0 && time.Since(firstJoined) > stragglerPatience:
			if reason, _ := c.Waiting(ctx); reason != "" && reason != said {
				say(reason)
			}
			say(fmt.Sprintf("Starting with %d of the %d machines; the others may join later.", len(cluster.Trackers), machines))
			return nil
		case len(cluster.Trackers) == 0 && time.Since(asked) >= askInterval:
			reason, err := c.Waiting(ctx)
			if asked = time.Now(); err != nil {
				return err
			} else if reason != "" && reason != said {
				say(reason)
				said = reason
			}
		}
		select {
		case err := <-c.Ended():
			return fmt.Errorf("the cluster did not start: %w", err)
		case <-time.After(pause):
		}
	}
}

// Close releases the machines, and stops the JobTracker.
func (c *Cluster) Close() (err error) {
	if c.Allocation != nil {
		c.Release()
	}
	if c.stop != nil {
		c.Client.Close()
		c.stop()
		err = <-c.stopped
	}
	if c.space != nil {
		err = errors.Join(err, c.space.Close())
	}
	if c.listing != nil {
		err = errors.Join(err, c.listing.Remove())
	}
	return err
}
