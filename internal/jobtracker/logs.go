package jobtracker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"connectrpc.com/connect"

	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// logPatience is how long a TaskTracker has to answer about logs.
const logPatience = 15 * time.Second

// keeperOf returns a TaskTracker that has joined and should have the logs of the one
// with this name. One that was started again on another port still has them.
func (jt *JobTracker) keeperOf(ctx context.Context, name string) (address string, err error) {
	host, _, _ := net.SplitHostPort(strings.TrimPrefix(name, "tracker_"))
	return ask(ctx, jt, func() (string, error) {
		i := slices.IndexFunc(jt.order, func(l *link) bool { return l.Name == name })
		if i < 0 {
			i = slices.IndexFunc(jt.order, func(l *link) bool { return l.Host == host })
		}
		if i < 0 {
			return "", errors.New("it is not connected")
		}
		return jt.order[i].Address, nil
	})
}

func askKeeper[Request, Answer any](
	ctx context.Context, jt *JobTracker, name string, procedure protocol.Procedure[Request, Answer], request *Request,
) (answer *Answer, err error) {
	ctx, cancel := context.WithTimeout(ctx, logPatience)
	defer cancel()
	address, err := jt.keeperOf(ctx, name)
	if err == nil {
		answer, err = callTracker(ctx, jt, address, procedure, request)
	}
	if err != nil {
		return nil, protocol.Refuse(connect.CodeFailedPrecondition, "cannot get logs from %s: %v", name, err)
	}
	return answer, nil
}

func (jt *JobTracker) listLogs(ctx context.Context, query *protocol.LogQuery) (*protocol.LogList, error) {
	found, err := jt.getJob(ctx, &query.Job)
	if err != nil {
		return nil, err
	}
	query.User = found.Record.User
	keepers := found.Record.Trackers
	for _, a := range found.Record.Attempts {
		if query.Attempt != nil && a.ID == query.Attempt.String() {
			keepers = []string{a.Machine}
		}
	}
	var asking sync.WaitGroup
	lists, errs := make([]*protocol.LogList, len(keepers)), make([]error, len(keepers))
	for i, name := range keepers {
		asking.Go(func() { lists[i], errs[i] = askKeeper(ctx, jt, name, protocol.ListLogs, query) })
	}
	asking.Wait()
	all := &protocol.LogList{}
	for i, list := range lists {
		if errs[i] != nil {
			all.Problems = append(all.Problems, errors.Unwrap(errs[i]).Error())
		} else {
			all.Logs = append(all.Logs, list.Logs...)
		}
	}
	// TaskTrackers may share a directory.
	order := func(a, b protocol.Log) int {
		return cmp.Or(cmp.Compare(a.Attempt, b.Attempt), cmp.Compare(a.Name, b.Name))
	}
	slices.SortStableFunc(all.Logs, order)
	if all.Logs = slices.CompactFunc(all.Logs, func(a, b protocol.Log) bool { return order(a, b) == 0 }); len(all.Logs) > protocol.MostLogs {
		all.Logs = all.Logs[:protocol.MostLogs]
		all.Problems = append(all.Problems, fmt.Sprintf("only %d logs are shown; name an attempt to see its own", protocol.MostLogs))
	}
	return all, nil
}

func (jt *JobTracker) readLog(ctx context.Context, wanted *protocol.LogRange) (*[]byte, error) {
	id, err := tracker.ParseAttemptID(wanted.Attempt)
	if err != nil {
		return nil, connect.NewError(connect.CodeInvalidArgument, err)
	}
	// The whole record of a running job is too costly to make for each piece of each log.
	if j, err := jt.find(ctx, id.Task.Job, view); err == nil {
		if wanted.User, err = ask(ctx, jt, func() (string, error) { return j.User, nil }); err != nil {
			return nil, err
		}
	} else if found, err := jt.getJob(ctx, &id.Task.Job); err == nil {
		wanted.User = found.Record.User
	} else {
		return nil, err
	}
	return askKeeper(ctx, jt, wanted.Tracker, protocol.ReadLog, wanted)
}
