package settings

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/howdah-mr/howdah/test/internal/harness"
)

var (
	mutants  = flag.Bool("mutants", false, "run each test of evidence.tsv with its property ignored, and want it to fail")
	patience = flag.Duration("patience", 30*time.Second, "how long past twice its usual time such a test may wait for what no longer happens")
)

// blank stands in a test binary for the property to ignore. It is overwritten in a copy, which is
// far quicker than linking again, and reaches processes that inherit no environment.
var blank = fmt.Sprintf("%-100s", strings.ToUpper("no property is ignored"))

// Each pair rewrites a piece of internal/conf/property.go. Bad values are still refused, so a test
// of that alone proves nothing.
var mutations = [][2]string{
	{"r := s.resolve(p.name)", "r := p.mutant(s)"},
	{"s.resolve(p.name).isSet()", "p.mutant(s).isSet()"},
	{"s.resolve(p.name).value", "p.mutant(s).value"},
	{"s.Force(p.name, text)", `if "set "+p.name == ignored { text = wrong }; s.Force(p.name, text)`},
	{"value string) []string {", `value string) []string { if "set "+p.name == ignored { value = wrong }`},
	{`import "fmt"`, `import ("fmt"; "strings")
		var ignored = strings.TrimSpace("` + blank + `")
		const wrong = "/dev/null/wrong" // were it empty, a task would write $directory/file in the root
		func (p Property[T]) mutant(s *Settings) resolved {
			if row := table().Find(p.name); "read "+row.Name == ignored {
				return s.expand(defaultEntry(p.name, row))
			}
			return s.resolve(p.name)
		}`},
}

func TestEvidenceFailsWithoutItsProperty(t *testing.T) {
	if !*mutants {
		t.Skip("make test-settings runs this")
	}
	work := t.TempDir()
	overlay, binaries, usualTime := writeOverlay(t, work), map[string]string{}, map[string]time.Duration{}
	_, all := readEvidence(t)
	for _, e := range all {
		t.Run(e.row.Name, func(t *testing.T) {
			dir, pattern := e.selection()
			if binaries[dir] == "" {
				binaries[dir] = filepath.Join(work, fmt.Sprint(len(binaries), ".test"))
				if log, err := exec.Command("go", "test", "-C", dir, "-vet=off", "-ldflags=-s", "-overlay", overlay, "-c", "-o", binaries[dir]).CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, log)
				}
			}
			if began := time.Now(); usualTime[e.test] == 0 {
				if log, err := runIgnoring(t.Context(), t, "", binaries[dir], dir, pattern); err != nil {
					t.Fatalf("%s fails with nothing ignored: %v\n%s", e.test, err, log)
				}
				usualTime[e.test] = time.Since(began)
			}
			ignored := "read " + e.row.Name
			if e.isForTasks() {
				ignored = "set " + e.row.Name
			}
			ctx, cancel := context.WithTimeout(t.Context(), 2*usualTime[e.test]+*patience)
			defer cancel()
			if _, err := runIgnoring(ctx, t, ignored, binaries[dir], dir, pattern); err == nil {
				t.Errorf("%s passes, or is skipped, with the property ignored", e.test)
			} else if ctx.Err() != nil {
				t.Logf("%s does not end with the property ignored", e.test)
			}
		})
	}
}

// selection returns the test's package and its pattern for -run.
func (e evidence) selection() (dir, pattern string) {
	if dir, name, isGo := strings.Cut(e.test, ":"); isGo {
		return filepath.Join(module, dir), "^" + name + "$"
	}
	return filepath.Join(module, e.test, "../.."), "^Test(Scripts|Cases)$/^" + strings.TrimSuffix(filepath.Base(e.test), ".txtar") + "$"
}

func writeOverlay(t *testing.T, dir string) (path string) {
	original, err := filepath.Abs(module + "/internal/conf/property.go")
	harness.Check(t, err)
	text := read(t, original)
	for _, m := range mutations {
		if strings.Count(text, m[0]) != 1 {
			t.Fatalf("%s no longer has one %q", original, m[0])
		}
		text = strings.Replace(text, m[0], m[1], 1)
	}
	path, mutant := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "property.go")
	overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{original: mutant}})
	harness.Check(t, err)
	harness.Check(t, os.WriteFile(mutant, []byte(text), 0o600))
	harness.Check(t, os.WriteFile(path, overlay, 0o600))
	return path
}

func runIgnoring(ctx context.Context, t *testing.T, ignored, binary, dir, pattern string) (log []byte, err error) {
	program, err := os.ReadFile(binary)
	harness.Check(t, err)
	at := bytes.Index(program, []byte(blank))
	if at < 0 {
		t.Fatalf("the tests of %s do not link the properties", dir)
	}
	copy(program[at:], fmt.Sprintf("%-*s", len(blank), ignored))
	// A test that is cut short leaves its files. Some run as users who cannot enter t.TempDir.
	temporary, err := os.MkdirTemp("", "m") //nolint:usetesting // see above
	harness.Check(t, err)
	defer func() { _ = os.RemoveAll(temporary) }()
	harness.Check(t, os.Chmod(temporary, 0o777|os.ModeSticky))
	harness.Check(t, os.WriteFile(temporary+"/mutant.test", program, 0o755))
	cmd := exec.CommandContext(ctx, temporary+"/mutant.test", "-test.failfast", "-test.timeout=10m", "-test.run", pattern)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TMPDIR="+temporary)
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd.CombinedOutput()
}
