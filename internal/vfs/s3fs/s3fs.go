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
	err = f.list(name, s3.ListObjectsV2Input{MaxKeys: new(int32(2))}, func(page *s3.ListObjectsV2Output) bool {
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
	err := f.list(name, s3.ListObjectsV2Input{Delimiter: new("/")}, func(page *s3.ListObjectsV2Output) bool {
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
