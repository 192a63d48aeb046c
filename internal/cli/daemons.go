package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/cli/foreground"
	"github.com/howdah-mr/howdah/internal/cli/option"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/console"
	"github.com/howdah-mr/howdah/internal/jobtracker"
	"github.com/howdah-mr/howdah/internal/node"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/tasktracker"
)

var addressOption = option.Option{Name: "jt", Arg: "HOST:PORT", Help: "the JobTracker's address"}

// daemon is what either daemon is started with.
type daemon struct {
	settings *conf.Settings
	log      *slog.Logger
	reread   func() (*conf.Settings, error)
}

// newDaemonCommand returns a command that serves until it gets a signal, and logs lines of JSON to stderr.
func newDaemonCommand(name, short string, serve func(context.Context, daemon) error) *cobra.Command {
	return newOptionCommand(name+" [OPTION...]", short, []option.Option{addressOption}, func(_ *cobra.Command, parsed option.Parsed) error {
		read := func() (*conf.Settings, error) { return validSettingsFrom(parsed) }
		s, err := read()
		if err != nil {
			return err
		}
		log := slog.New(slog.NewJSONHandler(os.Stderr, nil)).With("daemon", name)
		for _, warning := range s.Warnings() {
			log.Warn(warning)
		}
		ctx, stop := foreground.Interruptible()
		defer stop()
		return serve(ctx, daemon{s, log, read})
	})
}

func serveJobTracker(ctx context.Context, d daemon) error {
	s, log := d.settings, d.log
	address, err := plan.TrackerAddress(s)
	if err != nil {
		return err
	}
	address = cmp.Or(address, net.JoinHostPort("127.0.0.1", strconv.Itoa(conf.TrackerPort.Get(s))))
	listener, host, err := listen(ctx, s, address)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	address, path := net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)), conf.CredentialFile.Get(s)
	credential, err := auth.LoadOrCreate(path, conf.UserName(), address)
	if err != nil {
		return err
	}
	moved := credential.Address != address
	credential.Address = address
	pages, err := console.OpenForJobTracker(ctx, s, consoleVersions, credential)
	if err != nil {
		return err
	}
	jt, err := jobtracker.Open(jobtracker.Config{Settings: s, Credential: credential, Listener: listener, Log: log, Reread: d.reread})
	if err != nil {
		return err
	}
	if moved { // only now that no other JobTracker can be using it
		if err := credential.Save(path); err != nil {
			log.Warn("cannot record the new address in the credential", "cause", err.Error())
		}
	}
	return runWithConsole(ctx, jt, pages)
}

// listen also returns the name by which others reach the listener.
func listen(ctx context.Context, s *conf.Settings, address string) (listener net.Listener, host string, err error) {
	if host, _, err = net.SplitHostPort(address); err != nil {
		return nil, "", err
	}
	if host == "" || net.ParseIP(host).IsUnspecified() {
		if host, err = node.HostName(ctx, s); err != nil {
			return nil, "", err
		}
	}
	listener, err = net.Listen("tcp", address)
	return listener, host, err
}

func serveTaskTracker(ctx context.Context, d daemon) (err error) {
	s := d.settings
	c := tasktracker.Config{Settings: s, Log: d.log}
	if c.Credential, err = auth.Load(conf.CredentialFile.Get(s)); errors.Is(err, os.ErrNotExist) || err == nil && !c.Credential.IsCluster() {
		return fmt.Errorf("a TaskTracker needs the cluster's own credential at %s; copy it from the JobTracker's machine, or set %s",
			conf.CredentialFile.Get(s), conf.CredentialFile.Name())
	} else if err != nil {
		return err
	}
	if c.JobTracker, err = plan.TrackerAddress(s); err != nil {
		return err
	}
	c.JobTracker = cmp.Or(c.JobTracker, c.Credential.Address)
	address := conf.TaskTrackerAddress.Get(s)
	// Other machines' reduces could not reach the loopback, so that is only the default for a JobTracker on it too.
	if host, _, _ := net.SplitHostPort(c.JobTracker); !conf.TaskTrackerAddress.IsSet(s) && !node.IsLoopback(host) {
		_, port, _ := net.SplitHostPort(address)
		address = net.JoinHostPort("", port)
	}
	if c.Listener, c.Host, err = listen(ctx, s, address); err != nil {
		return conf.TaskTrackerAddress.Invalid(s, err.Error())
	}
	defer func() { _ = c.Listener.Close() }()
	if conf.NodeHostName.IsSet(s) || conf.NodeInterface.IsSet(s) {
		if c.Host, err = node.HostName(ctx, s); err != nil {
			return err
		}
	}
	tt, err := tasktracker.Open(c)
	if err != nil {
		return err
	}
	return tt.Run(ctx)
}
