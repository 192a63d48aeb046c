package s3fs

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/howdah-mr/howdah/internal/vfs"
)

// Remove implements [vfs.FS].
func (f *FS) Remove(name string) error {
	info, err := f.Stat(name)
	if err != nil {
		return err
	}
	if info.IsDir() {
		objects, err := f.Objects(name)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(objects, func(o vfs.Object) bool { return o.Name != inside(name) }) {
			return f.fail("remove", name, syscall.ENOTEMPTY)
		}
	}
	return f.RemoveAll(name)
}

// tree lists a file, or all that is in a directory.
func (f *FS) tree(name string) (objects []vfs.Object, isDir bool, err error) {
	info, err := f.Stat(name)
	if err != nil {
		return nil, false, err
	}
	if !info.IsDir() {
		return []vfs.Object{objectOf(name, info)}, false, nil
	}
	objects, err = f.Objects(name)
	return objects, true, err
}

// RemoveAll implements [vfs.FS]. It also ends this process's uploads there.
func (f *FS) RemoveAll(name string) error {
	var abortErr error
	for _, open := range f.creating.Range {
		if upload := open.(vfs.Upload); strings.HasPrefix(inside(upload.Name), inside(name)) {
			abortErr = errors.Join(abortErr, f.Abort(upload))
		}
	}
	objects, _, err := f.tree(name)
	if errors.Is(err, fs.ErrNotExist) {
		return abortErr
	} else if err == nil {
		err = f.removeTree(name, objects)
	}
	return errors.Join(err, abortErr)
}

// removeTree keeps the directory above, which would otherwise go with its last key.
func (f *FS) removeTree(name string, objects []vfs.Object) error {
	if err := f.DeleteAll(objects); err != nil {
		return err
	}
	if exists, err := f.isDir(path.Dir(name)); err == nil && !exists {
		_ = f.Put(inside(path.Dir(name)), rand.Text(), nil) // the user may have no rights there
	}
	return nil
}

// Rename implements [vfs.FS] by copying on the server, and then deleting. A
// directory has [vfs.IncompleteMarker] in it until all has arrived.
func (f *FS) Rename(source, target string) error { return f.move(source, target, true) }

// Replace implements [vfs.FS].
func (f *FS) Replace(source, target string) error { return f.move(source, target, false) }

func (f *FS) move(source, target string, exclusive bool) error {
	objects, isDir, err := f.tree(source)
	if err != nil {
		return err
	}
	switch info, err := f.Stat(target); {
	case err == nil && (exclusive || isDir || info.IsDir()):
		return f.fail("rename", target, syscall.EEXIST)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case source == target:
		return nil
	case strings.HasPrefix(target, inside(source)):
		return f.fail("rename", target, syscall.EINVAL)
	}
	writer, marker := rand.Text(), path.Join(target, vfs.IncompleteMarker)
	if isDir {
		if err := f.PutNew(marker, writer, nil); err != nil {
			return err
		}
	}
	successes, files, markers := byKind(objects)
	for _, group := range [][]vfs.Object{markers, files, successes} {
		err := vfs.Each(group, func(o vfs.Object) error {
			to := target + strings.TrimPrefix(o.Name, source)
			if o.IsMarker() || to == marker {
				return f.Put(to, writer, nil)
			}
			return f.copy(o, to, writer, exclusive)
		})
		if err != nil {
			return err
		}
	}
	// A source that was incomplete stays marked.
	if isDir && !slices.ContainsFunc(files, func(o vfs.Object) bool { return o.Name == path.Join(source, vfs.IncompleteMarker) }) {
		if err := f.Delete(marker); err != nil {
			return err
		}
	}
	return f.removeTree(source, objects)
}

func (f *FS) copy(source vfs.Object, target, writer string, exclusive bool) error {
	upload, err := f.UploadCopy(source, target, writer, func(vfs.Upload) error { return nil })
	if err == nil {
		err = f.complete(upload, exclusive)
	}
	if err != nil {
		return errors.Join(err, f.Abort(upload))
	}
	return nil
}

// DeleteAll removes objects, which are in byte order. Marks of success go first, and
// directories last and from the inside, as stores that have real ones need.
func (f *FS) DeleteAll(objects []vfs.Object) error {
	successes, files, markers := byKind(objects)
	remove := func(o vfs.Object) error { return f.Delete(o.Name) }
	for _, group := range [][]vfs.Object{successes, files} {
		if err := vfs.Each(group, remove); err != nil {
			return err
		}
	}
	for _, marker := range slices.Backward(markers) {
		if err := remove(marker); err != nil {
			return err
		}
	}
	return nil
}

func byKind(objects []vfs.Object) (successes, files, markers []vfs.Object) {
	for _, o := range objects {
		switch {
		case o.IsMarker():
			markers = append(markers, o)
		case path.Base(o.Name) == vfs.SuccessMarker:
			successes = append(successes, o)
		default:
			files = append(files, o)
		}
	}
	return successes, files, markers
}
