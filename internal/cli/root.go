// Package cli is the howdah command, with a file for each of its subcommands.
package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/internal/plan"
)

const version = "0.1.0-dev"

// exitStatus is the error of a command that has said all there is to say.
type exitStatus int

func (e exitStatus) Error() string { return "exit status " + strconv.Itoa(int(e)) }

// Main runs a command line and returns its exit status.
func Main(args []string) int {
	root := &cobra.Command{
		Use:           "howdah",
		Short:         "Hadoop MapReduce in one binary, with no JVM",
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(newStreamingCommand(), newConfCommand(plan.Check))
	root.SetArgs(args)
	err := root.Execute()
	if status, found := errors.AsType[exitStatus](err); found || err == nil {
		return int(status)
	}
	_, _ = fmt.Fprintln(root.ErrOrStderr(), "howdah:", err)
	return 1
}
