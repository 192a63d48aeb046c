// Package clients runs the real mrjob and Luigi against Howdah, and has the real
// Hadoop read what Howdah writes.
//
// The first run installs them in the user's cache directory, so their tests are
// skipped unless HOWDAH_TEST_CLIENTS is set, as make test-clients does.
package clients

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/howdah-mr/howdah/test/internal/harness"
	"github.com/howdah-mr/howdah/test/realhadoop"
)

const (
	requirementsFile = "requirements.txt"
	zstdArtifact     = "com.github.luben:zstd-jni:1.5.7-28"
)

var (
	enabled = os.Getenv("HOWDAH_TEST_CLIENTS") != ""

	pythonBinDir, hadoopClassPath string
)

func TestMain(m *testing.M) {
	harness.StandIn()
	// The harness replaces HOME, where pip and Maven find their settings.
	if enabled {
		if err := installClients(); err != nil {
			log.Fatal(err)
		}
	}
	harness.Main(m)
}

func installClients() error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	cache = filepath.Join(cache, "howdah-clients")
	if pythonBinDir, err = installPythonClients(cache); err != nil {
		return err
	}
	hadoopClassPath, err = realhadoop.Install(cache, zstdArtifact)
	return err
}

// installPythonClients keeps a virtual environment for each version of the requirements.
func installPythonClients(cache string) (binDir string, err error) {
	requirements, err := os.ReadFile(requirementsFile)
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256(requirements)
	venv := filepath.Join(cache, fmt.Sprintf("python-%x", digest[:6]))
	binDir, ready := filepath.Join(venv, "bin"), filepath.Join(venv, "ready")
	if _, err := os.Stat(ready); err == nil {
		return binDir, nil
	}
	log.Printf("installing %s", venv)
	for _, step := range []*exec.Cmd{
		exec.Command("python3", "-m", "venv", "--clear", venv),
		exec.Command(filepath.Join(binDir, "pip"), "install", "--requirement", requirementsFile),
	} {
		if output, err := step.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%v: %w\n%s", step, err, output)
		}
	}
	return binDir, os.WriteFile(ready, nil, 0o666)
}
