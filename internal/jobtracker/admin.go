package jobtracker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"connectrpc.com/connect"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// audit logs a change to the cluster, and who made it.
func (jt *JobTracker) audit(ctx context.Context, what string, details ...any) {
	who := auth.IdentityFrom(ctx)
	jt.Log.Info(what, append(details, "by", who.User, "by_token_id", who.TokenID)...)
}

func (jt *JobTracker) refresh(ctx context.Context, request *protocol.Reread) (*protocol.Empty, error) {
	if err := jt.reread(ctx, request.Topic); err != nil {
		return nil, protocol.Refuse(connect.CodeFailedPrecondition, "the JobTracker has changed nothing: %w", err)
	}
	jt.audit(ctx, "settings refreshed", "topic", request.Topic)
	return &protocol.Empty{}, nil
}

func (jt *JobTracker) reread(ctx context.Context, topic protocol.Topic) error {
	if topic == protocol.Groups {
		jt.policy.ForgetGroups()
		return nil
	}
	if topic == protocol.Labels {
		return jt.reloadLabels()
	}
	if jt.Reread == nil {
		return errors.New("a private cluster keeps the settings that it was started with")
	}
	s, err := jt.Reread()
	if err != nil {
		return err
	}
	switch topic {
	case protocol.QueueRules:
		return jt.refreshQueues(s)
	case protocol.Proxies:
		return jt.policy.ReloadProxies(s)
	case protocol.Nodes:
		if err := jt.hosts.Reload(s); err != nil {
			return err
		}
		// The lists have changed, so this must happen even if the caller has gone.
		_, err := ask(context.WithoutCancel(ctx), jt, func() (any, error) {
			for _, l := range slices.Clone(jt.order) {
				if err := jt.hosts.Admit(l.Host, l.remote); err != nil {
					jt.lose(l, err.Error())
				}
			}
			return nil, nil
		})
		return err
	}
	return fmt.Errorf("it cannot refresh %q", topic)
}

func (jt *JobTracker) blacklist(ctx context.Context, wanted *protocol.Listing) (*protocol.Listing, error) {
	return ask(ctx, jt, func() (*protocol.Listing, error) {
		i := slices.IndexFunc(jt.order, func(l *link) bool { return l.Name == wanted.Host || strings.EqualFold(l.Host, wanted.Host) })
		if i < 0 {
			return nil, protocol.Refuse(connect.CodeNotFound, "no TaskTracker has the name or host %q; howdah mradmin -listTrackers shows them", wanted.Host)
		}
		done := protocol.Listing{Host: jt.order[i].Host, Listed: wanted.Listed}
		jt.step(tracker.HostBlacklisted(done))
		jt.audit(ctx, "blacklist changed", "host", done.Host, "listed", done.Listed)
		return &done, nil
	})
}
