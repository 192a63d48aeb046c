package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/internal/cli/option"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/jobshell"
	"github.com/howdah-mr/howdah/internal/launch/cluster"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/report"
)

// An action is one thing that a command asks of a JobTracker. It is chosen by an option.
type action struct {
	option.Option
	// modifiers are the switches that may go with it.
	modifiers []option.Option
	// operand, if not empty, is what help calls a word that follows the option's value.
	operand string
	run     func(r *remote, value string) error
}

// remote is one run of an action.
type remote struct {
	option.Parsed
	ctx      context.Context
	settings *conf.Settings
	out      io.Writer // which escapes, since names are users' text
	writeErr error
}

func (r *remote) print(format string, args ...any) {
	if r.writeErr == nil {
		_, r.writeErr = fmt.Fprintf(r.out, format, args...)
	}
}

func call[Request, Answer any](r *remote, procedure protocol.Procedure[Request, Answer], request Request) (*Answer, error) {
	client, err := cluster.Dial(r.settings)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	return procedure.Call(r.ctx, client, &request)
}

// newRemoteCommand returns a command that does one of its actions and, like Hadoop's, fails with 255.
func newRemoteCommand(name, short string, actions []action) *cobra.Command {
	options := []option.Option{addressOption}
	for _, a := range actions {
		a.Arg = strings.TrimSpace(a.Arg + " " + a.operand)
		options = append(append(options, a.Option), a.modifiers...)
	}
	command := newOptionCommand(name+" [OPTION...]", short, options, func(command *cobra.Command, parsed option.Parsed) error {
		chosen, err := chooseAction(actions, parsed)
		if err != nil {
			return fmt.Errorf("%w; see %s -help", err, command.CommandPath())
		}
		r := &remote{Parsed: parsed, ctx: command.Context(), out: report.Escaping(command.OutOrStdout())}
		if r.settings, err = settingsFrom(parsed); err != nil {
			return err
		}
		value, _ := parsed.Value(chosen.Name)
		err = chosen.run(r, value)
		return errors.Join(err, r.writeErr)
	})
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		err := run(command, args)
		if err == nil || errors.As(err, new(exitStatus)) {
			return err
		}
		command.PrintErrf("%s: %v\n", command.CommandPath(), err)
		return exitWith(jobshell.Failed)
	}
	return command
}

func chooseAction(actions []action, parsed option.Parsed) (action, error) {
	var names []string
	for _, a := range actions {
		names = append(names, "-"+a.Name)
		for _, modifier := range a.modifiers {
			if parsed.Has(modifier.Name) && !parsed.Has(a.Name) {
				return a, fmt.Errorf("-%s goes with -%s", modifier.Name, a.Name)
			}
		}
	}
	given := slices.DeleteFunc(slices.Clone(actions), func(a action) bool { return !parsed.Has(a.Name) })
	if len(given) != 1 {
		return action{}, fmt.Errorf("give exactly one of %s", strings.Join(names, ", "))
	}
	a := given[0]
	switch operands := len(strings.Fields(a.operand)); {
	case len(parsed.Warnings) > 0:
		return a, errors.New("an option is given more than once")
	case len(parsed.Rest) > operands:
		return a, fmt.Errorf("unexpected argument %q", parsed.Rest[operands])
	case len(parsed.Rest) < operands:
		return a, fmt.Errorf("-%s needs %s and %s", a.Name, a.Arg, a.operand)
	}
	return a, nil
}
