package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/internal/cli/foreground"
	"github.com/howdah-mr/howdah/internal/cli/option"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/launch/private"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

const clusterName, keepName = "cluster", "keep"

func newClusterCommand() *cobra.Command {
	command := newGroupCommand(clusterName, "Start, show or stop a private cluster that stays up")
	size := option.Option{Name: "c", Arg: "N", Help: "how many machines"}
	which := option.Option{Name: "jt", Arg: "HOST:PORT", Help: "only the cluster at this address"}
	command.AddCommand(
		newClusterVerb("start", "Start a cluster, and print the address that jobs give to -jt", size, startCluster),
		newClusterVerb("status", "Show your clusters and their TaskTrackers", which, showClusters),
		newClusterVerb("stop", "Stop your clusters, and give back their machines", which, stopClusters),
		&cobra.Command{Use: keepName, Hidden: true, Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
			ctx, stop := foreground.Interruptible()
			defer stop()
			return private.Keep(ctx, os.Stdin, os.Stdout, slog.New(slog.NewJSONHandler(os.Stderr, nil)))
		}},
	)
	return command
}

// clusterCall is one use of a verb.
type clusterCall struct {
	settings *conf.Settings
	// address is that of -jt. One in a site file is a standing cluster's, and so selects nothing here.
	address  string
	out, err io.Writer
}

func newClusterVerb(name, short string, own option.Option, run func(context.Context, clusterCall) error) *cobra.Command {
	return newOptionCommand(name+" [OPTION...]", short, []option.Option{own}, func(command *cobra.Command, parsed option.Parsed) (err error) {
		call := clusterCall{out: command.OutOrStdout(), err: command.ErrOrStderr()}
		if call.settings, err = validSettingsFrom(parsed); err != nil {
			return err
		}
		for _, warning := range call.settings.Warnings() {
			_, _ = fmt.Fprintln(call.err, warning)
		}
		if parsed.Has("jt") {
			if call.address, err = plan.TrackerAddress(call.settings); err != nil {
				return err
			} else if call.address == "" {
				return errors.New("-jt needs the HOST:PORT of a cluster here")
			}
		}
		ctx, stop := foreground.Interruptible()
		defer stop()
		if err = run(ctx, call); err != nil && ctx.Err() != nil {
			return exitWith(foreground.Status(ctx, err))
		}
		return err
	})
}

func startCluster(ctx context.Context, call clusterCall) error {
	if conf.ClusterSize.Get(call.settings) == 0 {
		return errors.New("say how many machines with -c N")
	}
	say := func(note string) { _, _ = fmt.Fprintln(call.err, note) }
	address, err := private.StartKept(ctx, call.settings, []string{clusterName, keepName}, say)
	if err != nil {
		return err
	}
	say("The cluster is up. Give jobs its address with -jt, and end it with howdah cluster stop.")
	_, err = fmt.Fprintln(call.out, address)
	return err
}

func showClusters(ctx context.Context, call clusterCall) error {
	all, err := private.List(call.settings, call.address)
	if err == nil && len(all) == 0 {
		return call.noCluster()
	}
	for _, listed := range all {
		err = errors.Join(err, showCluster(ctx, listed, call.out))
	}
	return err
}

func (call clusterCall) noCluster() error {
	if call.address != "" {
		return fmt.Errorf("you have no cluster running at %s", call.address)
	}
	return errors.New("you have no cluster running")
}

func showCluster(ctx context.Context, listed private.Listed, out io.Writer) error {
	client := protocol.NewClient(listed.Credential.Address, listed.Credential)
	defer client.Close()
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cluster, err := protocol.GetCluster.Call(ctx, client, &protocol.Empty{})
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "Cluster at %s, TaskTrackers: %d\n", client.Address, len(cluster.Trackers))
	for _, t := range cluster.Trackers {
		_, _ = fmt.Fprintf(table, "  %s\tmaps %d/%d\treduces %d/%d\n", t.Host,
			t.Running[tracker.Map], t.Slots[tracker.Map], t.Running[tracker.Reduce], t.Slots[tracker.Reduce])
	}
	return table.Flush()
}

func stopClusters(ctx context.Context, call clusterCall) error {
	all, err := private.List(call.settings, call.address)
	if err == nil && len(all) == 0 {
		_, _ = fmt.Fprintf(call.err, "Nothing to stop: %v.\n", call.noCluster())
	}
	for _, listed := range all {
		if problem := listed.Stop(ctx); problem != nil {
			err = errors.Join(err, problem)
			continue
		}
		_, _ = fmt.Fprintf(call.err, "Stopped the cluster at %s.\n", listed.Credential.Address)
	}
	return err
}
