// Package tutorial follows docs/go-tutorial.md in a module outside the checkout.
//
// A block marked file=NAME is saved under that name. In a console block, each line
// that starts with $ is run, and must print the lines after it on stdout.
package tutorial

import (
	"debug/buildinfo"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	_ "github.com/howdah-mr/howdah/howdahtest" // so that go test's cache notices changes to the API
	"github.com/howdah-mr/howdah/test/internal/harness"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(.*?)\n(.*?)^```$")
	// unwanted is what a program must not pay for unless it asks.
	unwanted = regexp.MustCompile(`(?i)aws|azure|cloud\.google|hdfs|k8s|cobra|pflag`)
)

func TestTutorial(t *testing.T) {
	checkout, err := filepath.Abs("../..")
	harness.Check(t, err)
	page, err := os.ReadFile(filepath.Join(checkout, "docs/go-tutorial.md"))
	harness.Check(t, err)
	dir := t.TempDir()
	site, err := harness.Configure(t.TempDir())
	harness.Check(t, err)
	// With the checkout's sums, the module needs no checksum database.
	sums, err := os.ReadFile(filepath.Join(checkout, "go.sum"))
	harness.Check(t, err)
	harness.Check(t, os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o644))

	for _, block := range fencedBlock.FindAllStringSubmatch(string(page), -1) {
		if name, isFile := strings.CutPrefix(block[1], "go file="); isFile {
			harness.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(block[2]), 0o644))
			continue
		}
		if block[1] != "console" {
			t.Fatalf("a block marked %q would not be tested", block[1])
		}
		for _, exchange := range regexp.MustCompile(`(?m)^\$ `).Split(block[2], -1)[1:] {
			line, want, _ := strings.Cut(exchange, "\n")
			var stderr strings.Builder
			command := exec.CommandContext(t.Context(), "sh", "-c", line)
			command.Dir, command.Stderr = dir, &stderr
			command.Env = append(os.Environ(), "HOWDAH="+checkout, site, "LC_ALL=C", "GOWORK=off")
			if got, err := command.Output(); err != nil || string(got) != want {
				t.Fatalf("%s: %v\ngot  %q\nwant %q\n%s", line, err, got, want, &stderr)
			}
		}
	}

	info, err := buildinfo.ReadFile(filepath.Join(dir, "wordcount"))
	harness.Check(t, err)
	linksHowdah := false
	for _, module := range info.Deps {
		if unwanted.MatchString(module.Path) {
			t.Errorf("the program links %s", module.Path)
		}
		linksHowdah = linksHowdah || module.Replace != nil && module.Replace.Path == checkout
	}
	if !linksHowdah {
		t.Errorf("the program was not built from the checkout:\n%s", info)
	}
}
