package cli

import (
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/conf/conftest"
)

// inEmptyDir moves the test to a new directory, and away from any site files.
func inEmptyDir(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, variable := range []string{"HADOOP_CONF_DIR", "HADOOP_HOME", "PMR_HOME", "PMR_EXTERNAL_CONFIG_PATH"} {
		t.Setenv(variable, "")
	}
}

func execute(in io.Reader, args ...string) (string, error) {
	var out strings.Builder
	root := NewRootCommand("howdah")
	root.SetIn(in)
	root.SetOut(&out)
	root.SetArgs(args)
	err := root.Execute()
	return out.String(), err
}

func TestInterruptedLoadLeavesNothing(t *testing.T) {
	inEmptyDir(t)
	in, feed := io.Pipe()
	defer func() { _ = feed.Close() }()
	go func() {
		// A write returns once it is read, and by then the file has been started.
		if _, err := feed.Write([]byte{7}); err == nil {
			_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
		}
	}()
	if _, err := execute(in, "loadtb", "pairs"); !errors.Is(err, exitStatus(128+syscall.SIGTERM)) {
		t.Errorf("got %v, want the status of SIGTERM", err)
	}
	if left, err := os.ReadDir("."); err != nil || len(left) > 0 {
		t.Errorf("it left %v, %v", left, err)
	}
}

func TestDumpListsAsJobsDo(t *testing.T) {
	inEmptyDir(t)
	if err := os.MkdirAll("in/below", 0o700); err != nil {
		t.Fatal(err)
	}
	conftest.Write(t, "in", "a", "upper\n")
	conftest.Write(t, "in/below", "b", "lower\n")
	out, err := execute(nil, "dumptb", "-D", conf.InputIgnoreSubdirs.Name()+"=true", "in")
	if err != nil || !strings.Contains(out, "upper") || strings.Contains(out, "lower") {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestTypedBytesToolsHaveHelp(t *testing.T) {
	for _, tool := range []string{"dumptb", "loadtb"} {
		if out, err := execute(nil, tool, "-help"); err != nil || !strings.Contains(out, "howdah "+tool) {
			t.Errorf("%s -help: got %q, %v", tool, out, err)
		}
	}
}
