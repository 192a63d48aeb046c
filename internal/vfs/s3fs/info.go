package s3fs

import (
	"io/fs"
	"path"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// entry is the [fs.FileInfo] of an object or a directory.
type entry struct {
	base, etag string
	size       int64
	mode       fs.FileMode
	modified   time.Time
}

func dirEntry(name string) entry {
	return entry{base: path.Base(name), mode: fs.ModeDir | 0o777, modified: time.Unix(0, 0)}
}

func fileEntry(name string, size *int64, modified *time.Time, etag *string) entry {
	return entry{base: path.Base(name), etag: aws.ToString(etag), size: aws.ToInt64(size), mode: 0o666, modified: aws.ToTime(modified).Local()}
}

func (e entry) Name() string       { return e.base }
func (e entry) Size() int64        { return e.size }
func (e entry) Mode() fs.FileMode  { return e.mode }
func (e entry) ModTime() time.Time { return e.modified }
func (e entry) IsDir() bool        { return e.mode.IsDir() }
func (e entry) Sys() any           { return nil }

// objectOf takes the description of a file.
func objectOf(name string, info fs.FileInfo) vfs.Object {
	return vfs.Object{Name: name, ETag: info.(entry).etag, Size: info.Size()}
}

// Details implements [vfs.FS]. Like Hadoop, it gives everything to the user who asks.
func (f *FS) Details(info fs.FileInfo) vfs.Details {
	user := conf.UserName()
	details := vfs.Details{Owner: user, Group: user, Replication: 1, Accessed: time.Unix(0, 0)}
	if !info.IsDir() {
		details.Version, details.BlockSize = info.(entry).etag, f.blockSize
	}
	return details
}
