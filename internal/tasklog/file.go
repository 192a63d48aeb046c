package tasklog

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// file is an open log: a note, if it has been cut, and then its last bytes.
type file struct {
	path          string
	handle        *os.File
	noteSize      int64
	size, dropped int64
}

func createFile(path string) (*file, error) {
	handle, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	return &file{path: path, handle: handle}, err
}

func (f *file) append(data []byte) error {
	n, err := f.handle.Write(data)
	f.size += int64(n)
	return err
}

// cut keeps only the last bytes, unless keep is negative. A reader sees the old file or the new.
func (f *file) cut(keep int64) error {
	excess := f.size - keep
	if keep < 0 || excess <= 0 {
		return nil
	}
	shorter, err := createFile(f.path + ".cut")
	if err != nil {
		return err
	}
	note := fmt.Sprintf("[the first %d bytes of this log were cut]\n", f.dropped+excess)
	_, err = io.Copy(shorter.handle, io.MultiReader(strings.NewReader(note), io.NewSectionReader(f.handle, f.noteSize+excess, keep)))
	if err == nil {
		err = os.Rename(shorter.path, f.path)
	}
	if err != nil {
		return errors.Join(err, shorter.handle.Close(), os.Remove(shorter.path))
	}
	old := f.handle
	*f = file{path: f.path, handle: shorter.handle, noteSize: int64(len(note)), size: keep, dropped: f.dropped + excess}
	return old.Close()
}
