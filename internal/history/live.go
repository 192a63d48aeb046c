package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

const (
	pollInterval = 100 * time.Millisecond
	killPatience = time.Minute
	// Where a lock proves nothing, a job that has written nothing for so long has died.
	longestSilence = time.Minute
)

// Live is the record of a job that this process runs.
//
// The process holds a lock on the file, which the kernel drops however it ends.
// Others ask it to stop by making a file, so no process id or signal is involved.
// Nothing is synced: a power failure may cost a record, but a job never waits.
type Live struct {
	store Store
	id    string
	file  *os.File
}

// Begin stores a job's first record. The caller must end with Finish.
func (s Store) Begin(r *Record) (*Live, error) {
	file, err := publish(s.RunningDir, r, vfs.Local{}.Rename)
	if err != nil {
		return nil, err
	}
	return &Live{s, r.ID, file}, nil
}

// TakeOver is Begin for a job that may have an Interrupted record.
func (s Store) TakeOver(r *Record) (*Live, error) {
	for _, dir := range []string{s.RunningDir, s.DoneDir} {
		_ = os.Remove(filepath.Join(dir, r.ID+draftSuffix)) // if one stays, publish says so
	}
	file, err := publish(s.RunningDir, r, os.Rename)
	if err != nil {
		return nil, err
	}
	return &Live{s, r.ID, file}, nil
}

// Save stores the record of a job that has ended.
func (s Store) Save(r *Record) error {
	live, err := s.TakeOver(r)
	if err != nil {
		return err
	}
	return live.Finish(r)
}

// Update replaces the record.
func (l *Live) Update(r *Record) error {
	file, err := publish(l.store.RunningDir, r, os.Rename)
	if err == nil {
		err, l.file = l.file.Close(), file
	}
	return err
}

// Finish stores the job's last record.
func (l *Live) Finish(r *Record) error {
	file, err := publish(l.store.DoneDir, r, os.Rename)
	if err == nil {
		err = file.Close()
	}
	// Even after an error, since a record left running would show the job as killed.
	if l.store.RunningDir != l.store.DoneDir || err != nil {
		_ = os.Remove(filepath.Join(l.store.RunningDir, l.id+recordSuffix))
	}
	return cmp.Or(err, l.file.Close())
}

// Leave lets go of a record, which stays as it is for whoever takes over.
func (l *Live) Leave() error { return l.file.Close() }

// publish writes and locks a record before it has its name. Only its user can read it.
func publish(dir string, r *Record, rename func(from, to string) error) (*os.File, error) {
	data, err := r.Encode()
	if err != nil {
		return nil, err
	}
	draft := filepath.Join(dir, r.ID+draftSuffix)
	file, err := create(draft)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o700); err == nil {
			file, err = create(draft)
		}
	}
	if err != nil {
		return nil, err
	}
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) // isHeld copes with a file system without locks
	if _, err = file.Write(data); err == nil {
		err = rename(draft, filepath.Join(dir, r.ID+recordSuffix))
	}
	if err != nil {
		_, _ = file.Close(), os.Remove(draft)
		return nil, err
	}
	return file, nil
}

func create(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// isHeld reports whether a running job's record still has its process.
func isHeld(file *os.File, machine string, written time.Time) bool {
	err := syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	lockProvesNothing := err != nil || machine != ThisMachine()
	return errors.Is(err, syscall.EWOULDBLOCK) || lockProvesNothing && time.Since(written) < longestSilence
}

// AwaitKill returns true once the job is asked to stop, and false when ctx ends.
// Any goroutine may call it.
func (l *Live) AwaitKill(ctx context.Context) bool { return l.AwaitKillEvery(ctx, pollInterval) }

// AwaitKillEvery is AwaitKill that looks once in each interval.
func (l *Live) AwaitKillEvery(ctx context.Context, interval time.Duration) bool {
	request := filepath.Join(l.store.RunningDir, l.id+killSuffix)
	return poll(ctx, interval, func() bool {
		info, err := os.Lstat(request)
		return err == nil && isMine(info)
	})
}

func poll(ctx context.Context, interval time.Duration, done func() bool) bool {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return false
		case <-ticker.C:
			if done() {
				return true
			}
		}
	}
}

// Kill asks a job to stop, and returns how it ended: one that is committing still succeeds.
func (s Store) Kill(ctx context.Context, id tracker.JobID) (State, error) {
	request := filepath.Join(s.RunningDir, id.String()+killSuffix)
	if file, err := create(request); err == nil {
		_ = file.Close() // it is empty
	} else if !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, killPatience)
	defer cancel()
	var record *Record
	var err error
	if !poll(ctx, pollInterval, func() bool {
		record, err = s.Get(ctx, id)
		return err != nil || record.State != Running
	}) {
		return "", fmt.Errorf("%v has not stopped yet; if its process is suspended, it will when that resumes", id)
	}
	_ = os.Remove(request) // or Prune will
	if err != nil {
		return "", err
	}
	return record.State, nil
}
