package fsshell

import (
	"fmt"
	"strings"
)

func unknownCommand(word string) string {
	message := word + ": Unknown command"
	if _, known := findCommand("-" + word); known {
		message += fmt.Sprintf("\nDid you mean -%s?  This command begins with a dash.", word)
	}
	return message
}

func (s *Shell) usageOf(cmd command) string {
	return fmt.Sprintf("Usage: %s [generic options] -%s %s", s.Program, cmd.name, cmd.usage)
}

func (s *Shell) usageOfAll() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Usage: %s [generic options]\n", s.Program)
	for _, cmd := range commands() {
		if cmd.replacement == "" {
			fmt.Fprintf(&text, "\t[-%s %s]\n", cmd.name, cmd.usage)
		}
	}
	return text.String() + "\nGeneric options come before the command: -D NAME=VALUE, -conf FILE, -fs URI"
}

func (c *call) usage(names []string) error {
	if len(names) == 0 {
		c.printf("%s\n", c.usageOfAll())
	}
	return eachCommand(names, func(cmd command) { c.printf("%s\n", c.usageOf(cmd)) })
}

func (c *call) help(names []string) error {
	explain := func(cmd command) {
		c.printf("-%s %s :\n  %s\n", cmd.name, cmd.usage, strings.ReplaceAll(cmd.help, "\n", "\n  "))
	}
	if len(names) == 0 {
		c.printf("%s\n", c.usageOfAll())
		for _, cmd := range commands() {
			c.printf("\n")
			explain(cmd)
		}
	}
	return eachCommand(names, explain)
}

func eachCommand(names []string, show func(command)) error {
	for _, name := range names {
		cmd, known := findCommand("-" + strings.TrimPrefix(name, "-"))
		if !known {
			return usageError("`" + name + "': Unknown command")
		}
		show(cmd)
	}
	return nil
}
