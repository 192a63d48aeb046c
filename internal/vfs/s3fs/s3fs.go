// Package s3fs is an S3 bucket as a file system. A directory is a prefix of keys,
// or an empty object whose key ends in a slash, as for Hadoop's S3A.
package s3fs

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// FS is a bucket.
type FS struct {
	Options
	client func() (*s3.Client, error)
	// creating maps the id of each upload that Create has open to the upload.
	creating sync.Map
}

// New returns a file system that connects when it is first used.
func New(o Options) *FS { return &FS{Options: o, client: sync.OnceValues(o.connect)} }

// URI implements [vfs.FS].
func (f *FS) URI(name string) string { return f.Scheme + "://" + f.Bucket + name }

// Identity implements [vfs.Remote].
func (f *FS) Identity() string { return "s3 " + f.endpoint + " " + f.Bucket }

// Home implements [vfs.FS].
func (*FS) Home() (string, error) { return path.Join("/user", conf.UserName()), nil }

func (f *FS) isDir(name string) (found bool, err error) {
	err = f.list(name, s3.ListObjectsV2Input{MaxKeys: aws.Int32(2)}, func(page *s3.ListObjectsV2Output) bool {
		found = len(page.Contents) > 0
		return !found
	})
	return found || name == "/", err
}

// Stat implements [vfs.FS]. An empty object gives way to a directory of the same name, which some tools mark so.
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	var file fs.FileInfo
	var headErr error
	if name != "/" {
		var head *s3.HeadObjectOutput
		if head, headErr = f.head(name); headErr == nil {
			if file = fileEntry(name, head.ContentLength, head.LastModified, head.ETag); file.Size() > 0 {
				return file, nil
			}
		} else if !errors.Is(headErr, fs.ErrNotExist) && !errors.As(headErr, new(refusedError)) {
			return nil, headErr
		}
	}
	// A listing also says why a request was refused, which the answer to HEAD cannot.
	switch isDir, err := f.isDir(name); {
	case err != nil && (file == nil || !errors.As(err, new(refusedError))):
		return nil, err
	case isDir:
		return dirEntry(name), nil
	}
	return file, headErr
}

// Lstat implements [vfs.FS].
func (f *FS) Lstat(name string) (fs.FileInfo, error) { return f.Stat(name) }

// ReadDir implements [vfs.FS]. It fails rather than leave out data that no path can name.
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	prefix := *key(inside(name))
	found := map[string]entry{}
	var problem error
	add := func(key string, info entry) {
		base := strings.TrimSuffix(strings.TrimPrefix(key, prefix), "/")
		switch other, taken := found[base]; {
		case key == prefix:
		case base == "" || base == "." || base == "..":
			problem = fmt.Errorf("no path can name the key %q", key)
		case taken && other.IsDir() != info.IsDir() && other.size+info.size > 0:
			problem = fmt.Errorf("%s is both an object and a directory", base)
		case !other.IsDir():
			found[base] = info
		}
	}
	err := f.list(name, s3.ListObjectsV2Input{Delimiter: aws.String("/")}, func(page *s3.ListObjectsV2Output) bool {
		for _, o := range page.Contents {
			if key := aws.ToString(o.Key); strings.HasSuffix(key, "/") {
				add(key, dirEntry(key))
			} else {
				add(key, fileEntry(key, o.Size, o.LastModified, o.ETag))
			}
		}
		for _, dir := range page.CommonPrefixes {
			add(aws.ToString(dir.Prefix), dirEntry(aws.ToString(dir.Prefix)))
		}
		return problem == nil
	})
	if err == nil && len(found) == 0 && problem == nil {
		err = f.checkDir("list", name)
	}
	if err = cmp.Or(err, f.fail("list", name, problem)); err != nil {
		return nil, err
	}
	entries := make([]fs.DirEntry, 0, len(found))
	for _, base := range slices.Sorted(maps.Keys(found)) {
		entries = append(entries, fs.FileInfoToDirEntry(found[base]))
	}
	return entries, nil
}

func (f *FS) checkDir(op, name string) error {
	info, err := f.Stat(name)
	if err == nil && !info.IsDir() {
		return f.fail(op, name, syscall.ENOTDIR)
	}
	return err
}

// CheckParents fails if a file is where one of the directories above name would be.
func (f *FS) CheckParents(name string) error {
	for name != "/" {
		name = path.Dir(name)
		// A user may have rights to their own prefix alone.
		if err := f.checkDir("mkdir", name); errors.As(err, new(refusedError)) {
			return nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (f *FS) checkFree(op, name string) error {
	_, err := f.Stat(name)
	if err == nil {
		return f.fail(op, name, syscall.EEXIST)
	} else if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// MkdirAll implements [vfs.FS].
func (f *FS) MkdirAll(name string) error {
	if err := f.checkDir("mkdir", name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := f.CheckParents(name); err != nil {
		return err
	}
	return f.Put(inside(name), rand.Text(), nil)
}

// Mkdir implements [vfs.FS].
func (f *FS) Mkdir(name string) error {
	if err := f.checkFree("mkdir", name); err != nil {
		return err
	}
	return f.MkdirAll(name)
}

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
	successes, files, markers := sortOut(objects)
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

// Access implements [vfs.FS]. Only a request can tell.
func (*FS) Access(string, fs.FileMode) error { return nil }

// Sync implements [vfs.FS]. An object is durable once it exists.
func (*FS) Sync(string) error { return nil }

// Chmod implements [vfs.FS]. As in Hadoop, it has no effect.
func (*FS) Chmod(string, fs.FileMode) error { return nil }

// Chown implements [vfs.FS]. As in Hadoop, it has no effect.
func (*FS) Chown(_, _, _ string) error { return nil }

// Chtimes implements [vfs.FS]. As in Hadoop, it has no effect.
func (*FS) Chtimes(_ string, _, _ time.Time) error { return nil }
