package commit

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
)

// faultyDisk logs its operations and fails the one numbered failAt, counting from 1.
type faultyDisk struct {
	localDisk
	failAt int

	mu  sync.Mutex
	log []string
}

func (d *faultyDisk) do(operation, path string, act func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.log = append(d.log, operation+" "+filepath.Base(path)); len(d.log) == d.failAt {
		return syscall.EIO
	}
	return act()
}

func (d *faultyDisk) readDir(dir string) (entries []fs.DirEntry, err error) {
	err = d.do("list", dir, func() error {
		entries, err = d.localDisk.readDir(dir)
		return err
	})
	return entries, err
}

func (d *faultyDisk) createEmpty(path string) error {
	return d.do("create", path, func() error { return d.localDisk.createEmpty(path) })
}

func (d *faultyDisk) renameNoReplace(source, target string) error {
	return d.do("rename", target, func() error { return d.localDisk.renameNoReplace(source, target) })
}

func (d *faultyDisk) seal(path string, finalMode func(fs.FileMode) fs.FileMode) error {
	return d.do("sync", path, func() error { return d.localDisk.seal(path, finalMode) })
}

func (d *faultyDisk) syncDir(dir string) error {
	return d.do("sync", dir, func() error { return d.localDisk.syncDir(dir) })
}

func commitOn(t *testing.T, d disk) (dir string, warnings []string, err error) {
	dir = vfstest.New(t, nil)
	out := begin(t, dir+"/new/out", Options{MarkSuccess: true}, vfstest.Tree{
		"a/part-0": "0", "a/side/log": "a", "b/part-1": "1", "b/side/log": "b",
	})
	out.disk = d
	warnings, err = out.Commit([]string{"a", "b"})
	return dir, warnings, err
}

func TestEveryFailureIsAllOrNothing(t *testing.T) {
	for failAt := 1; ; failAt++ {
		dir, warnings, err := commitOn(t, &faultyDisk{failAt: failAt})
		if errors.Is(err, syscall.EIO) {
			vfstest.Want(t, dir, nil)
			continue
		}
		// Only the last sync, which follows the rename, may fail without failing the job.
		if err != nil || !strings.Contains(strings.Join(warnings, "\n"), "power failure") {
			t.Fatalf("with operation %d failing, Commit = %q, %v", failAt, warnings, err)
		}
		vfstest.Want(t, dir, vfstest.Tree{
			"new/out/_SUCCESS": "", "new/out/part-0": "0", "new/out/part-1": "1", "new/out/side/log": "a", "new/out/side/log.b": "b",
		})
		return
	}
}

func TestEverythingIsSyncedBeforeItAppears(t *testing.T) {
	d := &faultyDisk{}
	dir, _, err := commitOn(t, d)
	vfstest.Must(t, err)
	before, last := d.log[:len(d.log)-2], d.log[len(d.log)-2:]
	if want := []string{"rename new", "sync " + filepath.Base(dir)}; !slices.Equal(last, want) {
		t.Errorf("the commit ends with %q, want %q", last, want)
	}
	afterLastMove := before[slices.Index(before, "rename log.b"):]
	for _, name := range []string{"new", "out", "_SUCCESS", "part-0", "part-1", "side", "log", "log.b"} {
		if !slices.Contains(afterLastMove, "sync "+name) {
			t.Errorf("%s is not synced in %q", name, d.log)
		}
	}
}
