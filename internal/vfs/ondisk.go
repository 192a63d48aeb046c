package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/howdah-mr/howdah/internal/dirlock"
)

// OnDisk returns where p is on the local file system, if it is there at all.
func (p Path) OnDisk() (Path, bool) {
	switch fsys := p.FS.(type) {
	case Local:
		return p, true
	case StandIn:
		return Path{FS: Local{}, Name: fsys.onDisk(p.Name)}, true
	}
	return Path{}, false
}

// FromDisk is the inverse of [Path.OnDisk]. A name that fsys does not hold stays local.
func FromDisk(fsys FS, name string) Path {
	if standIn, ok := fsys.(StandIn); ok && isWithin(name, standIn.root) {
		return Path{FS: fsys, Name: path.Join("/", strings.TrimPrefix(name, standIn.root))}
	}
	return Path{FS: Local{}, Name: name}
}

// Contains reports whether inner, which need not exist, is p or lies below it,
// whatever symbolic links or file systems the two are named through.
func (p Path) Contains(inner Path) bool {
	p, inner = p.Real(), inner.Real()
	return identity(p.FS) == identity(inner.FS) && isWithin(inner.Name, p.Name)
}

func identity(fsys FS) any {
	if remote, ok := fsys.(Remote); ok {
		return remote.Identity()
	}
	return fsys
}

// PassesThrough reports whether the way to p leads into dir, even if a symbolic link there leads out again.
func (p Path) PassesThrough(dir Path) bool {
	const mostLinks = 40
	dir = dir.Real()
	var passes func(p Path, links int) bool
	passes = func(p Path, links int) bool {
		if p.Name == "/" || links > mostLinks {
			return p == dir
		}
		if passes(p.Parent(), links) {
			return true
		}
		target, err := os.Readlink(p.Name)
		if err != nil {
			return p.Base() == dir.Base() && p.Real() == dir
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(p.Parent().Real().Name, target)
		}
		return passes(Path{FS: p.FS, Name: filepath.Clean(target)}, links+1)
	}
	if local, onDisk := p.OnDisk(); onDisk {
		return passes(local, 0) || dir.Contains(p)
	}
	return dir.Contains(p)
}

// Real returns p on the local disk with its symbolic links followed, as far as
// they exist. A path that is not on the disk stays as it is.
func (p Path) Real() Path {
	local, onDisk := p.OnDisk()
	if !onDisk {
		return p
	}
	if name, err := filepath.EvalSymlinks(local.Name); err == nil {
		local.Name = name
	} else if local.Name != "/" {
		return local.Parent().Real().Join(local.Base())
	}
	return local
}

func isWithin(name, dir string) bool {
	return name == dir || strings.HasPrefix(name, strings.TrimSuffix(dir, "/")+"/")
}

// RemoveAll deletes a tree of Howdah's own making, which on a disk may have read-only directories.
func (p Path) RemoveAll() error {
	if local, onDisk := p.OnDisk(); onDisk {
		return dirlock.RemoveAll(local.Name)
	}
	return p.FS.RemoveAll(p.Name)
}

// WithoutPath drops a path that would mean nothing to the user.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
