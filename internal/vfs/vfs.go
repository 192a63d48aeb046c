// Package vfs names files on any file system a job can use, and finds a job's
// inputs by Hadoop's rules. Only the local file system is built so far.
package vfs

import (
	"io"
	"io/fs"
	"path"
)

// StagingPrefix starts the name of a directory that holds the unfinished
// output of a job. Wildcards never match such a name.
const StagingPrefix = ".howdah-"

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
