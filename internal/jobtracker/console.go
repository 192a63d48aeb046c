package jobtracker

import (
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"connectrpc.com/connect"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/node"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// Console is the web pages that are served beside a JobTracker. They call it as any client does.
type Console interface {
	URL() *url.URL
	// Invite returns a link that signs one browser in.
	Invite(auth.Identity) string
}

// Tokens returns those that the JobTracker admits.
func (jt *JobTracker) Tokens() *auth.Tokens { return jt.tokens }

// reachesConsole is false for a caller on another machine, if the console is on this one's loopback.
func (jt *JobTracker) reachesConsole(ctx context.Context) bool {
	if jt.Console == nil {
		return false
	}
	caller, _, _ := net.SplitHostPort(ctx.Value(remoteKey{}).(string))
	own, _, _ := net.SplitHostPort(ctx.Value(http.LocalAddrContextKey).(net.Addr).String())
	return !node.IsLoopback(jt.Console.URL().Hostname()) || node.IsLoopback(caller) || caller == own
}

func (jt *JobTracker) pageOf(ctx context.Context, id tracker.JobID) string {
	if !jt.reachesConsole(ctx) {
		return ""
	}
	return jt.Console.URL().JoinPath("jobs", id.String()).String()
}

func (jt *JobTracker) signIn(ctx context.Context, _ *protocol.Empty) (*protocol.Link, error) {
	caller := auth.IdentityFrom(ctx)
	if caller.Delegated {
		return nil, protocol.Refuse(connect.CodePermissionDenied, "signing in takes a user's own credential")
	} else if !jt.reachesConsole(ctx) {
		return &protocol.Link{}, nil
	}
	jt.audit(ctx, "sign-in link issued")
	return &protocol.Link{URL: jt.Console.Invite(caller)}, nil
}

// submitCommand has a TaskTracker plan and submit a job in a process of the caller's, since a daemon may not.
func (jt *JobTracker) submitCommand(ctx context.Context, command *protocol.Command) (*protocol.Submitted, error) {
	caller := auth.IdentityFrom(ctx)
	if !caller.Delegated || !conf.ConsoleActions.Get(jt.Settings) {
		return nil, protocol.Refuse(connect.CodePermissionDenied, "only a console with %s submits jobs in this way", conf.ConsoleActions.Name())
	}
	queues := jt.queues.list()
	if !slices.ContainsFunc(queues, func(q queue) bool { return jt.policy.MaySubmit(caller, q.name) == nil }) {
		return nil, connect.NewError(connect.CodePermissionDenied, jt.policy.MaySubmit(caller, queues[0].name))
	}
	address, err := ask(ctx, jt, func() (string, error) {
		healthy := slices.DeleteFunc(slices.Clone(jt.order), func(l *link) bool { return l.Health.Problem != "" })
		if len(healthy) == 0 {
			return "", errors.New("no healthy TaskTracker is connected, and it takes one to plan the job")
		}
		return healthy[rand.IntN(len(healthy))].Address, jt.checkAccounts(caller.User)
	})
	if err != nil {
		return nil, connect.NewError(connect.CodeFailedPrecondition, err)
	}
	// It outlasts the call, so that a process that is stopped can withdraw its job.
	credential, _ := jt.tokens.Delegate(caller, 2*time.Minute)
	command.User, command.Credential = caller.User, credential.Marshal()
	jt.audit(ctx, "submission from the console", "tracker", address)
	answer, err := callTracker(ctx, jt, address, protocol.SubmitCommand, command)
	if err != nil {
		return nil, protocol.Refuse(connect.CodeFailedPrecondition, "the TaskTracker at %s could not submit the job: %v", address, err)
	}
	return answer, nil
}
