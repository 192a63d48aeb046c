package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/internal/cli/foreground"
	"github.com/howdah-mr/howdah/internal/cli/option"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/fsshell"
	"github.com/howdah-mr/howdah/internal/plan"
)

// fileOptions are the generic options of the commands that work on files and run
// no job. Scripts give them a job's options too, so those are passed over.
var fileOptions = slices.Concat(option.Settings, []option.Option{
	{Name: "fs", Arg: "URI"}, {Name: "jt", Arg: "ADDRESS"},
	{Name: "files", Arg: "A,B", Repeat: true}, {Name: "archives", Arg: "A,B", Repeat: true}, {Name: "libjars", Arg: "A,B", Repeat: true},
})

func newFSCommand() *cobra.Command {
	command := &cobra.Command{
		Use:                "fs",
		Aliases:            []string{"dfs"},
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
	sources, _, err := fileSources(generic)
	if err != nil {
		_, _ = fmt.Fprintln(command.ErrOrStderr(), "fs:", err)
		return exitStatus(fsshell.StatusUsage)
	}
	settings, err := setUpFileCommand(sources)
	if err != nil {
		return err
	}
	for _, warning := range settings.Misspellings() {
		_, _ = fmt.Fprintln(command.ErrOrStderr(), "fs:", warning)
	}
	shell := newShell(command)
	shell.Paths, shell.RecordLimit, shell.BlockSize = plan.Paths(settings), plan.RecordLimit(settings), conf.LocalBlockSize.Get(settings)
	shell.TrashInterval = func() (time.Duration, error) { return trashInterval(settings) }
	return runOrAbandon(func() error { return exitWith(shell.Run(args)) }, shell.Abandon)
}

// runOrAbandon returns what run does or, on a signal, has abandon remove its
// unfinished work. It does not wait for run, which may be waiting for input.
func runOrAbandon(run func() error, abandon func()) error {
	ctx, stop := foreground.Interruptible()
	defer stop()
	done := make(chan error, 1)
	go func() { done <- run() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		abandon()
		return exitWith(foreground.Status(ctx, ctx.Err()))
	}
}

func splitGenericOptions(args []string) (generic, rest []string) {
	for end := 0; ; {
		span := option.Span(fileOptions, args[end:])
		if span == 0 {
			return args[:end], args[end:]
		}
		end += span
	}
}

// fileSources reads fileOptions, and returns the other words too.
func fileSources(args []string) (sources conf.Sources, operands []string, err error) {
	parsed, err := option.Parse(fileOptions, args)
	if err != nil {
		return conf.Sources{}, nil, err
	}
	sources, err = option.Sources(parsed)
	if uri, given := parsed.Value("fs"); given {
		sources.Assignments = append(sources.Assignments, conf.Assignment{Name: conf.DefaultFS.Name(), Value: uri, Origin: "-fs"})
	}
	return sources, parsed.Rest, err
}

// setUpFileCommand loads the settings and applies their umask. A mistake in one
// that only jobs use does not stand between people and their files.
func setUpFileCommand(sources conf.Sources) (*conf.Settings, error) {
	s, err := conf.Load(sources)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(conf.Umask.Check(s), conf.RecordMaxBytes.Check(s), conf.LocalBlockSize.Check(s)); err != nil {
		return nil, err
	}
	applyUmask(s)
	return s, nil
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
	const century = 100 * 365 * 24 * 60
	minutes := max(0, min(conf.TrashInterval.Get(s).Float(), century))
	return time.Duration(minutes * float64(time.Minute)), conf.TrashInterval.Check(s)
}
