package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/internal/cli/foreground"
	"github.com/howdah-mr/howdah/internal/cli/option"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/console"
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/jobtracker"
	"github.com/howdah-mr/howdah/internal/launch/cluster"
	"github.com/howdah-mr/howdah/internal/protocol"
)

var consoleVersions = console.Versions{Howdah: version, Hadoop: hadoopVersion}

func newConsoleCommand() *cobra.Command {
	options := []option.Option{
		jobTrackerOption,
		{Name: "here", Help: "serve the pages from this process, even if the JobTracker has a console"},
		{Name: "port", Arg: "N", Help: "the port on this machine's loopback; a free one without it"},
	}
	return newOptionCommand("console [OPTION...]", "Print a link to the web console, and serve it unless a JobTracker does", options, runConsole)
}

func runConsole(command *cobra.Command, parsed option.Parsed) error {
	if len(parsed.Rest) > 0 {
		return fmt.Errorf("unexpected argument %q", parsed.Rest[0])
	}
	s, standing, err := jobSettings(parsed)
	if err == nil {
		err = conf.ConsoleActions.Check(s)
	}
	if err != nil {
		return err
	}
	ctx, stop := foreground.Interruptible()
	defer stop()
	var source console.Source
	if standing {
		client, err := cluster.Dial(s)
		if err != nil {
			return err
		}
		defer client.Close()
		if !parsed.Has("here") && !parsed.Has("port") {
			if link, err := protocol.SignIn.Call(ctx, client, &protocol.Empty{}); err != nil {
				return err
			} else if link.URL != "" {
				return printLink(command, link.URL, "")
			}
		}
		source = console.Cluster{Client: client}
	} else {
		store, err := history.Open(s)
		if err != nil {
			return err
		}
		source = console.NewHistory(store, conf.HistoryCacheSize.Get(s))
	}
	return serveOwnConsole(ctx, command, parsed, s, source)
}

func printLink(command *cobra.Command, link, more string) error {
	command.PrintErrf("Open this link within %.0f minutes. It signs in one browser.%s\n", console.LinkLife.Minutes(), more)
	_, err := fmt.Fprintln(command.OutOrStdout(), link)
	return err
}

func serveOwnConsole(ctx context.Context, command *cobra.Command, parsed option.Parsed, s *conf.Settings, source console.Source) error {
	port, _ := parsed.Value("port")
	c, err := console.OpenOwn(s, port, consoleVersions, source, inheritedOptions(parsed))
	if err != nil {
		return err
	}
	invite := func() error {
		return printLink(command, c.Invite(), " Enter prints another, and Ctrl-C stops the console.")
	}
	if err := invite(); err != nil {
		return err
	}
	signal.Ignore(syscall.SIGTTIN) // or reading in the background would suspend the console
	go forEachLine(os.Stdin, invite)
	return c.Serve(ctx, slog.New(slog.DiscardHandler))
}

// inheritedOptions give the console's own settings to a job that is submitted, in any directory.
func inheritedOptions(parsed option.Parsed) (args []string) {
	for _, name := range []string{option.ConfFile, option.Define, jobTrackerOption.Name} {
		for _, value := range parsed.All(name) {
			if name == option.ConfFile { // which has been read, so these cannot fail
				value, _ = conf.LocalPath(value)
				value, _ = filepath.Abs(value)
			}
			args = append(args, "-"+name, value)
		}
	}
	return args
}

func forEachLine(in io.Reader, do func() error) {
	for lines := bufio.NewScanner(in); lines.Scan() && do() == nil; {
		continue
	}
}

// runWithConsole runs a JobTracker and, unless the settings turn it off, its console.
func runWithConsole(ctx context.Context, jt *jobtracker.JobTracker, c *console.OfJobTracker) error {
	if c == nil {
		return jt.Run(ctx)
	}
	c.Attach(jt)
	jt.Log.Info("serving the console", "url", c.URL().String(), "address", c.Address(), "sign_in", "howdah console")
	ctx, cancel := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() { served <- c.Serve(ctx, jt.Log) }()
	err := jt.Run(ctx)
	cancel()
	return errors.Join(err, <-served)
}
