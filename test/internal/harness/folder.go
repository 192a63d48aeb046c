package harness

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
)

// Folder is a test's directory. Whatever goes wrong with its files fails the test.
type Folder struct {
	Dir string
	t   testing.TB
}

// FolderAt takes a directory that exists.
func FolderAt(t testing.TB, dir string) Folder { return Folder{dir, t} }

// Check fails the test on any error.
func (f Folder) Check(errs ...error) {
	f.t.Helper()
	vfstest.Must(f.t, errors.Join(errs...))
}

// Path returns that of a file in the folder.
func (f Folder) Path(names ...string) string { return filepath.Join(f.Dir, filepath.Join(names...)) }

// Write makes an executable file, and any directories above it.
func (f Folder) Write(name, text string) (path string) {
	f.t.Helper()
	path = f.Path(name)
	f.Check(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755))
	return path
}

// Read returns a file's contents.
func (f Folder) Read(name string) string {
	f.t.Helper()
	text, err := os.ReadFile(f.Path(name))
	f.Check(err)
	return string(text)
}

// Exists reports whether a file does.
func (f Folder) Exists(name string) bool {
	_, err := os.Stat(f.Path(name))
	return err == nil
}

// Glob returns the whole paths that match.
func (f Folder) Glob(pattern string) []string {
	f.t.Helper()
	paths, err := filepath.Glob(f.Path(pattern))
	f.Check(err)
	return paths
}

// AwaitFiles waits until so many files match.
func (f Folder) AwaitFiles(pattern string, count int) {
	f.t.Helper()
	Await(f.t, fmt.Sprint(count, " of ", pattern), func() bool { return len(f.Glob(pattern)) >= count })
}
