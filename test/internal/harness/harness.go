// Package harness lets a test binary stand in for the howdah command.
//
// Linking the product, rather than building it, means that go test's cache
// notices changes to it and that -race applies to it.
package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/internal/cli"
)

var root string

// Main is the TestMain of an end-to-end package. It puts howdah on PATH, under
// Hadoop's name too, and fails the package if any run of it reports a race.
func Main(m *testing.M) {
	StandIn()
	if err := runTests(m); err != nil {
		_, _ = fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// StandIn runs howdah and exits, if this binary was called by one of its names.
// A TestMain that has work to do before Main calls it first.
func StandIn() {
	if program := os.Args[0]; filepath.Base(program) == "howdah" || cli.IsHadoopName(program) {
		os.Exit(cli.Main(program, os.Args[1:]))
	}
}

// Root returns a temporary directory that every user may enter.
func Root() string { return root }

// BinDir returns the directory that Main put first on PATH.
func BinDir() string { return filepath.Join(root, "bin") }

func raceDir() string { return filepath.Join(root, "races") }

func runTests(m *testing.M) error {
	temporary, err := os.MkdirTemp("", "e2e-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(temporary) }()
	if root, err = filepath.EvalSymlinks(temporary); err != nil {
		return err
	}
	if err := errors.Join(install(), setEnvironment()); err != nil {
		return err
	}
	m.Run() // whose status the process exits with when TestMain returns
	return reportedRaces()
}

// install copies the test binary, since other users cannot reach the original.
func install() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	return errors.Join(
		os.Chmod(root, 0o755),
		os.Mkdir(BinDir(), 0o755),
		os.WriteFile(filepath.Join(BinDir(), "howdah"), program, 0o755),
		os.Symlink("howdah", filepath.Join(BinDir(), "hadoop")),
		os.Mkdir(filepath.Join(root, "home"), 0o755),
		os.Mkdir(raceDir(), 0o777),
		os.Chmod(raceDir(), 0o777|fs.ModeSticky),
	)
}

func setEnvironment() error {
	errs := []error{
		os.Setenv("PATH", BinDir()+string(filepath.ListSeparator)+os.Getenv("PATH")),
		// The trash, the history and the stand-in for HDFS must not be the user's own.
		os.Setenv("HOME", filepath.Join(root, "home")),
		os.Setenv("XDG_STATE_HOME", filepath.Join(root, "state")),
		// Reports go to files, because many runs are expected to fail or are killed.
		os.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+filepath.Join(raceDir(), "race")),
	}
	// These would let an installation on this machine configure the jobs.
	for _, name := range []string{"HADOOP_CONF_DIR", "HADOOP_HOME", "HADOOP_LOG_DIR", "YARN_CONF_DIR", "PMR_HOME", "PMR_EXTERNAL_CONFIG_PATH"} {
		errs = append(errs, os.Unsetenv(name))
	}
	return errors.Join(errs...)
}

func reportedRaces() error {
	reports, err := os.ReadDir(raceDir())
	for _, report := range reports {
		text, readErr := os.ReadFile(filepath.Join(raceDir(), report.Name()))
		err = errors.Join(err, readErr, fmt.Errorf("howdah reported a data race:\n%s", text))
	}
	return err
}

// Leftovers returns the staging and scratch directories of jobs under dir.
func Leftovers(dir string) (paths []string, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && strings.HasPrefix(strings.TrimPrefix(entry.Name(), "."), "howdah-") {
			paths = append(paths, path)
			if entry.IsDir() {
				return fs.SkipDir
			}
		}
		return err
	})
	return paths, err
}
