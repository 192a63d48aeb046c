// Package storage is the contract that every file system keeps: for single
// calls, for commits, and for jobs and commands as people type them.
package storage

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/howdah-mr/howdah/internal/commit"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/vfs"
	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
	"github.com/howdah-mr/howdah/test/internal/harness"
)

// Store is a file system under test.
type Store struct {
	// Settings, each NAME=VALUE, and Env are given to clients, and never to a cluster's daemons.
	Settings, Env []string
	// NewURI names a directory that no other test uses.
	NewURI func(*testing.T) string
	// Hidden, if not nil, lists what is in a directory without showing in a listing.
	Hidden func(*testing.T, vfs.Path) []string
	// Doomed, if not nil, returns a ticket whose holder is cut off after some requests, and says if it was.
	Doomed func(t *testing.T, ticket commit.Ticket, requests int) (_ commit.Ticket, wasCut func() bool)
}

// Run tests the contract.
func (s Store) Run(t *testing.T) {
	t.Run("files", s.testFiles)
	t.Run("commit", s.testCommit)
	t.Run("jobs", s.testJobs)
}

// With returns the store with more settings.
func (s Store) With(settings ...string) Store {
	s.Settings = slices.Concat(s.Settings, settings)
	return s
}

// Paths returns the resolver of a client.
func (s Store) Paths() vfs.Resolver {
	var snapshot conf.Snapshot
	for _, setting := range s.Settings {
		name, value, _ := strings.Cut(setting, "=")
		snapshot.Properties = append(snapshot.Properties, conf.Written{Name: name, Value: value})
	}
	return plan.Paths(snapshot.Restore())
}

// Resolve returns the path of a URI.
func (s Store) Resolve(t *testing.T, uri string) vfs.Path {
	t.Helper()
	p, err := s.Paths().Resolve(uri)
	vfstest.Must(t, err)
	return p
}

// Files maps relative names to contents.
type Files map[string]string

// New returns a directory that holds files.
func (s Store) New(t *testing.T, files Files) vfs.Path {
	t.Helper()
	dir := s.Resolve(t, s.NewURI(t))
	vfstest.Must(t, dir.FS.MkdirAll(dir.Name))
	Write(t, dir, files)
	return dir
}

// Write adds files to dir.
func Write(t *testing.T, dir vfs.Path, files Files) {
	t.Helper()
	for name, contents := range files {
		p := dir.Join(name)
		vfstest.Must(t, p.FS.MkdirAll(p.Parent().Name))
		file, err := p.FS.Create(p.Name)
		vfstest.Must(t, err)
		_, err = io.WriteString(file, contents)
		vfstest.Must(t, err)
		vfstest.Must(t, file.Close())
	}
}

// Read returns all the files below dir, which need not exist.
func Read(t *testing.T, dir vfs.Path) Files {
	t.Helper()
	files := Files{}
	entries, err := dir.FS.ReadDir(dir.Name)
	if !vfs.IsAbsent(err) {
		vfstest.Must(t, err)
	}
	for _, entry := range entries {
		if entry.IsDir() {
			for name, contents := range Read(t, dir.Join(entry.Name())) {
				files[entry.Name()+"/"+name] = contents
			}
			continue
		}
		file, err := dir.FS.Open(dir.Join(entry.Name()).Name)
		vfstest.Must(t, err)
		contents, err := io.ReadAll(file)
		vfstest.Must(t, err)
		vfstest.Must(t, file.Close())
		files[entry.Name()] = string(contents)
	}
	return files
}

// Want fails the test unless dir holds exactly these files, and nothing hidden.
func (s Store) Want(t *testing.T, dir vfs.Path, files Files) {
	t.Helper()
	if diff := cmp.Diff(files, Read(t, dir), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%.3000s", dir, diff)
	}
	if s.Hidden != nil {
		if hidden := s.Hidden(t, dir); len(hidden) > 0 {
			t.Errorf("%s also has %q", dir, hidden)
		}
	}
}

// Client runs howdah commands in a local directory.
type Client struct {
	Dir string
	Env []string

	t        *testing.T
	settings []string
}

// NewClient returns a client whose directory holds tree.
func (s Store) NewClient(t *testing.T, tree vfstest.Tree) *Client {
	t.Helper()
	c := &Client{t: t, Dir: vfstest.New(t, tree), settings: s.Settings}
	site, err := harness.Configure(c.Dir)
	vfstest.Must(t, err)
	c.Env = append([]string{site, "XDG_STATE_HOME=" + c.Dir + "/state"}, s.Env...)
	return c
}

// Command returns howdah with a sub-command, of one word or more, then the settings, then args.
func (c *Client) Command(command string, args ...string) *exec.Cmd {
	words := strings.Fields(command)
	for _, setting := range c.settings {
		words = append(words, "-D", setting)
	}
	cmd := exec.Command("howdah", append(words, args...)...)
	cmd.Dir, cmd.Env = c.Dir, append(os.Environ(), c.Env...)
	return cmd
}

// Run returns what a command that must succeed has printed.
func (c *Client) Run(command string, args ...string) string {
	c.t.Helper()
	var stderr bytes.Buffer
	cmd := c.Command(command, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		c.t.Fatalf("%s %q: %v\n%s", command, args, err, &stderr)
	}
	return string(stdout)
}

// Fail runs a command that must fail, and say phrase.
func (c *Client) Fail(phrase, command string, args ...string) (said string) {
	c.t.Helper()
	output, err := c.Command(command, args...).CombinedOutput()
	if err == nil || !bytes.Contains(output, []byte(phrase)) {
		c.t.Errorf("%s %q: %v, want a failure with %q\n%s", command, args, err, phrase, output)
	}
	return string(output)
}

// AwaitFile waits until a task has made a file in the client's directory.
func (c *Client) AwaitFile(name string) {
	c.t.Helper()
	harness.FolderAt(c.t, c.Dir).AwaitFiles(name, 1)
}
