package vfs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"syscall"
)

// Stat describes p, following symbolic links. A link that leads nowhere is an
// error that says so, and is not [fs.ErrNotExist].
func Stat(p Path) (fs.FileInfo, error) {
	info, err := p.FS.Stat(p.Name)
	if links, ok := p.FS.(interface{ ReadLink(string) (string, error) }); ok && IsAbsent(err) {
		if target, err := links.ReadLink(p.Name); err == nil {
			return nil, fmt.Errorf("%s is a symbolic link to %s, which does not exist", p, target)
		}
	}
	return info, err
}

// StatEntry is [Stat] for a path that a directory's entry has led to.
func StatEntry(p Path, entry fs.DirEntry) (fs.FileInfo, error) {
	if p.IsRemote() {
		return entry.Info()
	}
	return Stat(p)
}

// IsAbsent reports whether err says that nothing has the name.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Ancestors is the chain of directories that a walk is inside. It lets a walk
// follow symbolic links without going round for ever.
type Ancestors []fs.FileInfo

// Enter returns the chain with dir added, or an error if dir is already on it.
func (a Ancestors) Enter(dir Path, info fs.FileInfo) (Ancestors, error) {
	if slices.ContainsFunc(a, func(above fs.FileInfo) bool { return os.SameFile(above, info) }) {
		return nil, fmt.Errorf("%s is a symbolic link loop: it leads back to a directory that contains it", dir)
	}
	return append(slices.Clip(a), info), nil
}

// Kind names a type of file for a message: "a pipe", "a device" and so on.
func Kind(mode fs.FileMode) string {
	switch {
	case mode.IsRegular():
		return "a file"
	case mode.IsDir():
		return "a directory"
	case mode&fs.ModeSymlink != 0:
		return "a symbolic link"
	case mode&fs.ModeNamedPipe != 0:
		return "a pipe"
	case mode&fs.ModeSocket != 0:
		return "a socket"
	default:
		return "a device"
	}
}
