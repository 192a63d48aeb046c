// Package tasklog keeps attempts' logs as plain files, in LOGDIR/userlogs/JOB/ATTEMPT.
//
// Nothing is made until something is written, and only the owner can read it.
// A log that cannot be written never fails a task.
package tasklog

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/dirlock"
)

// The files of an attempt.
const (
	Stderr       = "stderr"
	Stdout       = "stdout" // empty, for debug scripts: what a command prints is data
	Syslog       = "syslog"
	DebugOutput  = "debugout"
	JobConf      = "job.xml"
	UsageProfile = "profile.out"
	CPUProfile   = "profile.pprof"
)

func root(logDir string) string { return filepath.Join(logDir, "userlogs") }

// JobDir returns the directory that has one for each of a job's attempts that logged anything.
func JobDir(logDir, job string) string { return filepath.Join(root(logDir), job) }

// Job is the logs of one job. It is safe for concurrent use.
type Job struct {
	// Secrets, if not nil, gives the filter of all that is logged, or nil. It is called for each write.
	Secrets func() *conf.Filter

	dir       string
	retention time.Duration

	mutex sync.Mutex
	held  *os.File // the directory, locked against pruning; nil until it is made
}

// NewJob returns logs that are to be kept for retention after Close.
func NewJob(logDir, job string, retention time.Duration) *Job {
	return &Job{dir: JobDir(logDir, job), retention: retention}
}

func (j *Job) create() error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.held != nil {
		return nil
	}
	if !filepath.IsAbs(j.dir) {
		return errors.New("there is no directory for logs")
	}
	if err := os.MkdirAll(j.dir, 0o700); err != nil {
		return err
	}
	dir, err := openOwn(j.dir)
	if err != nil {
		return err
	}
	_ = syscall.Flock(int(dir.Fd()), syscall.LOCK_SH) // without locks, nothing is pruned either
	j.held = dir
	return j.setExpiry() // in case Close never comes
}

func openOwn(path string) (*os.File, error) {
	dir, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	if info, err := dir.Stat(); err != nil || dirlock.Owner(info) != os.Geteuid() {
		return nil, errors.Join(cmp.Or(err, fmt.Errorf("%s belongs to another user", path)), dir.Close())
	}
	return dir, nil
}

func (j *Job) setExpiry() error {
	return stamp(filepath.Join(j.dir, expiryStamp), time.Now().Add(j.retention))
}

// Close starts the time for which the logs are kept. Every Attempt must have been closed.
func (j *Job) Close() {
	if j.held == nil {
		return
	}
	if j.retention == 0 {
		_ = os.RemoveAll(j.dir) // what resists has expired, for Prune to try again
	} else {
		_ = j.setExpiry() // the earlier one stands
	}
	_ = j.held.Close()
}
