package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/seqfile"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// newPathCommand makes a command that takes settings and one path.
func newPathCommand(use, short string, run func(*cobra.Command, *conf.Settings, string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, DisableFlagParsing: true,
		RunE: func(command *cobra.Command, args []string) error {
			if slices.ContainsFunc(args, isHelp) {
				return command.Help()
			}
			sources, operands, err := fileSources(args)
			if err != nil || len(operands) != 1 {
				return errors.Join(err, fmt.Errorf("usage: %s %s", command.Root().Name(), use))
			}
			s, err := setUpFileCommand(sources)
			if err != nil {
				return err
			}
			return run(command, s, operands[0])
		},
	}
}

func newDumpCommand() *cobra.Command {
	return newPathCommand("dumptb GLOB", "Print SequenceFiles and text files as typed bytes", dump)
}

func newLoadCommand() *cobra.Command {
	return newPathCommand("loadtb FILE", "Store typed bytes from standard input as a SequenceFile", load)
}

func dump(command *cobra.Command, s *conf.Settings, pattern string) error {
	if err := errors.Join(conf.InputRecursive.Check(s), conf.InputIgnoreSubdirs.Check(s)); err != nil {
		return err
	}
	files, err := plan.Source{Paths: []string{pattern}}.List(s, false)
	if err != nil {
		return err
	}
	limit := plan.RecordLimit(s)
	input := &format.AutoInput{
		Text: &format.TextInput{Lines: record.LineOptions{Limit: limit}}, Sequence: &format.SequenceInput{Limit: limit},
	}
	splits, err := input.Cut(files, format.SplitSizes{Block: math.MaxInt64, Max: math.MaxInt64})
	if err != nil {
		return err
	}
	for _, split := range splits {
		if err := dumpSplit(command.OutOrStdout(), input, split); err != nil {
			return fmt.Errorf("%s: %w", split.File.Path, err)
		}
	}
	return nil
}

func dumpSplit(out io.Writer, input format.Input, split format.Split) error {
	reader, err := input.Open(split)
	if err != nil {
		return err
	}
	pairs := record.NewPairWriter(out, record.TypedBytes, reader.Schema())
	err = record.Copy(pairs, reader)
	return cmp.Or(err, pairs.Flush(), reader.Close(&counter.Set{}))
}

func load(command *cobra.Command, s *conf.Settings, name string) error {
	target, err := plan.Paths(s).Resolve(name)
	if err != nil {
		return err
	}
	if _, err := target.FS.Lstat(target.Name); !errors.Is(err, fs.ErrNotExist) {
		return cmp.Or(err, fmt.Errorf("%s already exists", target))
	}
	if err := target.FS.MkdirAll(path.Dir(target.Name)); err != nil {
		return err
	}
	publisher := vfs.Publisher{Hidden: true}
	store := func(staged vfs.Path) error {
		file, err := publisher.CreateFile(staged)
		if err != nil {
			return err
		}
		return cmp.Or(storePairs(file, command.InOrStdin(), plan.RecordLimit(s)), file.Close(), staged.FS.Sync(staged.Name))
	}
	return runOrAbandon(func() error { return publisher.Publish(target, false, store) }, publisher.Abandon)
}

func storePairs(file io.Writer, in io.Reader, limit record.Limit) error {
	writer, err := seqfile.NewWriter(file, seqfile.Options{Schema: record.Schema{Key: record.TypedBytes, Value: record.TypedBytes}})
	if err != nil {
		return err
	}
	pairs := record.NewPairReader(in, record.TypedBytes, limit)
	defer pairs.Close()
	return cmp.Or(record.Copy(writer, pairs), writer.Close())
}
