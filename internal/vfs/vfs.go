// Package vfs names files on any file system a job can use, and finds a job's
// inputs by Hadoop's rules. It has the local file system, and a folder on it that
// stands in for HDFS. Remote ones are in the packages below it.
package vfs

import (
	"io"
	"io/fs"
	"path"
	"strings"
	"time"
)

// StagingPrefix starts the name of a directory that holds the unfinished
// output of a job. Wildcards never match such a name.
const StagingPrefix = ".howdah-"

// Names in a job's output.
const (
	SuccessMarker = "_SUCCESS"
	// IncompleteMarker is in a directory that is being filled where readers can see it.
	IncompleteMarker = "_INCOMPLETE"
)

// PlainNameRule words IsPlainName.
const PlainNameRule = "it must be a file's name, with no slash, that does not start with a dot or an underscore"

// IsPlainName reports whether a name stays in its directory, where jobs will read it as input.
func IsPlainName(name string) bool {
	return name != "" && !strings.ContainsAny(name, "/\x00") && !isHidden(name)
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
}

// What [FS.Access] may be asked for.
const (
	Readable fs.FileMode = 4
	Writable fs.FileMode = 2
)

// FS is a file system. Names are absolute, clean and separated by slashes.
type FS interface {
	// Open opens a file for reading.
	Open(name string) (File, error)
	// Create makes a file, and fails if the name is taken.
	Create(name string) (io.WriteCloser, error)
	// Stat describes a file, following symbolic links.
	Stat(name string) (fs.FileInfo, error)
	// ReadDir lists a directory in byte order.
	ReadDir(name string) ([]fs.DirEntry, error)
	// MkdirAll makes a directory and its missing parents.
	MkdirAll(name string) error
	// URI spells a name as Hadoop's Path.toString does, with nothing escaped.
	URI(name string) string

	// Lstat describes a file, or a symbolic link itself.
	Lstat(name string) (fs.FileInfo, error)
	// Details tells more about a file that this file system has described.
	Details(info fs.FileInfo) Details
	// Access fails unless the user has the permissions in want: 4 to read, 2 to write.
	Access(name string, want fs.FileMode) error
	// Home returns the name of the user's directory.
	Home() (string, error)

	// Mkdir makes one directory, and fails if the name is taken.
	Mkdir(name string) error
	// Rename moves in one step, except on S3. It fails with [fs.ErrExist] if target is taken,
	// and with [syscall.EXDEV] if only a copy can get there.
	Rename(source, target string) error
	// Replace is Rename, except that a file at target gives way.
	Replace(source, target string) error
	// Remove deletes a file, a symbolic link or an empty directory.
	Remove(name string) error
	// RemoveAll deletes a tree, without following symbolic links.
	RemoveAll(name string) error
	// Sync makes a closed file, or a directory's entries, survive a power failure.
	Sync(name string) error
	// Chmod sets a file's permissions.
	Chmod(name string, mode fs.FileMode) error
	// Chown sets a file's owner and group. An empty one is left as it is.
	Chown(name, owner, group string) error
	// Chtimes sets a file's times. A zero one is left as it is.
	Chtimes(name string, accessed, modified time.Time) error
}

// Details is what Hadoop knows of a file beyond [fs.FileInfo].
type Details struct {
	Owner, Group string
	Replication  int
	Accessed     time.Time
	// Only a [Remote] has these. Version differs once the file has been replaced.
	Version   string
	BlockSize int64
	Readability
}

// Readability is what a listing tells of whether a file can be read. It may tell nothing.
type Readability struct {
	// Rights, if not empty, is the same for two files of one directory only if the same users may read them.
	Rights string
	// Obstacle, if not nil, is why Howdah cannot read the file whatever its rights.
	Obstacle error
}

// File is a file open for reading.
type File interface {
	io.ReadSeekCloser
}

// Path is a name on a file system.
type Path struct {
	FS   FS
	Name string // absolute and clean
}

// URI returns the path as tasks and Hadoop's messages spell it: file:/a/b.
func (p Path) URI() string { return p.FS.URI(p.Name) }

// String returns the path as a person would type it.
func (p Path) String() string {
	if p.FS == nil || p.FS == (Local{}) {
		return p.Name
	}
	return p.URI()
}

// Join returns the path of name inside p.
func (p Path) Join(name string) Path {
	return Path{FS: p.FS, Name: path.Join(p.Name, name)}
}

// Parent returns the directory that holds p.
func (p Path) Parent() Path { return Path{FS: p.FS, Name: path.Dir(p.Name)} }

// Base returns the last name in p.
func (p Path) Base() string { return path.Base(p.Name) }
