// Package conformance replays cases recorded from Hadoop. See README.md.
package conformance

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/howdah-mr/howdah/test/internal/harness"
)

const caseTimeout = 2 * time.Minute

func TestMain(m *testing.M) { harness.Main(m) }

func TestCases(t *testing.T) { replay(t, "") }

// A function takes the place of the command, so that the cases stay as they are.
const onACluster = `hadoop() {
  if [[ $1 = streaming && $2 != @(loadtb|dumptb) ]]; then command hadoop streaming -c 3 -D howdah.launcher=local "${@:2}"; else command hadoop "$@"; fi
}
`

func TestCasesOnACluster(t *testing.T) { replay(t, onACluster) }

func replay(t *testing.T, preamble string) {
	paths, err := filepath.Glob("cases/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no cases: %v", err)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			want := unpack(t, path, root, preamble)
			got, log := runScript(t, root)
			if got != want {
				t.Errorf("the output differs from Hadoop's (-want +got):\n%s\n%s", cmp.Diff(want, got), log)
			}
		})
	}
}

// unpack writes a case's script to root and its files to root/work.
func unpack(t *testing.T, path, root, preamble string) (want string) {
	t.Helper()
	for _, dir := range []string{"work", "tmp"} {
		harness.Check(t, os.Mkdir(filepath.Join(root, dir), 0o755))
	}
	for _, section := range txtar.Parse(readFile(t, path)).Files {
		switch section.Name {
		case "want":
			want = string(section.Data)
		case "script":
			writeFile(t, filepath.Join(root, "script"), slices.Concat([]byte(preamble), readFile(t, "prelude.sh"), section.Data))
		default:
			writeFile(t, filepath.Join(root, "work", section.Name), section.Data)
		}
	}
	return want
}

// runScript returns the script's output, and its stderr with the last job's log.
func runScript(t *testing.T, root string) (stdout, log string) {
	t.Helper()
	in := func(name string) string { return filepath.Join(root, name) }
	site, err := harness.Configure(root)
	harness.Check(t, err)
	fixtures, err := filepath.Abs("fixtures")
	harness.Check(t, err)
	// Listing them makes go test's cache depend on them.
	_, err = os.ReadDir(fixtures)
	harness.Check(t, err)
	writeFile(t, in("log"), nil)

	ctx, cancel := context.WithTimeout(t.Context(), caseTimeout)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", in("script"))
	shell.Dir = in("work")
	shell.Env = append(shell.Environ(), site, "LC_ALL=C.UTF-8", "FIXTURES="+fixtures, "LOG="+in("log"), "TMPDIR="+in("tmp"))
	// Files rather than pipes, which a leaked process could hold open.
	shell.Stdout, shell.Stderr = createFile(t, in("stdout")), createFile(t, in("stderr"))
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	harness.Check(t, shell.Start())
	_ = shell.Wait() // a case is judged by its output alone
	_ = syscall.Kill(-shell.Process.Pid, syscall.SIGKILL)

	log = string(readFile(t, in("stderr"))) + string(readFile(t, in("log")))
	if ctx.Err() != nil {
		t.Fatalf("no result after %v:\n%s", caseTimeout, log)
	}
	return string(readFile(t, in("stdout"))), log
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	harness.Check(t, err)
	return data
}

func writeFile(t *testing.T, path string, data []byte) {
	t.Helper()
	mode := os.FileMode(0o644)
	if bytes.HasPrefix(data, []byte("#!")) {
		mode = 0o755
	}
	harness.Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	// A child forked meanwhile would hold the file open, and make it too busy to run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	harness.Check(t, os.WriteFile(path, data, mode))
}

func createFile(t *testing.T, path string) *os.File {
	t.Helper()
	file, err := os.Create(path)
	harness.Check(t, err)
	t.Cleanup(func() { harness.Check(t, file.Close()) })
	return file
}
