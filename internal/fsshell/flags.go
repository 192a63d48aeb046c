package fsshell

import (
	"fmt"
	"slices"
	"strings"
)

// flags holds the options given, without their dashes. A switch has no value.
type flags map[string]string

func (f flags) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, given := f[name]; return given })
}

// parse reads options as Hadoop does: one to a word, and only before the operands.
func (cmd command) parse(args []string) (given flags, operands []string, err error) {
	given = flags{}
	if _, implied, found := strings.Cut(cmd.replacement, " -"); found {
		given[implied] = ""
	}
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		word, name := args[0], args[0][1:]
		isSwitch, takesValue := cmd.hasSwitch(name), slices.Contains(strings.Fields(cmd.valued), name)
		if cmd.dashedOperand && !isSwitch && word != "--" {
			break
		}
		args = args[1:]
		if word == "--" {
			break
		}
		switch {
		case isSwitch:
			given[name] = ""
		case !takesValue:
			return nil, nil, usageError("Illegal option " + word)
		case len(args) == 0:
			return nil, nil, usageError("Option " + word + " needs a value")
		default:
			given[name], args = args[0], args[1:]
		}
	}
	switch {
	case len(args) < cmd.least:
		err = usageError(fmt.Sprintf("Not enough arguments: expected %d but got %d", cmd.least, len(args)))
	case cmd.most > 0 && len(args) > cmd.most:
		err = usageError(fmt.Sprintf("Too many arguments: expected %d but got %d", cmd.most, len(args)))
	case slices.Contains(args, ""):
		err = usageError("Can not create a Path from an empty string")
	}
	return given, args, err
}

func (cmd command) hasSwitch(name string) bool {
	if len(name) > 1 && name[0] == 'p' {
		return strings.Trim(name[1:], cmd.attributes) == ""
	}
	return slices.Contains(strings.Fields(cmd.switches), name)
}
