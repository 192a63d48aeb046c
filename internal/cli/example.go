package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/examples"
	"github.com/howdah-mr/howdah/internal/conf"
)

func newExampleCommand() *cobra.Command {
	command := &cobra.Command{
		Use:                "example NAME [OPTION...] OPERAND...",
		Short:              "Run one of the example Go jobs",
		DisableFlagParsing: true,
		RunE: func(command *cobra.Command, args []string) error {
			return runExample(command, args, nil)
		},
	}
	command.SetHelpFunc(func(command *cobra.Command, _ []string) { _, _ = fmt.Fprint(command.OutOrStdout(), exampleHelp()) })
	return command
}

func exampleHelp() string {
	var help strings.Builder
	help.WriteString("Run one of the example Go jobs. NAME -help lists its options.\n\n")
	for _, example := range examples.All() {
		fmt.Fprintf(&help, "  %-36s%s\n", example.Name+" "+example.Operands, example.Summary)
	}
	return help.String()
}

// runExample puts the options that weakest returns, if it is not nil, before the user's.
func runExample(command *cobra.Command, args []string, weakest func(name string) []string) error {
	if len(args) > 0 && isHelp(args[0]) {
		_, err := fmt.Fprint(command.OutOrStdout(), exampleHelp())
		return err
	}
	if len(args) == 0 {
		return fmt.Errorf("name an example.\n%s", strings.TrimSpace(exampleHelp()))
	}
	all := examples.All()
	i := slices.IndexFunc(all, func(example examples.Example) bool { return example.Name == args[0] })
	if i < 0 {
		return fmt.Errorf("there is no example named %q.\n%s", args[0], strings.TrimSpace(exampleHelp()))
	}
	args = args[1:]
	if weakest != nil {
		args = append(weakest(all[i].Name), args...)
	}
	return exitWith(all[i].Execute(args))
}

// hadoopPartNames has an example name its part files as the one in Hadoop's jar does.
func hadoopPartNames(example string) []string {
	kind := "-r"
	if example == "teragen" {
		kind = "-m"
	}
	return []string{"-D", conf.PartPrefix.Name() + "=" + conf.PartPrefix.DefaultText() + kind}
}
