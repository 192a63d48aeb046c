package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// hadoopNames are the programs that this one stands in for.
var hadoopNames = []string{"hadoop", "mapred", "yarn", "mrsh"}

// IsHadoopName reports whether a path names a program that Howdah stands in for.
func IsHadoopName(program string) bool { return slices.Contains(hadoopNames, filepath.Base(program)) }

// applyConfigOption acts on any --config before the command, and returns the
// arguments after it. Cobra cannot, since most commands parse their own options.
func applyConfigOption(args []string) ([]string, error) {
	for len(args) > 0 {
		option, dir, joined := strings.Cut(args[0], "=")
		if option != "--config" {
			break
		}
		args = args[1:]
		if !joined && len(args) > 0 {
			dir, args = args[0], args[1:]
		}
		if err := useConfigDir(dir); err != nil {
			return nil, err
		}
	}
	return args, nil
}

// useConfigDir goes through the environment, and by an absolute path, so that a
// task that calls hadoop reads the same site files.
func useConfigDir(dir string) error {
	if dir == "" {
		return errors.New("--config needs a value: --config DIR")
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("--config %s is not a directory", dir)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	return os.Setenv("HADOOP_CONF_DIR", dir)
}

// newUnsupportedCommands returns Hadoop's commands that Howdah knows only by name.
func newUnsupportedCommands() []*cobra.Command {
	const localJobs = "a job runs inside the command that started it; see howdah job -help to list or stop jobs"
	unsupported := func(name, advice string) *cobra.Command {
		return &cobra.Command{
			Use:                name,
			Hidden:             true,
			DisableFlagParsing: true,
			RunE: func(*cobra.Command, []string) error {
				return fmt.Errorf("%s is not supported: %s", name, advice)
			},
		}
	}
	return []*cobra.Command{
		unsupported("application", localJobs),
		unsupported("pipes", "a program that reads and writes lines can run under streaming"),
	}
}
