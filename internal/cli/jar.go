package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

const streamingJar = "hadoop-streaming.jar"

func newJarCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "jar JAR [OPTION...]",
		Short: "Run a streaming job as hadoop jar does",
		Long: `Run a streaming job as hadoop jar does.

JAR must be named like ` + streamingJar + `. It is not read, and need not exist.
Run howdah streaming -help for the options.`,
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE:                  runJar,
	}
}

func runJar(command *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return errors.New("jar needs a jar: jar " + streamingJar + " -input PATH -output DIR")
	case isOption([]option{{name: "help"}, {name: "h"}}, args[0]):
		return command.Help()
	case !isStreamingJar(args[0]):
		return fmt.Errorf("cannot run %s: Java jobs are not supported. The one jar that Howdah stands in for is "+
			"Hadoop Streaming's (hadoop*streaming*.jar), with its dumptb and loadtb", args[0])
	}
	// Whatever this binary is called, it is a client that spells a job this way.
	return runStreamingTool(command, args[1:], logForClients)
}

// isStreamingJar accepts the names that Hadoop's releases and vendors have used.
func isStreamingJar(path string) bool {
	name, isJar := strings.CutSuffix(filepath.Base(path), ".jar")
	return isJar && (name == "streaming" || strings.HasPrefix(name, "hadoop") && strings.Contains(name, "streaming"))
}
