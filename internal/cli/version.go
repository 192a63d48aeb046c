package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

const (
	version       = "0.1.0"
	hadoopVersion = "3.4.2" // whose behaviour Howdah follows
)

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Show Howdah's version and that of the Hadoop it follows",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// Clients choose options and property names by the first number.
			_, err := fmt.Fprintf(command.OutOrStdout(), "Hadoop %s (Howdah %s)\n", hadoopVersion, version)
			return err
		},
	}
}
