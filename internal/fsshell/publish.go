package fsshell

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"github.com/howdah-mr/howdah/internal/dirlock"
	"github.com/howdah-mr/howdah/internal/vfs"
)

const (
	copyingSuffix = "._COPYING_"
	// stagedNameBytes leaves room for the suffix in a name of 255 bytes.
	stagedNameBytes = 230
)

// errStageTaken says that the temporary name belongs to something else.
var errStageTaken = errors.New("the temporary name is taken")

// publish has build make a file or tree under a temporary name, then renames it to target.
func (cp copier) publish(target item, build func(staged item) error) error {
	defer cp.unfinished.discard()
	for try := 1; ; try++ {
		staged := item{Path: stagedPath(target.Path, try), shown: target.shown}
		err := build(staged)
		// What has the name may be another copy under way, or even the source.
		if errors.Is(err, errStageTaken) {
			continue
		}
		if err == nil {
			err = cp.unfinished.finish(target.Path, cp.overwrite)
		}
		return target.blame(err)
	}
}

func stagedPath(target vfs.Path, try int) vfs.Path {
	name := target.Base()
	if len(name) > stagedNameBytes {
		name = strings.ToValidUTF8(name[:stagedNameBytes], "")
	}
	if try > 1 {
		name += "." + strconv.Itoa(try)
	}
	return target.Parent().Join(name + copyingSuffix)
}

// unfinished is the copy under way. All that adds to it holds the lock, so that
// an interruption leaves nothing behind.
type unfinished struct {
	mu        sync.Mutex
	root      vfs.Path // zero between copies
	abandoned bool
}

// create makes a part of the copy with makeNew. The first part is its root.
func (u *unfinished) create(p vfs.Path, makeNew func(name string) error) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.abandoned {
		return errInterrupted
	}
	err := makeNew(p.Name)
	switch {
	case u.root.FS != nil:
	case err == nil:
		u.root = p
	case errors.Is(err, fs.ErrExist):
		return errStageTaken
	}
	return err
}

func (u *unfinished) finish(target vfs.Path, overwrite bool) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.abandoned {
		return errInterrupted
	}
	rename := target.FS.Rename
	if overwrite {
		rename = target.FS.Replace
	}
	if err := rename(u.root.Name, target.Name); errors.Is(err, fs.ErrExist) {
		return errExists
	} else if err != nil {
		return err
	}
	u.root = vfs.Path{}
	_ = target.FS.Remove(checksumOf(target)) // there is seldom one
	return nil
}

// discard removes what has not been finished. The failure that led here is the one to report.
func (u *unfinished) discard() {
	u.mu.Lock()
	defer u.mu.Unlock()
	if local, onDisk := u.root.OnDisk(); onDisk {
		_ = dirlock.RemoveAll(local.Name) // a copy may have kept read-only directories
	} else if u.root.FS != nil {
		_ = u.root.FS.RemoveAll(u.root.Name)
	}
	u.root = vfs.Path{}
}

func (u *unfinished) abandon() {
	u.mu.Lock()
	u.abandoned = true
	u.mu.Unlock()
	u.discard()
}
