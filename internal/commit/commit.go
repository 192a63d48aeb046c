// Package commit makes a job's output directory appear whole and synced, or not
// at all.
//
// Everything is built in a private directory in the output's nearest existing
// ancestor. For the output /data/new/out, where /data/new is missing:
//
//	/data/.howdah-JOB-.../ATTEMPT/part-00000    written by each attempt
//	/data/.howdah-JOB-.../_result/new/out/      filled from the winners by Commit
//
// One rename of _result/new then publishes the output with its missing parents.
//
// An output on a remote file system is built by a protocol instead.
package commit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/dirlock"
	"github.com/howdah-mr/howdah/internal/vfs"
)

const (
	resultDirName = "_result"
	successMarker = vfs.SuccessMarker
	interimSuffix = ".interim"
)

// ErrExists matches the error for an output path that is taken.
var ErrExists = errors.New("output directory already exists")

// existsError keeps Hadoop's wording, since scripts look for it.
type existsError struct{ output vfs.Path }

func (e existsError) Error() string {
	return "Output directory " + e.output.URI() + " already exists\n" +
		"Choose another, or add -overwrite (" + conf.Overwrite.Name() + "=true) to replace it once the job has succeeded"
}

func (existsError) Unwrap() error { return ErrExists }

// Options describes the output to be made.
type Options struct {
	JobID       string
	MarkSuccess bool // write an empty _SUCCESS
	// Overwrite lets a directory at the output's path give way to the new one, at Commit.
	Overwrite bool
	// Umask holds the permission bits to take from everything in the output,
	// except that directories stay usable by their owner.
	Umask fs.FileMode
	// ExactModes also grants the bits outside Umask, whatever the process's own
	// umask is. It makes no file executable.
	ExactModes bool
}

// Output is an output directory being built. Its methods may be called
// concurrently.
type Output struct {
	path    vfs.Path
	options Options
	disk    disk
	remote  *remoteOutput // nil on a disk, which the next fields are for

	ancestor string   // the nearest directory above path that existed at Begin
	missing  []string // the names that lead from there to path
	staging  stagingDir
	setAside string // the old output, if it could not be exchanged for the new

	mu       sync.Mutex // orders Commit and Abort
	finished bool
}

type stagingDir interface {
	Path() string
	Intact() (bool, error)
	Remove() error
}

// Begin starts building output, which must not exist unless it is to be
// overwritten, and removes what dead jobs left in the same place. The caller must
// end with Commit or Abort.
func Begin(output vfs.Path, o Options) (*Output, error) {
	local, onDisk := output.OnDisk()
	if !onDisk {
		return beginRemote(output, o)
	}
	out := &Output{path: output, options: o, disk: localDisk{}}
	var err error
	if out.ancestor, out.missing, err = nearestAncestor(output.FS, local.Name); err != nil {
		return nil, out.cannotCreate(err)
	}
	if len(out.missing) == 0 {
		if !o.Overwrite {
			return nil, existsError{output}
		}
		if err := out.checkReplaceable(local.Name); err != nil {
			return nil, err
		}
		out.ancestor, out.missing = filepath.Dir(local.Name), []string{filepath.Base(local.Name)}
	}
	for dead := range dirlock.Abandoned(out.ancestor, vfs.StagingPrefix) {
		_ = dead.Remove() // no reason to stop this job; the next will try again
	}
	if out.staging, err = dirlock.Create(out.ancestor, vfs.StagingPrefix+o.JobID); err != nil {
		return nil, out.cannotCreate(fmt.Errorf("cannot write in %s: %w", vfs.FromDisk(output.FS, out.ancestor), vfs.WithoutPath(err)))
	}
	// Made by a plain mkdir, these inherit the ancestor's group and default ACL.
	if err := os.MkdirAll(out.staged(out.missing), 0o777); err != nil {
		return nil, errors.Join(out.cannotCreate(vfs.WithoutPath(err)), out.Abort())
	}
	return out, nil
}

// nearestAncestor splits a path on disk into what exists and the names that do
// not. Errors name it as fsys does.
func nearestAncestor(fsys vfs.FS, path string) (ancestor string, missing []string, err error) {
	for ; ; path = filepath.Dir(path) {
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			missing = slices.Insert(missing, 0, filepath.Base(path))
			continue
		}
		if err != nil || len(missing) == 0 {
			return path, nil, vfs.WithoutPath(err)
		}
		if info.Mode()&fs.ModeSymlink != 0 {
			if info, err = vfs.Stat(vfs.FromDisk(fsys, path)); err != nil {
				return "", nil, err
			}
		}
		if !info.IsDir() {
			return "", nil, fmt.Errorf("%s is %s, not a directory", vfs.FromDisk(fsys, path), vfs.Kind(info.Mode()))
		}
		return path, missing, nil
	}
}

// StagingDir returns the directory that holds everything until Commit, or "" if that is not on a disk.
func (o *Output) StagingDir() string {
	if o.remote != nil {
		return ""
	}
	return o.staging.Path()
}

// AttemptDir returns where an attempt writes. The directory does not exist
// until the attempt makes it, and most map attempts never do. The path is
// local if it can be, so that a command can write there with ordinary calls.
func (o *Output) AttemptDir(attempt string) vfs.Path {
	if o.remote != nil {
		return o.remote.attemptDir(attempt)
	}
	return vfs.Path{FS: vfs.Local{}, Name: o.StagingDir()}.Join(attempt)
}

// InterimDir returns where an attempt writes what only a later job reads. Nothing
// there is published.
func (o *Output) InterimDir(attempt string) vfs.Path {
	if o.remote != nil {
		return o.remote.staged(attempt + interimSuffix)
	}
	return o.AttemptDir(attempt + interimSuffix)
}

// Discard frees the space taken by an attempt that will not win.
func (o *Output) Discard(attempt string) error {
	if o.remote != nil {
		return o.remote.discard(attempt)
	}
	return errors.Join(dirlock.RemoveAll(o.AttemptDir(attempt).Name), dirlock.RemoveAll(o.InterimDir(attempt).Name))
}

// Commit publishes the files of the winning attempts, which must have stopped
// writing. Where two use one name, the earlier winner keeps it; the other file
// is dropped if it is identical, and kept as NAME.ATTEMPT if not.
//
// An error means that nothing was published, and is [ErrExists] if the path was
// taken since Begin. Either way the staging directory is removed.
func (o *Output) Commit(winners []string) (warnings []string, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.finished {
		return nil, fmt.Errorf("the output %s was already committed or aborted", o.path)
	}
	if o.finished = true; o.remote != nil {
		return o.commitRemote(0, winners)
	}

	warnings, err = o.commit(winners)
	if err != nil && !errors.Is(err, ErrExists) {
		err = o.cannotCreate(err)
	}
	cleanupErr := o.staging.Remove()
	if err != nil {
		return nil, errors.Join(err, cleanupErr)
	}
	warnOfLeftOver := func(dir string, err error) {
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("the output is complete, but %s is left over: %v", dir, err))
		}
	}
	if warnOfLeftOver(o.StagingDir(), cleanupErr); o.setAside != "" {
		warnOfLeftOver(o.setAside, dirlock.RemoveAll(o.setAside))
	}
	return warnings, nil
}

func (o *Output) commit(winners []string) (warnings []string, err error) {
	// Attempts make their directories with mkdir -p, which would hide the loss.
	if intact, err := o.staging.Intact(); err != nil {
		return nil, err
	} else if !intact {
		return nil, fmt.Errorf("%s was removed while the job ran", o.StagingDir())
	}
	// Nobody sees the marker before the rename, so it shares the parts' sync.
	if o.options.MarkSuccess {
		if err := o.disk.createEmpty(filepath.Join(o.staged(o.missing), successMarker)); err != nil {
			return nil, err
		}
	}
	if warnings, err = o.gather(winners); err != nil {
		return nil, err
	}
	if err := o.sealTree(o.staged(o.missing[:1])); err != nil {
		return nil, err
	}
	parent, err := o.publish()
	if err != nil {
		return nil, err
	}
	// Readers may be using the output by now, so it is too late to take it back.
	if err := o.disk.syncDir(parent); err != nil {
		warnings = append(warnings, fmt.Sprintf("the output is complete, but may not survive a power failure: %v", err))
	}
	return warnings, nil
}

// publish renames the highest directory that is still missing into place, and
// returns its parent. Other jobs may have made some of them since Begin.
func (o *Output) publish() (parent string, err error) {
	parent = o.ancestor
	for depth, name := range o.missing {
		target := filepath.Join(parent, name)
		if err := o.disk.renameNoReplace(o.staged(o.missing[:depth+1]), target); !errors.Is(err, fs.ErrExist) {
			return parent, err
		}
		parent = target
	}
	if o.options.Overwrite {
		return filepath.Dir(parent), o.replace(parent)
	}
	return "", existsError{o.path}
}

// Abort removes everything that is not published. After Commit it does nothing.
func (o *Output) Abort() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.finished = true; o.remote != nil {
		return o.abortRemote()
	}
	return o.staging.Remove()
}

// staged returns where the directory at names below the ancestor is being built.
func (o *Output) staged(names []string) string {
	return filepath.Join(o.StagingDir(), resultDirName, filepath.Join(names...))
}

func (o *Output) cannotCreate(cause error) error {
	return fmt.Errorf("cannot create the output directory %s: %w", o.path, cause)
}
