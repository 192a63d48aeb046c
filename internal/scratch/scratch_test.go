package scratch

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/howdah-mr/howdah/internal/dirlock"
	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
)

func open(t *testing.T, o Options) *Space {
	t.Helper()
	s, err := Open(o)
	vfstest.Must(t, err)
	t.Cleanup(func() { vfstest.Must(t, s.Close()) })
	return s
}

func TestOpenSkipsUnusableDirectories(t *testing.T) {
	dir := vfstest.New(t, vfstest.Tree{"file": ""})
	t.Chdir(dir)
	s := open(t, Options{TmpDir: "tmp", LocalDirs: []string{"file/a", "tmp/local", "file://" + dir + "/disk"}, JobID: "job_1"})
	dirs := s.Dirs()
	if len(dirs) != 2 || filepath.Dir(dirs[0]) != dir+"/tmp/local" || filepath.Dir(dirs[1]) != dir+"/disk" {
		t.Fatalf("Dirs() = %q", dirs)
	}
	vfstest.WantError(t, s.Skipped()[0], "file/a")
	vfstest.WantModes(t, "/", map[string]fs.FileMode{dir + "/tmp": 0o700, dirs[0]: 0o700, dirs[1]: 0o700})
	vfstest.Must(t, s.Close())
	vfstest.Want(t, dir, vfstest.Tree{"file": "", "tmp/local/": "", "disk/": ""})
}

func TestOpenFailsWithEveryCause(t *testing.T) {
	vfstest.DropRoot(t)
	dir := vfstest.New(t, vfstest.Tree{"file": "", "shut/": ""})
	vfstest.Must(t, os.Chmod(dir+"/shut", 0o555))
	_, err := Open(Options{LocalDirs: []string{dir + "/file", dir + "/shut"}})
	vfstest.WantError(t, err, dir+"/file", "not a directory", dir+"/shut", "permission denied")
	_, err = Open(Options{})
	vfstest.WantError(t, err, "no local directory")
}

func TestTmpDirMustBeOurs(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	dir := vfstest.New(t, vfstest.Tree{
		"theirs/": "", "their-link": "-> ours", "link-to-theirs": "-> theirs", "ours/": "", "our-link": "-> ours",
	})
	t.Chdir(dir)
	vfstest.Must(t, os.Chown("theirs", vfstest.Nobody, -1))
	vfstest.Must(t, os.Lchown("their-link", vfstest.Nobody, -1))
	for _, tmp := range []string{"theirs", "their-link", "link-to-theirs"} {
		_, err := Open(Options{TmpDir: tmp, LocalDirs: []string{tmp + "/local"}})
		vfstest.WantError(t, err, tmp+" belongs to another user")
	}
	open(t, Options{TmpDir: "our-link", LocalDirs: []string{"our-link/local"}})
	open(t, Options{TmpDir: "theirs", LocalDirs: []string{"theirs-not"}})
}

const victimDirVariable = "SCRATCH_TEST_VICTIM_DIR"

// runVictim is a job that waits to be killed. Its child lives on until the test
// closes their standard input.
func runVictim(t *testing.T, dir string) {
	s := open(t, Options{LocalDirs: []string{dir + "/local"}})
	staging, err := dirlock.Create(dir+"/output", "staging")
	vfstest.Must(t, err)
	vfstest.Must(t, s.Adopt(staging.Path()))
	vfstest.Write(t, s.Dirs()[0], vfstest.Tree{"spill": "x"})
	child := exec.Command("cat")
	child.Stdin = os.Stdin
	vfstest.Must(t, child.Start())
	fmt.Println("ready")
	_, _ = io.Copy(io.Discard, os.Stdin)
	vfstest.Must(t, staging.Remove())
}

func TestKilledJobIsReclaimed(t *testing.T) {
	if dir := os.Getenv(victimDirVariable); dir != "" {
		runVictim(t, dir)
		return
	}
	kept := vfstest.Tree{"local/howdah-notes/a": "mine", "output/": ""}
	dir := vfstest.New(t, kept)
	stdin, holdOpen, err := os.Pipe()
	vfstest.Must(t, err)
	defer func() { _, _ = stdin.Close(), holdOpen.Close() }()
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), victimDirVariable+"="+dir)
	victim.Stdin = stdin
	stdout, err := victim.StdoutPipe()
	vfstest.Must(t, err)
	vfstest.Must(t, victim.Start())
	if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "ready\n" {
		t.Fatalf("the victim said %q, %v", line, err)
	}

	options := Options{LocalDirs: []string{dir + "/local"}}
	vfstest.Must(t, open(t, options).Close())
	for _, pattern := range []string{"/local/*/spill", "/output/staging*"} {
		if found, _ := filepath.Glob(dir + pattern); len(found) != 1 {
			t.Errorf("a live job's %s is gone", pattern)
		}
	}

	vfstest.Must(t, victim.Process.Kill())
	_ = victim.Wait()
	vfstest.Must(t, open(t, options).Close())
	vfstest.Want(t, dir, kept)
}

func TestRemoveAllOpensShutDirectories(t *testing.T) {
	vfstest.DropRoot(t)
	dir := vfstest.New(t, vfstest.Tree{"task/read-only/shut/a": "", "task/read-only/link": "-> ../../outside", "outside/": ""})
	vfstest.Must(t, os.Chmod(dir+"/task/read-only/shut", 0))
	vfstest.Must(t, os.Chmod(dir+"/task/read-only", 0o555))
	vfstest.Must(t, os.Chmod(dir+"/outside", 0o555))
	vfstest.Must(t, dirlock.RemoveAll(dir+"/task"))
	vfstest.Want(t, dir, vfstest.Tree{"outside/": ""})
	vfstest.WantModes(t, dir, map[string]fs.FileMode{"outside": 0o555})
}
