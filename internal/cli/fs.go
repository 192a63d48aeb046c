package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/fsshell"
	"github.com/howdah-mr/howdah/internal/plan"
)

// fsOptions are the generic options, which come before the shell's command.
var fsOptions = slices.Concat(settingsOptions, []option{{name: "fs", arg: "URI"}})

func newFSCommand() *cobra.Command {
	command := &cobra.Command{
		Use:                "fs",
		Short:              "List, copy, move and delete files, as hadoop fs does",
		DisableFlagParsing: true,
		RunE:               runFS,
	}
	command.SetHelpFunc(func(command *cobra.Command, _ []string) { newShell(command).Run([]string{"-help"}) })
	return command
}

func newShell(command *cobra.Command) *fsshell.Shell {
	return &fsshell.Shell{
		Stdin: command.InOrStdin(), Stdout: command.OutOrStdout(), Stderr: command.ErrOrStderr(),
		Program: command.CommandPath(),
	}
}

func runFS(command *cobra.Command, args []string) error {
	if len(args) == 1 && (args[0] == "--help" || args[0] == "-h") {
		return command.Help()
	}
	generic, args := splitGenericOptions(args)
	sources, err := fsSources(generic)
	if err != nil {
		_, _ = fmt.Fprintln(command.ErrOrStderr(), "fs:", err)
		return exitStatus(fsshell.StatusUsage)
	}
	settings, err := conf.Load(sources)
	if err != nil {
		return err
	}
	applyUmask(settings)
	shell := newShell(command)
	shell.Paths, shell.RecordLimit, shell.BlockSize = plan.Paths(settings), plan.RecordLimit(settings), conf.LocalBlockSize.Get(settings)
	shell.TrashInterval = func() (time.Duration, error) { return trashInterval(settings) }

	// The shell may be waiting for input, so a signal does not wait for the shell.
	ctx, stop := interruptible(command.Context())
	defer stop()
	status := make(chan int, 1)
	go func() { status <- shell.Run(args) }()
	select {
	case code := <-status:
		return exitStatus(code)
	case <-ctx.Done():
		shell.Abandon()
	}
	if signal, found := errors.AsType[interruption](context.Cause(ctx)); found {
		return signal.exitStatus()
	}
	return ctx.Err()
}

func splitGenericOptions(args []string) (generic, rest []string) {
	end := 0
	for end < len(args) && isOption(fsOptions, args[end]) {
		if _, joined, _ := matchOption(fsOptions, args[end]); joined == nil {
			end++
		}
		end++
	}
	end = min(end, len(args))
	return args[:end], args[end:]
}

func fsSources(generic []string) (conf.Sources, error) {
	parsed, err := parseOptions(fsOptions, generic)
	if err != nil {
		return conf.Sources{}, err
	}
	sources, err := settingsSources(parsed)
	if uri, given := parsed.value("fs"); given {
		sources.Assignments = append(sources.Assignments, conf.Assignment{Name: conf.DefaultFS.Name(), Value: uri, Origin: "-fs"})
	}
	return sources, err
}

// applyUmask gives new files the modes of a job's output: a umask that is set
// replaces the process's own, while the default only adds to it.
func applyUmask(s *conf.Settings) {
	const ownerBits fs.FileMode = 0o700 // without which no tree could be filled
	bits := int(s.UmaskBits() &^ ownerBits)
	if own := syscall.Umask(bits); !conf.Umask.IsSet(s) {
		syscall.Umask(bits | own)
	}
}

// trashInterval refuses a malformed value, which would otherwise read as no trash.
func trashInterval(s *conf.Settings) (time.Duration, error) {
	minutes, text := float64(conf.TrashInterval.Get(s)), strings.TrimSpace(conf.TrashInterval.Text(s))
	if minutes == 0 && text != "" {
		var err error
		if minutes, err = strconv.ParseFloat(text, 64); err != nil || !(minutes >= 0) {
			return 0, conf.TrashInterval.Invalid(s, "want a number of minutes")
		}
	}
	const century = 100 * 365 * 24 * 60
	return time.Duration(min(minutes, century) * float64(time.Minute)), nil
}
