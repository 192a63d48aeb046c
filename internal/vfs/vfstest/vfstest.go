// Package vfstest builds and checks trees of local files for tests.
package vfstest

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Tree maps relative names to contents. A name that ends in a slash is an empty
// directory. The contents "-> x" are a symbolic link to x, and [Pipe] is a FIFO.
type Tree map[string]string

// Pipe stands for a FIFO in a [Tree].
const Pipe = "<pipe>"

// Nobody is the id of a user other than root.
const Nobody = 65534

const linkMark = "-> "

// New returns a temporary directory that holds tree.
func New(t testing.TB, tree Tree) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	Write(t, dir, tree)
	return dir
}

// Write adds tree to dir.
func Write(t testing.TB, dir string, tree Tree) {
	t.Helper()
	for name, contents := range tree {
		path := filepath.Join(dir, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		switch target, isLink := strings.CutPrefix(contents, linkMark); {
		case strings.HasSuffix(name, "/"):
			Must(t, os.MkdirAll(path, 0o777))
		case isLink:
			Must(t, os.Symlink(target, path))
		case contents == Pipe:
			Must(t, syscall.Mkfifo(path, 0o666))
		default:
			Must(t, os.WriteFile(path, []byte(contents), 0o666))
		}
	}
}

// Want fails the test unless dir holds exactly tree.
func Want(t testing.TB, dir string, tree Tree) {
	t.Helper()
	got := Tree{}
	read(t, dir, "", got)
	if diff := cmp.Diff(tree, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", dir, diff)
	}
}

func read(t testing.TB, dir, prefix string, into Tree) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	Must(t, err)
	if len(entries) == 0 && prefix != "" {
		into[prefix] = ""
	}
	for _, entry := range entries {
		path, name := filepath.Join(dir, entry.Name()), prefix+entry.Name()
		switch entry.Type() {
		case fs.ModeDir:
			read(t, path, name+"/", into)
		case fs.ModeNamedPipe:
			into[name] = Pipe
		case fs.ModeSymlink:
			target, err := os.Readlink(path)
			Must(t, err)
			into[name] = linkMark + target
		default:
			contents, err := os.ReadFile(path)
			Must(t, err)
			into[name] = string(contents)
		}
	}
}

// WantModes fails the test unless the names in dir have these permissions.
func WantModes(t testing.TB, dir string, modes map[string]fs.FileMode) {
	t.Helper()
	for name, want := range modes {
		info, err := os.Lstat(filepath.Join(dir, name))
		Must(t, err)
		if got := info.Mode() &^ fs.ModeType; got != want {
			t.Errorf("%s has mode %v, want %v", name, got, want)
		}
	}
}

// WantError fails the test unless err mentions every one of phrases.
func WantError(t testing.TB, err error, phrases ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", phrases)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("error %q lacks %q", err, phrase)
		}
	}
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// DropRoot makes permissions count for the rest of the test. It affects the
// whole process, and must come before the test's first temporary directory.
func DropRoot(t testing.TB) {
	t.Helper()
	if os.Geteuid() != 0 {
		return
	}
	if err := syscall.Seteuid(Nobody); err != nil {
		t.Skipf("cannot stop being root: %v", err)
	}
	t.Cleanup(func() { Must(t, syscall.Seteuid(0)) })
	const mayWriteAndEnter = 0o3
	if info, err := os.Stat(os.TempDir()); err != nil || info.Mode()&mayWriteAndEnter != mayWriteAndEnter {
		t.Setenv("TMPDIR", "/tmp")
	}
}
