package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/internal/cli/foreground"
)

const streamingJar = "hadoop-streaming.jar"

func newJarCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "jar JAR [OPTION...]",
		Short: "Run a streaming job or an example as hadoop jar does",
		Long: `Run a streaming job or an example as hadoop jar does.

JAR must be named like ` + streamingJar + ` or hadoop-mapreduce-examples.jar. It is not read, and need not exist.
Run howdah streaming -help or howdah example -help for the rest.`,
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE:                  runJar,
	}
}

func runJar(command *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return errors.New("jar needs a jar: jar " + streamingJar + " -input PATH -output DIR")
	case isHelp(args[0]):
		return command.Help()
	case isExamplesJar(args[0]):
		return runExample(command, args[1:], hadoopPartNames)
	case !isStreamingJar(args[0]):
		return fmt.Errorf("cannot run %s: Java jobs are not supported. The jars that Howdah stands in for are "+
			"Hadoop Streaming's (hadoop*streaming*.jar) and that of the examples (hadoop*examples*.jar)", args[0])
	}
	// Whatever this binary is called, it is a client that spells a job this way.
	return runStreamingTool(command, args[1:], foreground.ForClients)
}

// isStreamingJar accepts the names that Hadoop's releases and vendors have used.
func isStreamingJar(path string) bool {
	name, isJar := strings.CutSuffix(filepath.Base(path), ".jar")
	return isJar && (name == "streaming" || strings.HasPrefix(name, "hadoop") && strings.Contains(name, "streaming"))
}

func isExamplesJar(path string) bool {
	matches, _ := filepath.Match("hadoop*examples*.jar", filepath.Base(path))
	return matches
}
