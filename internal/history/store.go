package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/dirlock"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// A job's files are its id and one of these.
const (
	recordSuffix = ".json"
	draftSuffix  = ".tmp"
	killSuffix   = ".kill"
)

// ErrNotFound says that there is no record of a job.
var ErrNotFound = errors.New("no such job")

// ThisMachine returns the host's name, if it has one.
var ThisMachine = sync.OnceValue(func() string {
	name, _ := os.Hostname()
	return name
})

// Store is one user's records.
type Store struct {
	RunningDir, DoneDir string
	MaxAge              time.Duration
}

// Open returns the store that settings name. It touches no file.
func Open(s *conf.Settings) (Store, error) {
	running, runningErr := LocalDir(s, conf.HistoryDir)
	done, doneErr := LocalDir(s, conf.HistoryDoneDir)
	return Store{running, done, conf.HistoryMaxAge.Get(s)}, cmp.Or(runningErr, doneErr)
}

// LocalDir returns the directory for records that a property names.
func LocalDir(s *conf.Settings, p conf.Property[string]) (string, error) {
	if err := p.Defined(s); err != nil {
		return "", err
	}
	dir, err := vfs.LocalName(p.Get(s))
	if err != nil {
		return "", p.Invalid(s, "history is kept only in a local directory: "+err.Error())
	}
	return dir, nil
}

// Get returns a job's record. A job whose process has died is Killed.
func (s Store) Get(_ context.Context, id tracker.JobID) (*Record, error) {
	// A job may end between two looks.
	for _, dir := range []string{s.DoneDir, s.RunningDir, s.DoneDir} {
		path := filepath.Join(dir, id.String()+recordSuffix)
		record, err := read(path)
		for errors.Is(err, errReplaced) {
			record, err = read(path)
		}
		if err == nil {
			return record, nil
		} else if !isAbsent(err) {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
	}
	return nil, ErrNotFound
}

// Interrupted returns the record of a job as it stood when its process died, or nil.
func (s Store) Interrupted(id tracker.JobID) *Record {
	var record *Record
	err := inspect(filepath.Join(s.RunningDir, id.String()+recordSuffix), func(found *Record, _ *os.File, _ os.FileInfo) error {
		record = found
		return nil
	})
	if err != nil || record.State != Running {
		return nil
	}
	return record
}

// Has reports whether a job has a record, even one that cannot be read.
func (s Store) Has(id tracker.JobID) bool {
	return slices.ContainsFunc([]string{s.RunningDir, s.DoneDir}, func(dir string) bool {
		_, err := os.Lstat(filepath.Join(dir, id.String()+recordSuffix))
		return err == nil
	})
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

var errReplaced = errors.New("it has been replaced")

func read(path string) (record *Record, err error) {
	err = inspect(path, func(found *Record, file *os.File, info os.FileInfo) error {
		if record = found; record.State == Running && !isHeld(file, record.Machine, info.ModTime()) {
			if now, err := os.Lstat(path); err != nil || !os.SameFile(now, info) {
				return errReplaced
			}
			record.abandon(info.ModTime())
		}
		return nil
	})
	return record, err
}

// inspect visits a record while its file is open.
func inspect(path string, visit func(*Record, *os.File, os.FileInfo) error) error {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// Replaying a record runs its commands.
	if !isMine(info) {
		return fmt.Errorf("it belongs to another user (uid %d)", dirlock.Owner(info))
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	record, err := Decode(data)
	if err != nil {
		return err
	}
	record.File = path
	return visit(record, file, info)
}

func (r *Record) abandon(lastSeen time.Time) {
	r.State, r.Finished, r.Failure = Killed, lastSeen.UnixMilli(), "the process that ran the job died"
	for i := range r.Attempts {
		if a := &r.Attempts[i]; a.State == Running {
			a.State, a.Finished = Killed, r.Finished
		}
	}
}

// List returns the running jobs, or all, oldest first, as headings.
// Its error tells of the records that it had to leave out.
func (s Store) List(ctx context.Context, all bool) ([]*Record, error) { return s.list(ctx, all, s.Get) }

func (s Store) list(ctx context.Context, all bool, get func(context.Context, tracker.JobID) (*Record, error)) (records []*Record, err error) {
	dirs := []string{s.RunningDir}
	if all {
		dirs = append(dirs, s.DoneDir)
	}
	seen := map[tracker.JobID]bool{}
	for _, dir := range dirs {
		entries, dirErr := os.ReadDir(dir)
		if !isAbsent(dirErr) {
			err = errors.Join(err, dirErr)
		}
		for _, entry := range entries {
			id, suffix := parseName(entry.Name())
			if suffix != recordSuffix || seen[id] {
				continue
			}
			seen[id] = true
			switch record, getErr := get(ctx, id); {
			case errors.Is(getErr, ErrNotFound): // just pruned
			case getErr != nil:
				err = errors.Join(err, getErr)
			case all || record.State == Running:
				records = append(records, record.Heading())
			}
		}
	}
	SortByAge(records)
	return records, err
}

// parseName gives no suffix for a file that is not a job's.
func parseName(name string) (id tracker.JobID, suffix string) {
	suffix = filepath.Ext(name)
	id, err := tracker.ParseJobID(strings.TrimSuffix(name, suffix))
	if err != nil || suffix != recordSuffix && suffix != draftSuffix && suffix != killSuffix {
		return id, ""
	}
	return id, suffix
}
