package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/vfs"
)

func (e *examination) siteFiles(loadErr error) {
	const topic, fix = "settings", "correct or remove it; howdah conf check says more"
	if loadErr != nil {
		e.fail(topic, "correct or remove the file", "%v", loadErr)
		return
	}
	for _, err := range append(plan.Check(e.settings), e.settings.Validate()) {
		if err != nil {
			e.fail(topic, fix, "%v", err)
		}
	}
	for _, warning := range e.settings.Warnings() {
		e.warn(topic, fix, "%s", warning)
	}
}

// usable returns the directory's nearest ancestor that exists, unless files cannot be made there.
func (e *examination) usable(dir string) (string, error) {
	dir, err := vfs.LocalName(dir)
	for ; err == nil; dir = filepath.Dir(dir) {
		switch info, statErr := fs.Stat(e.Root, cmp.Or(dir[1:], ".")); {
		case statErr != nil && dir != "/":
			continue
		case statErr == nil && !info.IsDir():
			err = errors.New("not a directory")
		default:
			err = e.Writable(dir)
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", dir, err)
		}
		break
	}
	return dir, err
}

func (e *examination) stateDir() {
	store, err := history.Open(e.settings)
	for _, dir := range []string{conf.StateDir.Get(e.settings), store.RunningDir, store.DoneDir} {
		if err == nil {
			_, err = e.usable(dir)
		}
	}
	if err != nil {
		e.warn("state", "set "+conf.StateDir.Name()+" to a directory that you can write", "jobs will leave no history or logs: %v", err)
	}
}

func (e *examination) scratchSpace() {
	const topic, leastFree = "scratch", 5 << 30
	fix := "point " + conf.LocalDirs.Name() + " at a disk with room for a job's map output"
	usable := 0
	for _, named := range conf.LocalDirs.Get(e.settings) {
		dir, err := e.usable(named)
		if err != nil {
			e.warn(topic, fix, "%s cannot be used: %v", named, err)
			continue
		}
		usable++
		kind, options := e.mountOf(dir)
		if kind == "tmpfs" || kind == "ramfs" {
			e.warn(topic, fix, "%s is held in memory (%s), so spilling there frees none", named, kind)
		} else if free, err := e.FreeBytes(dir); err == nil && free < leastFree {
			e.warn(topic, fix, "%s has only %s free", named, size(free))
		}
		if strings.Contains(","+options+",", ",noexec,") {
			e.warn(topic, "point "+conf.LocalDirs.Name()+" at another disk", "%s is mounted noexec, so shipped programs cannot start", named)
		}
	}
	if usable == 0 {
		e.fail(topic, fix, "no scratch directory can be used, so no job can run")
	}
}

// mountOf returns the type and options of the file system that holds a directory.
func (e *examination) mountOf(dir string) (kind, options string) {
	dir = e.followLinks(dir)
	longest := 0
	for line := range strings.Lines(e.read("/proc/self/mounts")) {
		fields := strings.Fields(line)
		if len(fields) < 4 {
			continue
		}
		// Of two mounts at one place, the later hides the earlier.
		at := strings.TrimSuffix(strings.ReplaceAll(fields[1], `\040`, " "), "/") + "/"
		if strings.HasPrefix(dir+"/", at) && len(at) >= longest {
			kind, options, longest = fields[2], fields[3], len(at)
		}
	}
	return kind, options
}

// followLinks is filepath.EvalSymlinks within Root, for a path that exists and so has no loop.
func (e *examination) followLinks(path string) string {
	if path == "/" {
		return path
	}
	parent := e.followLinks(filepath.Dir(path))
	path = filepath.Join(parent, filepath.Base(path))
	switch target, err := fs.ReadLink(e.Root, path[1:]); {
	case err != nil:
		return path
	case filepath.IsAbs(target):
		return e.followLinks(filepath.Clean(target))
	default:
		return e.followLinks(filepath.Join(parent, target))
	}
}
