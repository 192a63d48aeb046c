package private

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/launch/yarn"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/vfs/mount"
)

// Any program that can start a private cluster can be its ApplicationMaster.
func init() {
	mount.WhenReady(func() { takeRole(yarn.MasterRole, "application master", serveMaster) })
}

func serveMaster() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()
	var b bootstrap
	if err := protocol.NewDecoder(os.Stdin).Decode(&b); err != nil {
		return fmt.Errorf("only YARN starts this program with %s: %w", yarn.MasterRole, err)
	}
	s, c := b.Settings.Restore(), &Cluster{}
	if c.Credential, err = auth.Parse(b.Credential); err != nil {
		return err
	}
	yarn.Settle(s, c.Credential)
	defer func() { err = errors.Join(err, c.Close()) }()
	host := conf.NodeHostName.Get(s)
	if err := c.startJobTracker(s, host); err != nil {
		return err
	}
	m := yarn.Master{Settings: s, Credential: c.Credential, JobTracker: c.jobTracker, Shared: b.Shared, Granted: func(cores, mb int64) map[string]string {
		return map[string]string{cpusVariable: fmt.Sprint(cores), memoryVariable: fmt.Sprint(mb)}
	}}
	if m.Lifeline, err = listenFor(host); err != nil {
		return err
	}
	return m.Run(ctx)
}
