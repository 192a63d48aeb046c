// Package cli is the howdah command, with a file for each of its subcommands.
package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	_ "github.com/howdah-mr/howdah/hdfs" // for hdfs: paths
	"github.com/howdah-mr/howdah/internal/cli/foreground"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/report"
	_ "github.com/howdah-mr/howdah/s3" // for s3a: paths
)

// exitStatus is the error of a command that has said all there is to say.
type exitStatus int

func (e exitStatus) Error() string { return "exit status " + strconv.Itoa(int(e)) }

// exitWith is the error of a command that ends with this status.
func exitWith(status int) error {
	if status == 0 {
		return nil
	}
	return exitStatus(status)
}

// Main runs a command line and returns its exit status. program is the path or
// name by which this binary was called.
func Main(program string, args []string) int {
	if slices.Equal(args, []string{protocol.SubmitRole}) {
		return submitForConsole()
	}
	root := NewRootCommand(program)
	args, err := applyConfigOption(args)
	if err == nil {
		root.SetArgs(args)
		err = root.Execute()
	}
	if status, found := errors.AsType[exitStatus](err); found || err == nil {
		return int(status)
	}
	_, _ = fmt.Fprintln(root.ErrOrStderr(), "howdah:", err)
	return 1
}

// NewRootCommand returns the commands of a program that was started by this name.
func NewRootCommand(program string) *cobra.Command {
	root := &cobra.Command{
		Use: "howdah",
		Long: `Hadoop MapReduce in one binary, with no JVM.

--config DIR, before the command, names the directory of the site files.`,
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetErr(report.Escaping(os.Stderr))
	log := foreground.ForPeople
	if IsHadoopName(program) {
		root.Use, log = filepath.Base(program), foreground.ForClients
	}
	root.AddCommand(
		newStreamingCommand(log), newExampleCommand(), newJarCommand(), newFSCommand(), newDumpCommand(), newLoadCommand(),
		newDaemonCommand("jobtracker", "Accept jobs, and have TaskTrackers run them", serveJobTracker),
		newDaemonCommand("tasktracker", "Run a JobTracker's tasks on this machine", serveTaskTracker),
		newClusterCommand(), newQueueCommand(), newAdminCommand(), newTokenCommand(), newConsoleCommand(),
		newJobCommand(), newReplayCommand(), newDoctorCommand(), newConfCommand(plan.Check), newInstallCommand(), newVersionCommand(),
	)
	root.AddCommand(newUnsupportedCommands()...)
	return root
}
