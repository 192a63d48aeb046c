// Package jobtracker is the daemon that accepts jobs and has TaskTrackers run them.
//
// One goroutine owns all state and drives a tracker.Tracker. It never waits for a
// disk, a network or a script: others do, and hand it the result. Three facts reach
// the journal before anyone acts on them: that a job is accepted, which attempts it
// commits, and how it ended. All else is learned again from the TaskTrackers.
package jobtracker

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/blob"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// Config is what a JobTracker is started with.
type Config struct {
	Settings *conf.Settings
	// Credential is the cluster's own.
	Credential *auth.Credential
	Listener   net.Listener
	Log        *slog.Logger
	// Transient says that the JobTracker will not be started again, and so need sync nothing.
	Transient bool
	// Reread, if not nil, loads the settings again for howdah mradmin.
	Reread func() (*conf.Settings, error)
}

// JobTracker is a running daemon.
type JobTracker struct {
	Config
	// Console, if there is one, is set before Run.
	Console Console

	journal *journal
	blobs   *blob.Store
	tokens  *auth.Tokens
	policy  *auth.Policy
	tls     *tls.Config
	peers   *protocol.Client // for calls to TaskTrackers
	queues  queues
	epoch   int64

	scheduler scheduler
	overviews overviews

	ctx        context.Context
	stop       context.CancelCauseFunc
	work       chan func()
	background sync.WaitGroup

	// The rest belongs to the goroutine that runs work.
	tracker *tracker.Tracker
	now     time.Time
	jobs    map[tracker.JobID]*job
	active  []*job // not yet ended, in order of acceptance
	fleet
	chores   chores
	recovery recovery
	records  records
}

const (
	tickInterval = 100 * time.Millisecond
	// Shipped files that no job holds are kept up to these limits, so that a program is sent once.
	idleBlobBytes, idleBlobs = 4 << 30, 10_000
)

// Open takes hold of the journal and resumes its jobs. Run must follow.
func Open(c Config) (jt *JobTracker, err error) {
	s := c.Settings
	jt = &JobTracker{
		Config: c, peers: protocol.NewClient("", c.Credential), work: make(chan func(), 256), now: time.Now(), jobs: map[tracker.JobID]*job{},
	}
	jt.ctx, jt.stop = context.WithCancelCause(context.Background())
	if jt.tls, err = c.Credential.ServerTLS(); err != nil {
		return nil, err
	}
	if jt.journal, err = openJournal(conf.RecoveryDir.Get(s), conf.SystemDir.Get(s), !c.Transient); err != nil {
		return nil, err
	}
	opened := jt
	defer func() {
		if err != nil {
			err = errors.Join(err, opened.close())
		}
	}()
	jt.epoch = jt.journal.Epoch
	if jt.blobs, err = blob.OpenStore(conf.StagingRoot.Get(s), blob.Options{MaxBytes: idleBlobBytes, MaxEntries: idleBlobs, Sync: !c.Transient}); err != nil {
		return nil, err
	}
	if jt.tokens, err = auth.OpenTokens(filepath.Join(conf.RecoveryDir.Get(s), "tokens"), c.Credential); err != nil {
		return nil, err
	}
	if jt.policy, err = auth.NewPolicy(s, c.Credential.User(), auth.Lookups{}); err != nil {
		return nil, err
	}
	if err = errors.Join(jt.openFleet(), jt.openQueues(), jt.openScheduler()); err != nil {
		return nil, err
	}
	if err = jt.openRecords(); err != nil {
		return nil, err
	}
	return jt, jt.recover()
}

// Run serves until ctx ends, or the journal cannot be written. Jobs are left as they stand.
func (jt *JobTracker) Run(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { jt.stop(errStopped) })()
	server := &http.Server{
		Handler: jt.routes(), TLSConfig: jt.tls,
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute, MaxHeaderBytes: 16 << 10,
		ErrorLog:    slog.NewLogLogger(jt.Log.Handler(), slog.LevelDebug),
		BaseContext: func(net.Listener) context.Context { return jt.ctx },
	}
	jt.background.Go(func() { jt.stop(server.ServeTLS(jt.Listener, "", "")) })
	jt.runScheduler()
	jt.Log.Info("serving", "address", jt.Listener.Addr().String(), "epoch", jt.epoch, "jobs", len(jt.active))

	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	// The clock leaves out long gaps, so that a JobTracker that was frozen does not take everyone for silent.
	last := time.Now()
	advance := func() { jt.now, last = jt.now.Add(min(time.Since(last), 10*tickInterval)), time.Now() }
	for jt.ctx.Err() == nil {
		select {
		case f := <-jt.work:
			advance()
			f()
		case <-ticker.C:
			advance()
			jt.tick()
		case <-jt.ctx.Done():
		}
	}
	_ = server.Close()
	jt.background.Wait()
	jt.peers.Close()
	if err := context.Cause(jt.ctx); !errors.Is(err, errStopped) {
		return errors.Join(err, jt.close())
	}
	return jt.close()
}

func (jt *JobTracker) close() error {
	if jt.blobs == nil {
		return jt.journal.close()
	}
	return errors.Join(jt.blobs.Close(), jt.journal.close())
}

var errStopped = errors.New("the JobTracker is stopping")

func (jt *JobTracker) tick() {
	jt.watchFleet()
	jt.watchRecovery()
	jt.watchChores()
	jt.step(tracker.Tick{})
	jt.issueBulletins()
	jt.saveRecords()
	jt.retire()
	jt.sampleUse()
}

// post has the owning goroutine run f, unless the daemon is stopping.
func (jt *JobTracker) post(f func()) {
	select {
	case jt.work <- f:
	case <-jt.ctx.Done():
	}
}

// ask has the owning goroutine answer a question.
func ask[T any](ctx context.Context, jt *JobTracker, question func() (T, error)) (answer T, err error) {
	type result struct {
		answer T
		err    error
	}
	done := make(chan result, 1)
	jt.post(func() {
		answer, err := question()
		done <- result{answer, err}
	})
	select {
	case r := <-done:
		return r.answer, r.err
	case <-jt.ctx.Done():
		return answer, unavailable(errStopped)
	case <-ctx.Done():
		return answer, unavailable(ctx.Err())
	}
}

// durably writes to the journal in the background, and then has the owning
// goroutine run then, which may be nil. A JobTracker that cannot write its journal stops.
func (jt *JobTracker) durably(write func() error, then func()) {
	jt.background.Go(func() {
		if err := write(); err != nil {
			jt.stop(err)
		} else if then != nil {
			jt.post(then)
		}
	})
}
