package fsshell

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/howdah-mr/howdah/internal/vfs"
)

// item is a path that a command works on.
type item struct {
	vfs.Path
	shown  string      // in the manner that the user wrote it
	info   fs.FileInfo // nil if nothing is there; of the target, for a link that has one
	isLink bool
	// missed marks an operand that had to exist. It still counts as one, and fails in its turn.
	missed bool
}

func newItem(p vfs.Path, shown string, own fs.FileInfo) item {
	it := item{Path: p, shown: shown, info: own, isLink: own.Mode()&fs.ModeSymlink != 0}
	if it.isLink {
		if target, err := p.FS.Stat(p.Name); err == nil {
			it.info = target
		}
	}
	return it
}

// lookUp describes p, which need not exist.
func lookUp(p vfs.Path, shown string) (item, error) {
	own, err := p.FS.Lstat(p.Name)
	if vfs.IsAbsent(err) {
		return item{Path: p, shown: shown}, nil
	} else if err != nil {
		return item{}, blame(shown, err)
	}
	return newItem(p, shown, own), nil
}

func (it item) exists() bool { return it.info != nil }

func (it item) isDir() bool { return it.exists() && it.info.IsDir() }

// isTree reports whether it is a directory in its own right.
func (it item) isTree() bool { return it.isDir() && !it.isLink }

// checkRegular is for what a command comes upon by itself: a pipe or device might never end.
func (it item) checkRegular() error {
	switch mode := it.info.Mode(); {
	case mode.IsRegular():
		return nil
	case mode&fs.ModeSymlink != 0:
		return it.blame(errors.New("it is a symbolic link that leads nowhere"))
	default:
		return it.blame(fmt.Errorf("it is %s, not a file or directory", vfs.Kind(mode)))
	}
}

func (it item) details() vfs.Details { return it.FS.Details(it.info) }

// blame attributes err, which may be nil, to the item.
func (it item) blame(err error) error { return blame(it.shown, err) }

func (it item) child(name string) (item, error) {
	return lookUp(it.Join(name), it.shownChild(name))
}

func (it item) shownChild(name string) string {
	if it.shown == "." {
		return name
	}
	return strings.TrimSuffix(it.shown, "/") + "/" + name
}

func (it item) listedChild(entry fs.DirEntry) (item, error) {
	if !it.IsRemote() {
		return it.child(entry.Name())
	}
	info, err := entry.Info()
	return item{Path: it.Join(entry.Name()), shown: it.shownChild(entry.Name()), info: info}, err
}

// children lists a directory as Hadoop would see it, in byte order.
func (it item) children() ([]item, error) { return it.childrenExcept(isBookkeeping) }

func (it item) childrenExcept(skip func(name string) bool) ([]item, error) {
	entries, err := it.FS.ReadDir(it.Name)
	if err != nil {
		return nil, it.blame(err)
	}
	items := make([]item, 0, len(entries))
	for _, entry := range entries {
		if skip(entry.Name()) {
			continue
		}
		child, err := it.listedChild(entry)
		if err != nil {
			return nil, err
		}
		if child.exists() {
			items = append(items, child)
		}
	}
	return items, nil
}

// isBookkeeping knows the checksums that Hadoop leaves on a local disk, and
// the unfinished output of jobs.
func isBookkeeping(name string) bool {
	return strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".crc") || strings.HasPrefix(name, vfs.StagingPrefix)
}

// checksumOf names the file in which Hadoop would keep the checksums of p.
// Left behind, it would make Hadoop refuse the next file of that name.
func checksumOf(p vfs.Path) string { return p.Parent().Join("." + p.Base() + ".crc").Name }

// dropChecksum has nothing to do on a remote file system, and seldom anything on a disk.
func dropChecksum(p vfs.Path) {
	if !p.IsRemote() {
		_ = p.FS.Remove(checksumOf(p))
	}
}

// enter returns a directory's children and their ancestors, unless links have led in a circle.
func (it item) enter(above vfs.Ancestors) ([]item, vfs.Ancestors, error) {
	above, err := above.Enter(it.Path, it.info)
	if err != nil {
		return nil, nil, err
	}
	children, err := it.children()
	return children, above, err
}
