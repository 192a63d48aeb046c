package vfs

import (
	"io"
	"io/fs"
	"os"

	"github.com/howdah-mr/howdah/internal/diskio"
)

// Local is this machine's file system. The files it opens are *os.File.
type Local struct{}

// Open implements [FS].
func (Local) Open(name string) (File, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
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
