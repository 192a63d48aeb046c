// Package hdfsfs is HDFS as a file system.
package hdfsfs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"github.com/howdah-mr/howdah/internal/vfs"
)

// FS is one HDFS.
type FS struct {
	Options
	mutex     sync.Mutex
	connected *hdfs.Client
}

// New returns a file system that connects when it is first used.
func New(o Options) *FS { return &FS{Options: o} }

// URI implements [vfs.FS].
func (f *FS) URI(name string) string { return "hdfs://" + f.Authority + name }

func (f *FS) userName() (string, error) {
	if !f.kerberos {
		return f.user, nil
	}
	var user string
	err := f.call("connect", "/", func(c *hdfs.Client) error {
		user = c.User()
		return nil
	})
	if end := strings.IndexAny(user, "/@"); end >= 0 {
		user = user[:end]
	}
	return user, err
}

// Home implements [vfs.FS].
func (f *FS) Home() (string, error) {
	user, err := f.userName()
	return path.Join("/user", user), err
}

// versionOf is the file's id, which it keeps when it is renamed or appended to.
func versionOf(info fs.FileInfo) string {
	return strconv.FormatUint(info.Sys().(*hdfs.FileStatus).GetFileId(), 10)
}

// Details implements [vfs.FS].
func (*FS) Details(info fs.FileInfo) vfs.Details {
	file := info.(*hdfs.FileInfo)
	return vfs.Details{
		Owner: file.Owner(), Group: file.OwnerGroup(), Replication: file.Replication(), Accessed: file.AccessTime(),
		Version: versionOf(info), BlockSize: file.BlockSize(), Readability: readability(file),
	}
}

func readability(file *hdfs.FileInfo) (r vfs.Readability) {
	if !file.HasAcl() { // whose entries a listing leaves out
		r.Rights = fmt.Sprintf("%o %q %q", file.Mode(), file.Owner(), file.OwnerGroup())
	}
	if file.IsErasureCoded() {
		r.Obstacle = erasureCodedError{policyOf(file)}
	}
	return r
}

// TrashInterval returns how long the name node has the trash keep things, or 0.
func (f *FS) TrashInterval() (interval time.Duration, err error) {
	err = f.call("connect", "/", func(c *hdfs.Client) error {
		defaults, err := c.ServerDefaults()
		interval = time.Duration(defaults.TrashInterval) * time.Minute
		return err
	})
	return interval, err
}

// Stat implements [vfs.FS].
func (f *FS) Stat(name string) (info fs.FileInfo, err error) {
	err = f.call("stat", name, func(c *hdfs.Client) (err error) {
		info, err = c.Stat(name)
		return err
	})
	return info, f.blameParent("stat", name, err)
}

// blameParent corrects the name node, which denies permission to pass through a file.
func (f *FS) blameParent(op, name string, err error) error {
	if errors.Is(err, fs.ErrPermission) && name != "/" {
		if parent, err := f.Stat(path.Dir(name)); errors.Is(err, syscall.ENOTDIR) || err == nil && !parent.IsDir() {
			return f.fail(op, name, syscall.ENOTDIR)
		}
	}
	return err
}

// Lstat implements [vfs.FS].
func (f *FS) Lstat(name string) (fs.FileInfo, error) { return f.Stat(name) }

// ReadDir implements [vfs.FS].
func (f *FS) ReadDir(name string) (entries []fs.DirEntry, err error) {
	var infos []fs.FileInfo
	err = f.call("list", name, func(c *hdfs.Client) error {
		dir, err := c.Open(name)
		if err != nil {
			return err
		}
		defer func() { _ = dir.Close() }()
		if !dir.Stat().IsDir() {
			return syscall.ENOTDIR
		}
		infos, err = dir.Readdir(0)
		return err
	})
	if err != nil {
		return nil, f.blameParent("list", name, err)
	}
	for _, info := range infos {
		entries = append(entries, fs.FileInfoToDirEntry(info))
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// Access implements [vfs.FS].
func (f *FS) Access(name string, want fs.FileMode) error {
	return f.call("access", name, func(c *hdfs.Client) error {
		if want&vfs.Writable != 0 {
			return c.CheckAccess(name, hdfs.AccessWrite)
		}
		return c.CheckAccess(name, hdfs.AccessRead)
	})
}

// Mkdir implements [vfs.FS].
func (f *FS) Mkdir(name string) error {
	return f.call("mkdir", name, func(c *hdfs.Client) error { return c.Mkdir(name, 0o777&^f.umask) })
}

// MkdirAll implements [vfs.FS].
func (f *FS) MkdirAll(name string) error {
	return f.blameParent("mkdir", name, f.call("mkdir", name, func(c *hdfs.Client) error { return c.MkdirAll(name, 0o777&^f.umask) }))
}

// Rename implements [vfs.FS]. The client can only look and then replace, so a
// rival's file or empty directory that appears in between gives way.
func (f *FS) Rename(source, target string) error { return f.move(source, target, true) }

// Replace implements [vfs.FS].
func (f *FS) Replace(source, target string) error { return f.move(source, target, false) }

func (f *FS) move(source, target string, exclusive bool) error {
	moving, err := f.Stat(source)
	if err != nil {
		return err
	}
	return f.call("rename", source, func(c *hdfs.Client) error {
		switch holder, err := c.Stat(target); {
		case err == nil && versionOf(holder) == versionOf(moving): // only the answer to an earlier try was lost
			return nil
		case err == nil && (exclusive || holder.IsDir()):
			return syscall.EEXIST
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		}
		return c.Rename(source, target)
	})
}

// Remove implements [vfs.FS].
func (f *FS) Remove(name string) error {
	return f.call("remove", name, func(c *hdfs.Client) error { return c.Remove(name) })
}

// RemoveAll implements [vfs.FS].
func (f *FS) RemoveAll(name string) error {
	return f.call("remove", name, func(c *hdfs.Client) error { return c.RemoveAll(name) })
}

// Sync implements [vfs.FS]. As in Hadoop, a closed file relies on its replicas.
func (*FS) Sync(string) error { return nil }

// Chmod implements [vfs.FS].
func (f *FS) Chmod(name string, mode fs.FileMode) error {
	bits := mode.Perm()
	if mode&fs.ModeSticky != 0 {
		bits |= syscall.S_ISVTX
	}
	return f.call("chmod", name, func(c *hdfs.Client) error { return c.Chmod(name, bits) })
}

// Chown implements [vfs.FS].
func (f *FS) Chown(name, owner, group string) error {
	return f.call("chown", name, func(c *hdfs.Client) error { return c.Chown(name, owner, group) })
}

// Chtimes implements [vfs.FS].
func (f *FS) Chtimes(name string, accessed, modified time.Time) error {
	unlessZero := func(t time.Time) *time.Time {
		if t.IsZero() {
			return nil
		}
		return &t
	}
	return f.call("chtimes", name, func(c *hdfs.Client) error { return c.ChtimesPartial(name, unlessZero(accessed), unlessZero(modified)) })
}
