package commit

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"syscall"

	"github.com/howdah-mr/howdah/internal/vfs"
)

func cannotReplace(output vfs.Path, reason string) error {
	return fmt.Errorf("-overwrite will not replace %s, because %s; choose another output directory", output, reason)
}

// checkReplaceable refuses what is not a directory that can be renamed.
func (o *Output) checkReplaceable(dir string) error {
	info, err := os.Lstat(dir)
	parent, parentErr := os.Stat(filepath.Dir(dir))
	switch {
	case err != nil || parentErr != nil:
		return errors.Join(err, parentErr)
	case !info.IsDir():
		return cannotReplace(o.path, "it is "+vfs.Kind(info.Mode())+", not a directory")
	case dir == "/":
		return cannotReplace(o.path, "it is the root directory")
	case info.Sys().(*syscall.Stat_t).Dev != parent.Sys().(*syscall.Stat_t).Dev:
		return cannotReplace(o.path, "a file system is mounted there")
	}
	if err := (vfs.Local{}).Access(dir, vfs.Writable); errors.Is(err, os.ErrPermission) {
		return cannotReplace(o.path, "you may not write to it")
	} else if err != nil {
		return o.cannotCreate(err)
	}
	return nil
}

// Spare fails if committing would delete one of some paths, each of which comes with what it is.
func (o *Output) Spare(paths iter.Seq2[string, vfs.Path]) error {
	if !o.options.Overwrite {
		return nil
	}
	for what, path := range paths {
		if o.path.Real() == path.Real() {
			return cannotReplace(o.path, "it is "+what)
		}
		if !path.PassesThrough(o.path) && !o.holdsByAnotherName(path) {
			continue
		}
		// A path that a command is yet to make is not lost.
		if _, err := path.FS.Lstat(path.Name); err == nil {
			return cannotReplace(o.path, fmt.Sprintf("it holds %s, %s", what, path))
		}
	}
	return nil
}

// replace puts the result in the place of target, which goes with the staging directory.
func (o *Output) replace(target string) error {
	if err := o.checkReplaceable(target); err != nil {
		return err
	}
	result := o.staged(o.missing)
	if err := o.disk.exchange(result, target); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	aside := o.asidePath(target)
	if err := o.disk.renameNoReplace(target, aside); err != nil {
		return err
	}
	if err := o.disk.renameNoReplace(result, target); err != nil {
		if undoErr := o.disk.renameNoReplace(aside, target); undoErr != nil {
			return fmt.Errorf("%w; the old output is now %s", err, aside)
		}
		return err
	}
	o.setAside = aside
	return nil
}

// asidePath is not in the staging directory, which the next job would delete if we died between two renames.
func (o *Output) asidePath(target string) string {
	return filepath.Join(filepath.Dir(target), ".replaced-by-"+o.options.JobID)
}
