package worker

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/howdah-mr/howdah/internal/dirlock"
)

// disk makes attempts' working directories in one scratch directory.
//
// Making and removing one costs a tenth of starting a small program, so one that
// an attempt left untouched is renamed for the next.
type disk struct {
	root   string
	links  []string // the job's copies of the shipped files
	tmpDir string   // absolute, or relative to a working directory

	mutex sync.Mutex
	spare []*attemptDir
}

type attemptDir struct {
	disk  *disk
	path  string
	fresh []fs.FileInfo // of what owned lists, before any attempt ran
}

func (d *attemptDir) tmpPath() string {
	if filepath.IsAbs(d.disk.tmpDir) {
		return d.disk.tmpDir
	}
	return filepath.Join(d.path, d.disk.tmpDir)
}

// owned lists the directory, and those in it on the way to the temporary one.
func (d *attemptDir) owned() []string {
	paths := []string{d.path}
	for dir := d.disk.tmpDir; dir != "." && filepath.IsLocal(dir); dir = filepath.Dir(dir) {
		paths = append(paths, filepath.Join(d.path, dir))
	}
	return paths
}

func (k *disk) takeSpare() (spare *attemptDir) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if n := len(k.spare); n > 0 {
		spare, k.spare = k.spare[n-1], k.spare[:n-1]
	}
	return spare
}

func (k *disk) newDir(name string) (*attemptDir, error) {
	d := &attemptDir{disk: k, path: filepath.Join(k.root, name)}
	if spare := k.takeSpare(); spare != nil && os.Rename(spare.path, d.path) == nil {
		d.fresh = spare.fresh
		return d, nil
	}
	if err := os.Mkdir(d.path, 0o777); err != nil {
		return nil, err
	}
	for _, target := range k.links {
		if err := os.Symlink(target, filepath.Join(d.path, filepath.Base(target))); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(d.tmpPath(), 0o777); err != nil {
		return nil, err
	}
	// Backdated, a directory shows any change to its entries, however coarse the clock.
	for _, path := range d.owned() {
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute)); err != nil {
			return nil, err
		}
		info, err := os.Lstat(path)
		if err != nil {
			return nil, err
		}
		d.fresh = append(d.fresh, info)
	}
	return d, nil
}

func (d *attemptDir) untouched() bool {
	for i, path := range d.owned() {
		info, err := os.Lstat(path)
		if err != nil || info.Mode() != d.fresh[i].Mode() || !info.ModTime().Equal(d.fresh[i].ModTime()) {
			return false
		}
	}
	return true
}

func (d *attemptDir) release() {
	if !d.untouched() {
		_ = dirlock.RemoveAll(d.path) // what resists is reported when the job's scratch space goes
		return
	}
	d.disk.mutex.Lock()
	defer d.disk.mutex.Unlock()
	d.disk.spare = append(d.disk.spare, d)
}
