package jobtracker

import (
	"context"

	"connectrpc.com/connect"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// actingAs returns the caller's identity, or that of the user whom the caller may act for.
func (jt *JobTracker) actingAs(ctx context.Context, user string) (auth.Identity, error) {
	caller := auth.IdentityFrom(ctx)
	if user == "" || user == caller.User {
		return caller, nil
	}
	if caller.Delegated { // its requests do not come from the host that a proxy is held to
		return auth.Identity{}, protocol.Refuse(connect.CodePermissionDenied, "the console acts for no other user")
	}
	identity, err := jt.policy.Impersonate(ctx, caller, user, ctx.Value(remoteKey{}).(string))
	if err != nil {
		return identity, connect.NewError(connect.CodePermissionDenied, err)
	}
	return identity, nil
}

// callerFor returns the identity of a job's owner if the caller may act for them, and else the caller's own.
func (jt *JobTracker) callerFor(ctx context.Context, owner string) auth.Identity {
	if identity, err := jt.actingAs(ctx, owner); err == nil {
		return identity
	}
	return auth.IdentityFrom(ctx)
}

// access is what a caller wants to do with a job.
type access int

const (
	view access = iota
	modify
)

// find returns a job that the caller has access to. Its fields still belong to the owning goroutine.
func (jt *JobTracker) find(ctx context.Context, id tracker.JobID, wanted access) (*job, error) {
	var e entry
	j, err := ask(ctx, jt, func() (*job, error) {
		j := jt.jobs[id]
		if j == nil || j.stage == accepting {
			return nil, protocol.Refuse(connect.CodeNotFound, "Could not find job %v", id)
		}
		e = j.entry
		return j, nil
	})
	if err != nil {
		return nil, err
	}
	caller := jt.callerFor(ctx, e.User)
	if wanted == view {
		err = jt.policy.MayView(caller, e.User, e.Queue, e.ViewACL)
	} else {
		err = jt.policy.MayModify(caller, e.User, e.Queue, e.EditACL)
	}
	if err != nil {
		return nil, connect.NewError(connect.CodePermissionDenied, err)
	}
	return j, nil
}

// mayView is find's check, for a job of which only a record may be left.
func (jt *JobTracker) mayView(ctx context.Context, r *history.Record) error {
	if err := jt.policy.MayView(jt.callerFor(ctx, r.User), r.User, r.Queue, r.ViewACL); err != nil {
		return connect.NewError(connect.CodePermissionDenied, err)
	}
	return nil
}

// forAdministrators closes a procedure to everyone else.
func forAdministrators[Request, Answer any](
	jt *JobTracker, serve func(context.Context, *Request) (*Answer, error),
) func(context.Context, *Request) (*Answer, error) {
	return func(ctx context.Context, request *Request) (*Answer, error) {
		if err := jt.policy.MayAdminister(auth.IdentityFrom(ctx)); err != nil {
			return nil, connect.NewError(connect.CodePermissionDenied, err)
		}
		return serve(ctx, request)
	}
}
