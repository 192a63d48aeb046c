package tasklog

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/howdah-mr/howdah/internal/dirlock"
)

// Place is where one job's logs are. Tasks can write there, so only plain files of
// Owner's are read, and no link is followed out of Root.
type Place struct {
	Root  string
	Dir   string // the JobDir, relative to Root
	Owner int
}

// Entry is one of an attempt's logs.
type Entry struct {
	Attempt, Name string
	Size          int64
}

// List returns the logs of one attempt, or of all if that is empty.
func (p Place) List(attempt string) (entries []Entry, err error) {
	root, err := p.open()
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }() // it was only read
	attempts := []string{attempt}
	if attempt == "" {
		attempts = names(root, ".", "attempt_*")
	}
	for _, attempt := range attempts {
		for _, name := range names(root, attempt, "*") {
			if info, err := root.Lstat(path.Join(attempt, name)); err == nil && p.admits(info) {
				entries = append(entries, Entry{attempt, name, info.Size()})
			}
		}
	}
	return entries, nil
}

// names lists a directory in order. It does not wait, should that be a pipe.
func names(root *os.Root, dir, pattern string) (matching []string) {
	file, err := root.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	all, _ := file.Readdirnames(-1) // what has just been pruned is left out
	for _, name := range all {
		if matches, _ := path.Match(pattern, name); matches {
			matching = append(matching, name)
		}
	}
	slices.Sort(matching)
	return matching
}

// Open opens a log.
func (p Place) Open(e Entry) (*os.File, error) {
	root, err := p.open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	file, err := root.OpenFile(path.Join(e.Attempt, e.Name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !p.admits(info) {
		return nil, errors.Join(fmt.Errorf("%s of %s is not a plain file of the job's", e.Name, e.Attempt), file.Close())
	}
	return file, nil
}

func (p Place) open() (*os.Root, error) {
	outer, err := os.OpenRoot(p.Root)
	if err != nil {
		return nil, err
	}
	defer func() { _ = outer.Close() }()
	return outer.OpenRoot(p.Dir + "/.") // which only a directory has
}

func (p Place) admits(info fs.FileInfo) bool {
	return info.Mode().IsRegular() && dirlock.Owner(info) == p.Owner
}

// Tail returns the last lines of a log, or all if count is negative, from its last mebibyte.
func Tail(path string, count int) ([]string, error) {
	const most = 1 << 20
	log, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	_, _ = log.Seek(-most, io.SeekEnd) // a shorter file is read from its start
	text, err := io.ReadAll(io.LimitReader(log, most))
	if err != nil || len(text) == 0 {
		return nil, err
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	if count >= 0 {
		lines = lines[max(0, len(lines)-count):]
	}
	return lines, nil
}
