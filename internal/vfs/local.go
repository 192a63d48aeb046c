package vfs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/howdah-mr/howdah/internal/diskio"
)

// Local is this machine's file system. The files it opens are *os.File.
type Local struct{}

// Open implements [FS]. os.Open makes five more system calls to find that a file cannot be polled.
func (Local) Open(name string) (File, error) {
	for {
		switch fd, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_CLOEXEC, 0); {
		case err == nil:
			return os.NewFile(uintptr(fd), name), nil
		case !errors.Is(err, syscall.EINTR):
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
}

// Create implements [FS].
func (Local) Create(name string) (io.WriteCloser, error) {
	writer, err := diskio.Create(name)
	if err != nil {
		return nil, err
	}
	return writer, nil
}

// Stat implements [FS].
func (Local) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// ReadDir implements [FS].
func (Local) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// MkdirAll implements [FS].
func (Local) MkdirAll(name string) error { return os.MkdirAll(name, 0o777) }

// URI implements [FS].
func (Local) URI(name string) string { return "file:" + name }

// ReadLink returns the target of a symbolic link.
func (Local) ReadLink(name string) (string, error) { return os.Readlink(name) }

// Lstat implements [FS].
func (Local) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(name) }

// Details implements [FS].
func (Local) Details(info fs.FileInfo) Details {
	stat := info.Sys().(*syscall.Stat_t)
	return Details{Owner: users.name(stat.Uid), Group: groups.name(stat.Gid), Replication: 1, Accessed: accessTime(stat)}
}

// Access implements [FS].
func (Local) Access(name string, want fs.FileMode) error { return syscall.Access(name, uint32(want)) }

// Home implements [FS].
func (Local) Home() (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	p, err := Resolver{}.Resolve(home)
	return p.Name, err
}

// Mkdir implements [FS].
func (Local) Mkdir(name string) error { return os.Mkdir(name, 0o777) }

// Rename implements [FS].
func (Local) Rename(source, target string) error {
	err := renameExclusive(source, target)
	switch {
	case err == nil:
		return nil
	case lacksRenameFlag(err):
		return RenameIfAbsent(source, target)
	default:
		return &os.LinkError{Op: "rename", Old: source, New: target, Err: err}
	}
}

// Exchange swaps two names in one step, or fails with [errors.ErrUnsupported].
func Exchange(a, b string) error {
	err := renameExchange(a, b)
	switch {
	case err == nil:
		return nil
	case lacksRenameFlag(err):
		err = errors.ErrUnsupported
	}
	return &os.LinkError{Op: "exchange", Old: a, New: b, Err: err}
}

// lacksRenameFlag allows for container sandboxes, which may answer EPERM to a call they do not know.
func lacksRenameFlag(err error) bool { return IsUnsupported(err) || errors.Is(err, syscall.EPERM) }

// RenameIfAbsent serves file systems, such as NFS, that lack an exclusive
// rename. If a rival publishes a directory between the look and the rename, no
// data is at risk: rename(2) lets a directory replace nothing but an empty one.
// Claiming the name with mkdir first would show readers an empty output.
func RenameIfAbsent(source, target string) error {
	if _, err := os.Lstat(target); err == nil {
		return &os.LinkError{Op: "rename", Old: source, New: target, Err: fs.ErrExist}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(source, target)
}

// Replace implements [FS].
func (Local) Replace(source, target string) error { return os.Rename(source, target) }

// Remove implements [FS].
func (Local) Remove(name string) error { return os.Remove(name) }

// RemoveAll implements [FS].
func (Local) RemoveAll(name string) error { return os.RemoveAll(name) }

// Sync implements [FS].
func (Local) Sync(name string) error {
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	if err = file.Sync(); IsUnsupported(err) {
		err = nil
	}
	return errors.Join(err, file.Close())
}

// Chmod implements [FS].
func (Local) Chmod(name string, mode fs.FileMode) error { return os.Chmod(name, mode) }

// Chown implements [FS]. It takes names or numbers.
func (Local) Chown(name, owner, group string) error {
	uid, ownerErr := users.id(owner)
	gid, groupErr := groups.id(group)
	if err := errors.Join(ownerErr, groupErr); err != nil {
		return err
	}
	return os.Chown(name, uid, gid)
}

// Chtimes implements [FS].
func (Local) Chtimes(name string, accessed, modified time.Time) error {
	return os.Chtimes(name, accessed, modified)
}

// IsUnsupported reports whether err is how a local file system declines a call it lacks.
func IsUnsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL)
}
