package private

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/conf"
	_ "github.com/howdah-mr/howdah/internal/jobprocess" // a TaskTracker starts this program in that role
	"github.com/howdah-mr/howdah/internal/launch/yarn"
	"github.com/howdah-mr/howdah/internal/mem"
	"github.com/howdah-mr/howdah/internal/node"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tasktracker"
)

// bootstrap is what a private cluster's TaskTracker reads on its standard input.
type bootstrap struct {
	Credential []byte
	Settings   conf.Snapshot
	Machines   int
	Shared     bool // by several jobs at once
}

// with returns the input of a cluster that has this credential.
func (b bootstrap) with(credential *auth.Credential) ([]byte, error) {
	b.Credential = credential.Marshal()
	return protocol.Codec{}.Marshal(b)
}

// What a launcher may tell a TaskTracker through its environment.
const (
	sharingVariable  = "HOWDAH_TRACKERS_HERE"     // how many it has put on this machine
	cpusVariable     = "HOWDAH_TRACKER_CPUS"      // what was granted to this one
	memoryVariable   = "HOWDAH_TRACKER_MEMORY_MB" // likewise
	lifelineVariable = "HOWDAH_TRACKER_LIFELINE"  // 1 if it is to stop when its input closes
	copyVariable     = "HOWDAH_TRACKER_COPY"      // a directory with only a copy of this program, to be removed
)

// take reads one of those variables, and keeps it from the tasks.
func take(variable string) string {
	defer func() { _ = os.Unsetenv(variable) }()
	return os.Getenv(variable)
}

func takeNumber(variable string) int {
	number, _ := strconv.Atoi(take(variable))
	return max(0, number)
}

// orphanPatience is how long a TaskTracker outlives a client that was killed.
// One that has a lifeline hears of that, and so can sit out a fault in the network.
const orphanPatience, lifelinePatience = 3 * time.Second, 30 * time.Second

// Any program that can start a private cluster can be one of its TaskTrackers.
func init() { takeRole(protocol.TaskTrackerRole, "tasktracker", serveTaskTracker) }

// takeRole returns at once unless argument is this process's only one. If it is, the process serves and exits.
func takeRole(argument, name string, serve func() error) {
	if len(os.Args) != 2 || os.Args[1] != argument {
		return
	}
	if err := serve(); err != nil {
		fmt.Fprintf(os.Stderr, "howdah %s: %v\n", name, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serveTaskTracker() error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // the client reads stderr, and may die
	if dir := take(copyVariable); dir != "" {
		_, _ = os.Remove(filepath.Join(dir, copyName)), os.Remove(dir) // it runs on without a name
	}
	var b bootstrap
	if err := protocol.NewDecoder(os.Stdin).Decode(&b); err != nil {
		return fmt.Errorf("only a launcher starts this program with %s: %w", protocol.TaskTrackerRole, err)
	}
	credential, err := auth.Parse(b.Credential)
	if err != nil {
		return err
	}
	s := b.Settings.Restore()
	yarn.Settle(s, credential)
	c := tasktracker.Config{
		Settings: s, Credential: credential, JobTracker: credential.Address, Machine: share(runtime.GOMAXPROCS(0), mem.Available()>>20),
		Log: slog.New(slog.DiscardHandler), Private: true, Shared: b.Shared, Patience: orphanPatience,
	}
	if take(lifelineVariable) != "" {
		c.Patience = lifelinePatience
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin)
			stop()
		}()
	}
	if c.Host, err = ownHost(ctx, s, credential.Address); err != nil {
		return err
	}
	if c.Listener, err = listenFor(c.Host); err != nil {
		return err
	}
	tt, err := tasktracker.Open(c)
	if err != nil {
		return err
	}
	return tt.Run(ctx)
}

// share divides a machine among the TaskTrackers on it, within what each was granted.
func share(cpus int, memoryMB int64) node.Machine {
	sharing, grantedCPUs, grantedMB := max(1, takeNumber(sharingVariable)), takeNumber(cpusVariable), int64(takeNumber(memoryVariable))
	memoryMB /= int64(sharing)
	return node.Machine{CPUs: cmp.Or(grantedCPUs, (cpus+sharing-1)/sharing), MemoryMB: min(memoryMB, cmp.Or(grantedMB, memoryMB))}
}

// ownHost returns the address from which the JobTracker is reached, which its
// other machines can most likely reach too, unless the settings name another.
func ownHost(ctx context.Context, s *conf.Settings, jobTracker string) (string, error) {
	if conf.NodeHostName.IsSet(s) || conf.NodeInterface.IsSet(s) {
		return node.HostName(ctx, s)
	}
	ip, err := routeTo(ctx, jobTracker)
	if err != nil {
		return "", fmt.Errorf("there is no way from here to the JobTracker at %s: %w", jobTracker, err)
	}
	return ip.String(), nil
}

// routeTo returns the address from which this machine would reach another.
func routeTo(ctx context.Context, address string) (net.IP, error) {
	route, err := new(net.Dialer).DialContext(ctx, "udp", address) // which sends nothing
	if err != nil {
		return nil, err
	}
	defer func() { _ = route.Close() }()
	return route.LocalAddr().(*net.UDPAddr).IP, nil
}
