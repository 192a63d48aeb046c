package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/internal/proc"
)

// Where clients look for the streaming jar: under today's layout, and under
// Hadoop 1's, which Dumbo and Wukong expect.
const (
	streamingJarPath    = "share/hadoop/tools/lib/" + streamingJar
	oldStreamingJarPath = "contrib/streaming/" + streamingJar
)

func newInstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "install PREFIX",
		Short: "Lay out a Hadoop home whose commands are links to this program",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("install takes one directory, as in: howdah install ~/hadoop")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			prefix, err := filepath.Abs(args[0])
			if err != nil {
				return err
			}
			if strings.ContainsRune(prefix, filepath.ListSeparator) {
				return fmt.Errorf("%s cannot go on PATH, since it has a colon; choose another directory", prefix)
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			if err := install(hadoopHome(prefix, self)); err != nil {
				return err
			}
			return printClientSetup(command.OutOrStdout(), prefix, self)
		},
	}
}

// A homeEntry is a link to target or, with no target, an empty file.
type homeEntry struct{ path, target string }

func hadoopHome(prefix, self string) (entries []homeEntry) {
	for _, name := range hadoopNames {
		entries = append(entries, homeEntry{filepath.Join(prefix, "bin", name), self})
	}
	return append(entries,
		homeEntry{path: filepath.Join(prefix, streamingJarPath)},
		homeEntry{path: filepath.Join(prefix, oldStreamingJarPath)})
}

// install creates the missing entries, or none if something else is in the place of any.
func install(entries []homeEntry) error {
	var missing []homeEntry
	var obstacles []string
	for _, entry := range entries {
		switch _, err := os.Lstat(entry.path); {
		case errors.Is(err, fs.ErrNotExist):
			missing = append(missing, entry)
			if link := deadLinkAbove(entry.path); link != "" {
				obstacles = append(obstacles, link+" is a symbolic link that leads nowhere")
			}
		case err != nil:
			obstacles = append(obstacles, fmt.Sprintf("%s: %v", entry.path, errors.Unwrap(err)))
		case !entry.isInPlace():
			obstacles = append(obstacles, entry.path+" already exists")
		}
	}
	if len(obstacles) > 0 {
		return fmt.Errorf("nothing was installed:\n  %s\nChoose another directory, or remove what is in the way",
			strings.Join(slices.Compact(obstacles), "\n  "))
	}
	for _, entry := range missing {
		if err := entry.create(); err != nil {
			return err
		}
	}
	return nil
}

// deadLinkAbove returns the link, if any, that keeps the directories above name from being made.
func deadLinkAbove(name string) string {
	dir := filepath.Dir(name)
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	if _, err := os.Lstat(dir); err == nil {
		return dir
	}
	return deadLinkAbove(dir)
}

func (e homeEntry) isInPlace() bool {
	found, err := os.Stat(e.path)
	if err != nil {
		return false
	}
	if e.target == "" {
		return found.Mode().IsRegular() && found.Size() == 0
	}
	target, err := os.Stat(e.target)
	return err == nil && os.SameFile(found, target)
}

func (e homeEntry) create() error {
	if err := os.MkdirAll(filepath.Dir(e.path), 0o777); err != nil {
		return err
	}
	if e.target != "" {
		return os.Symlink(e.target, e.path)
	}
	file, err := os.OpenFile(e.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}

func printClientSetup(out io.Writer, prefix, self string) error {
	// Python's configparser takes a lone % for the start of a variable.
	jarForLuigi := strings.ReplaceAll(filepath.Join(prefix, streamingJarPath), "%", "%%")
	_, err := fmt.Fprintf(out, `%s in %s are links to %s.

Add this to your shell's profile. It is all that mrjob's -r hadoop needs:

export HADOOP_HOME=%s
export PATH="$HADOOP_HOME/bin:$PATH"

Luigi also needs this in luigi.cfg:

[hadoop]
streaming-jar=%s
python-executable=python3
`, strings.Join(hadoopNames, ", "), filepath.Join(prefix, "bin"), self,
		proc.Quote(prefix), jarForLuigi)
	return err
}
