package commit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/howdah-mr/howdah/internal/dirlock"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// Ticket lets processes on other machines write to an output, and finish it.
//
// Whoever commits or aborts first renames the staging directory after their
// grant. That fences off anyone with an earlier grant, whose paths lead nowhere.
// Every step of a commit can be done again, so a later grant finishes what an
// earlier one began.
type Ticket struct {
	Options
	Path     string // on disk
	Ancestor string
	Missing  []string
	Staging  string
	// Result is the inode of the directory that becomes the output, which shows whether it has.
	Result uint64
	// Earlier are the winners of the chain's earlier jobs.
	Earlier []string
	// Remote, if not nil, takes the place of the paths and Result.
	Remote *RemoteTicket
}

// Ticket returns the output's ticket.
func (o *Output) Ticket(earlier []string) (Ticket, error) {
	if o.remote != nil {
		return Ticket{Options: o.options, Earlier: earlier, Remote: o.remote.RemoteTicket}, nil
	}
	t := Ticket{Options: o.options, Ancestor: o.ancestor, Missing: o.missing, Staging: o.StagingDir(), Earlier: earlier}
	t.Path = filepath.Join(append([]string{o.ancestor}, o.missing...)...)
	if info, err := os.Lstat(o.staged(o.missing)); err == nil && !t.ExactModes {
		t.Umask |= fs.ModePerm &^ info.Mode() // this process's own, which made that directory
	}
	var err error
	t.Result, err = inode(o.staged(o.missing))
	return t, err
}

func inode(path string) (uint64, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return 0, err
	}
	return info.Sys().(*syscall.Stat_t).Ino, nil
}

// Detach leaves the output to the holders of its ticket: it outlives this
// process, and Abort no longer touches it.
func (o *Output) Detach() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.remote != nil {
		o.remote.detached = true
		return nil
	}
	return o.staging.(*dirlock.Dir).Detach()
}

// borrowed is a staging directory that is known only by its path.
type borrowed string

func (b borrowed) Path() string { return string(b) }

func (b borrowed) Intact() (bool, error) {
	return isIntact(vfs.Path{FS: vfs.Local{}, Name: string(b)})
}

func (b borrowed) Remove() error { return dirlock.RemoveAll(string(b)) }

// Open returns the output, for attempts to write to.
func (t Ticket) Open() (*Output, error) {
	if t.Remote != nil {
		return t.openRemote()
	}
	return t.at(t.Staging), nil
}

func (t Ticket) at(staging string) *Output {
	return &Output{
		path: vfs.Path{FS: vfs.Local{}, Name: t.Path}, options: t.Options, disk: localDisk{},
		ancestor: t.Ancestor, missing: t.Missing, staging: borrowed(staging),
	}
}

// Check fails unless this process can write to the output.
func (t Ticket) Check() error {
	if t.Remote != nil {
		return t.withRemote((*Output).checkRemote)
	}
	const enterAndWrite = 3
	_, err := os.Lstat(filepath.Join(t.Staging, resultDirName))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot see %s, where the output is to go", t.Ancestor)
	}
	if err == nil {
		err = syscall.Access(t.Staging, enterAndWrite)
	}
	if err != nil {
		return fmt.Errorf("cannot write in %s, where the output is to go: %w", t.Ancestor, vfs.WithoutPath(err))
	}
	return nil
}

// Sweep removes what an attempt has written since the output was finished.
func (t Ticket) Sweep() {
	if t.Remote != nil {
		_ = t.withRemote((*Output).sweepRemote) // nobody is left to tell
		return
	}
	if _, err := os.Lstat(filepath.Join(t.Staging, resultDirName)); errors.Is(err, fs.ErrNotExist) {
		_ = borrowed(t.Staging).Remove() // otherwise the next job there will
	}
}

// Commit is Output.Commit, and succeeds at once if an earlier grant has published the output.
func (t Ticket) Commit(grant int64, winners []string) (warnings []string, err error) {
	if t.Remote != nil {
		err = t.withRemote(func(o *Output) (err error) {
			warnings, err = o.commitRemote(grant, slices.Concat(t.Earlier, winners))
			return err
		})
		return warnings, err
	}
	staging, err := t.take(grant)
	if err != nil {
		return nil, err
	}
	defer t.Sweep()
	o := t.at(staging)
	if found, err := inode(t.Path); err != nil || found != t.Result {
		if staging == "" {
			return nil, o.cannotCreate(fmt.Errorf("%s was removed while the job ran", t.Staging))
		}
		return o.Commit(append(t.Earlier[:len(t.Earlier):len(t.Earlier)], winners...))
	}
	err = errors.Join(o.disk.syncDir(filepath.Dir(t.Path)), o.disk.syncDir(t.Ancestor), dirlock.RemoveAll(o.asidePath(t.Path)))
	if staging != "" {
		err = errors.Join(err, o.staging.Remove())
	}
	return leftOver(err), nil
}

// Abort removes everything that is not published.
func (t Ticket) Abort(grant int64) error {
	if t.Remote != nil {
		return t.withRemote(func(o *Output) error { return o.remote.abort(grant) })
	}
	defer t.Sweep()
	staging, err := t.take(grant)
	if staging == "" || err != nil {
		return err
	}
	return borrowed(staging).Remove()
}
