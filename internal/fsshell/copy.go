package fsshell

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/howdah-mr/howdah/internal/filemode"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// copier makes copies that appear whole or not at all.
type copier struct {
	*call
	overwrite                      bool
	keepTimes, keepOwner, keepMode bool
	// moving makes a copy fit to replace its source: it is synced, has every
	// entry, and keeps symbolic links as links.
	moving bool
}

// copy makes target a copy of source. A directory is merged into one that exists.
func (cp copier) copy(source, target item) error { return cp.copyBelow(nil, source, target) }

func (cp copier) copyBelow(above vfs.Ancestors, source, target item) error {
	switch {
	case target.exists() && !target.isDir() && !cp.overwrite:
		return target.blame(errExists)
	case target.exists() && (source.Path == target.Path || os.SameFile(source.info, target.info)):
		return blameBoth(source, target, errIdentical)
	case source.isDir() && target.isDir():
		return cp.merge(above, source, target)
	case source.isDir() && target.exists():
		return target.blame(errNotDir)
	case target.isDir():
		return target.blame(errExists)
	case isStream(target):
		return cp.write(target, source.copyTo)
	}
	return cp.publish(target, func(staged item) error { return cp.build(above, source, staged) })
}

func (cp copier) merge(above vfs.Ancestors, source, target item) error {
	children, above, err := cp.enter(above, source, target)
	if err != nil {
		return err
	}
	err = cp.each(children, func(child item) error {
		childTarget, err := target.child(child.Base())
		if err != nil {
			return err
		}
		return cp.copyBelow(above, child, childTarget)
	})
	if err != nil {
		return err
	}
	return target.blame(cp.keepAttributes(source, target))
}

// enter lists a directory that is to be copied to target.
func (cp copier) enter(above vfs.Ancestors, source, target item) (children []item, inside vfs.Ancestors, err error) {
	if source.Contains(target.Path) {
		return nil, nil, blameBoth(source, target, errInsideSelf)
	}
	if inside, err = above.Enter(source.Path, source.info); err != nil {
		return nil, nil, source.blame(err)
	}
	children, err = source.childrenExcept(func(name string) bool { return !cp.moving && isBookkeeping(name) })
	return children, inside, err
}

// publish has build make a file or tree under a temporary name, then renames it to target.
func (cp copier) publish(target item, build func(staged item) error) error {
	err := cp.publisher.Publish(target.Path, cp.overwrite, func(staged vfs.Path) error {
		return build(item{Path: staged, shown: target.shown})
	})
	if err == nil {
		dropChecksum(target.Path)
	} else if errors.Is(err, vfs.ErrAbandoned) {
		err = errInterrupted
	}
	return target.blame(err)
}

// build makes the copy where nobody is looking, and stops at the first failure.
func (cp copier) build(above vfs.Ancestors, source, target item) (err error) {
	switch mode := source.info.Mode(); {
	case source.isLink && cp.moving:
		return cp.copyLink(source, target)
	case mode.IsDir():
		err = cp.buildDir(above, source, target)
	// A pipe that was asked for by name is read.
	case !mode.IsRegular() && (len(above) > 0 || cp.moving || mode&fs.ModeSymlink != 0):
		return source.checkRegular()
	default:
		err = cp.createFile(target, source.copyTo)
	}
	if err == nil && cp.moving {
		err = target.FS.Sync(target.Name)
	}
	if err == nil {
		err = cp.keepAttributes(source, target)
	}
	return err
}

func (cp copier) buildDir(above vfs.Ancestors, source, target item) error {
	children, above, err := cp.enter(above, source, target)
	if err != nil {
		return err
	}
	if err := cp.publisher.Create(target.Path, target.FS.Mkdir); err != nil {
		return err
	}
	cp.conceal(target, 0o700)
	for _, child := range children {
		childTarget := item{Path: target.Join(child.Base()), shown: target.shownChild(child.Base())}
		if err := cp.build(above, child, childTarget); err != nil {
			return childTarget.blame(err)
		}
	}
	return nil
}

func (cp copier) createFile(target item, fill func(io.Writer) error) error {
	file, err := cp.publisher.CreateFile(target.Path)
	if err != nil {
		return err
	}
	cp.conceal(target, 0o600)
	return fillAndClose(file, fill)
}

// conceal keeps others out of a copy until it gets its source's mode, which is
// when a failure to set modes is reported.
func (cp copier) conceal(target item, private fs.FileMode) {
	if cp.keepMode {
		_ = target.FS.Chmod(target.Name, private)
	}
}

func fillAndClose(file io.WriteCloser, fill func(io.Writer) error) error {
	return cmp.Or(fill(file), file.Close())
}

// copyLink serves moves between devices, which only the local disk has.
func (cp copier) copyLink(source, target item) error {
	from, _ := source.OnDisk()
	to, _ := target.OnDisk()
	text, err := os.Readlink(from.Name)
	if err != nil {
		return source.blame(err)
	}
	return cp.publisher.Create(target.Path, func(string) error { return os.Symlink(text, to.Name) })
}

func (cp copier) keepAttributes(source, target item) error {
	details, mode := source.details(), source.info.Mode()
	if cp.keepOwner {
		// As with cp -p, only root can give a file away, and others keep the copy.
		if err := target.FS.Chown(target.Name, details.Owner, details.Group); errors.Is(err, fs.ErrPermission) || vfs.IsUnsupported(err) {
			mode &^= fs.ModeSetuid | fs.ModeSetgid
		} else if err != nil {
			return err
		}
	}
	if !cp.moving {
		mode &= filemode.Bits
	}
	if cp.keepMode {
		// FAT and some network mounts have no modes, which should not stop a move.
		err := target.FS.Chmod(target.Name, mode)
		if lacksModes := vfs.IsUnsupported(err) || errors.Is(err, fs.ErrPermission); err != nil && (!cp.moving || !lacksModes) {
			return err
		}
	}
	if cp.keepTimes {
		return target.FS.Chtimes(target.Name, details.Accessed, source.info.ModTime())
	}
	return nil
}

// write makes target a file of what fill writes.
func (cp copier) write(target item, fill func(io.Writer) error) error {
	if target.exists() && (target.isDir() || !cp.overwrite) {
		return target.blame(errExists)
	}
	if !isStream(target) {
		return cp.publish(target, func(staged item) error { return cp.createFile(staged, fill) })
	}
	stream, err := os.OpenFile(target.Name, os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		err = fillAndClose(stream, fill)
	}
	return target.blame(err)
}

// isStream knows the likes of /dev/null and /dev/stdout, which must never be replaced.
func isStream(it item) bool {
	if !it.exists() || it.FS != (vfs.Local{}) {
		return false
	}
	dir := it.Parent().Name
	return it.info.Mode()&(fs.ModeDevice|fs.ModeNamedPipe) != 0 || it.isLink && (dir == "/dev" || dir == "/dev/fd")
}
