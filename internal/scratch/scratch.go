// Package scratch gives a job private directories on local disks, and removes
// those that killed jobs left behind.
package scratch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/dirlock"
	"github.com/howdah-mr/howdah/internal/vfs"
)

const jobDirPrefix = "howdah-"

// Options says where scratch space may go. Relative paths start at the
// process's directory.
type Options struct {
	// TmpDir is the parent of the default local directory. If a local directory
	// lies under it, it is made private and must belong to this user.
	TmpDir    string
	LocalDirs []string
	JobID     string
}

// For returns the options that settings give.
func For(s *conf.Settings, jobID string) Options {
	return Options{TmpDir: conf.TmpDir.Get(s), LocalDirs: conf.LocalDirs.Get(s), JobID: jobID}
}

// Space is one job's scratch directories.
type Space struct {
	dirs    []*dirlock.Dir
	skipped []error
}

// Open makes a directory for the job in each usable local directory, after
// clearing it of this user's dead jobs. It fails only if none is usable.
func Open(o Options) (*Space, error) {
	if len(o.LocalDirs) == 0 {
		return nil, errors.New("no local directory is set for scratch files")
	}
	s := &Space{}
	for _, localDir := range o.LocalDirs {
		dir, err := makeJobDir(localDir, o)
		if err != nil {
			s.skipped = append(s.skipped, fmt.Errorf("cannot keep scratch files in %s: %w", localDir, err))
			continue
		}
		s.dirs = append(s.dirs, dir)
	}
	if len(s.dirs) == 0 {
		return nil, errors.Join(s.skipped...)
	}
	return s, nil
}

func makeJobDir(localDir string, o Options) (*dirlock.Dir, error) {
	parent, err := vfs.Resolver{}.Resolve(localDir)
	if err != nil {
		return nil, err
	}
	if tmpDir, err := (vfs.Resolver{}).Resolve(o.TmpDir); err == nil && contains(tmpDir.Name, parent.Name) {
		if err := ensurePrivate(tmpDir.Name); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(parent.Name, 0o777); err != nil {
		return nil, err
	}
	reclaim(parent.Name)
	return dirlock.Create(parent.Name, jobDirPrefix+o.JobID)
}

func contains(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Dirs returns the job's directories as absolute paths. There is at least one.
func (s *Space) Dirs() []string {
	paths := make([]string, len(s.dirs))
	for i, dir := range s.dirs {
		paths[i] = dir.Path()
	}
	return paths
}

// Skipped says why each unusable local directory was passed over.
func (s *Space) Skipped() []error { return s.skipped }

// Close removes the job's directories. It may be called again.
func (s *Space) Close() error {
	var problems []error
	for _, dir := range s.dirs {
		problems = append(problems, dir.Remove())
	}
	return errors.Join(problems...)
}
