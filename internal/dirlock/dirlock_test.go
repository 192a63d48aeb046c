package dirlock

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
)

func create(t *testing.T, parent, prefix string) *Dir {
	t.Helper()
	dir, err := Create(parent, prefix)
	vfstest.Must(t, err)
	return dir
}

func sweep(t *testing.T, parent string) {
	for dir := range Abandoned(parent, "job") {
		if err := dir.Remove(); err != nil {
			t.Error(err)
		}
	}
}

func TestOnlyAbandonedDirectoriesAreReclaimed(t *testing.T) {
	digits := strings.Repeat("0", randomDigits)
	kept := vfstest.Tree{
		"job-notes/":                   "",
		"job-00000000-" + digits + "/": "", // of another host
		"job" + hostTag() + digits:     "-> job-notes",
	}
	parent := vfstest.New(t, kept)
	live, dead, other := create(t, parent, "job"), create(t, parent, "job"), create(t, parent, "other")
	vfstest.Write(t, dead.Path(), vfstest.Tree{"a/b": "x"})
	dead.release()
	other.release()
	sweep(t, parent)

	vfstest.WantModes(t, live.Path(), map[string]fs.FileMode{".": 0o700})
	vfstest.Must(t, live.Remove())
	vfstest.Must(t, live.Remove())
	kept[filepath.Base(other.Path())+"/"] = ""
	vfstest.Want(t, parent, kept)
}

func TestAnotherUsersDirectoryIsLeft(t *testing.T) {
	dead := create(t, t.TempDir(), "job")
	dead.release()
	if err := os.Chown(dead.Path(), vfstest.Nobody, -1); err != nil || os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	if _, ok := Claim(dead.Path()); ok {
		t.Error("claimed it")
	}
}

func TestSweepNeverTakesANewDirectory(t *testing.T) {
	parent := t.TempDir()
	var done atomic.Bool
	var sweeper sync.WaitGroup
	defer sweeper.Wait()
	defer done.Store(true)
	sweeper.Go(func() {
		for !done.Load() {
			sweep(t, parent)
		}
	})
	for range 500 {
		dir := create(t, parent, "job")
		vfstest.Must(t, os.WriteFile(filepath.Join(dir.Path(), "a"), nil, 0o600))
		vfstest.Want(t, dir.Path(), vfstest.Tree{"a": ""})
		vfstest.Must(t, dir.Remove())
	}
}
