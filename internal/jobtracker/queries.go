package jobtracker

import (
	"context"
	"errors"
	"slices"
	"time"

	"connectrpc.com/connect"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

func (jt *JobTracker) listJobs(ctx context.Context, filter *protocol.JobFilter) (*[]*history.Record, error) {
	all, err := ask(ctx, jt, func() (all []*history.Record, _ error) {
		for _, j := range jt.active {
			all = append(all, j.chronicle.Heading())
		}
		if filter.Finished {
			all = append(all, jt.summaries()...)
		}
		return all, nil
	})
	var rows []*history.Record
	for _, r := range all {
		if jt.mayView(ctx, r) == nil {
			rows = append(rows, r.Heading())
		}
	}
	history.SortByAge(rows)
	return &rows, err
}

// summaries returns those of the jobs that have ended, retired or not.
func (jt *JobTracker) summaries() []*history.Record {
	all := slices.Clone(jt.records.retired)
	for _, j := range jt.jobs {
		if j.stage == ended && j.Summary != nil {
			all = append(all, j.Summary)
		}
	}
	return all
}

func (jt *JobTracker) getJob(ctx context.Context, id *tracker.JobID) (*protocol.JobRecord, error) {
	found, err := ask(ctx, jt, func() (*protocol.JobRecord, error) {
		switch j := jt.jobs[*id]; {
		case j == nil || j.stage == accepting:
			found, name := &protocol.JobRecord{Retired: true}, id.String()
			if i := slices.IndexFunc(jt.records.retired, func(r *history.Record) bool { return r.ID == name }); i >= 0 {
				found.Record = jt.records.retired[i]
			}
			return found, nil
		case j.stage == ended:
			return &protocol.JobRecord{Record: j.Summary}, nil
		case auth.IdentityFrom(ctx).Delegated:
			return &protocol.JobRecord{Record: jt.recentRecord(j)}, nil
		default:
			return &protocol.JobRecord{Record: jt.record(j)}, nil
		}
	})
	if err != nil {
		return nil, err
	}
	if found.Record == nil || found.Record.State != history.Running {
		jt.readRecord(ctx, *id, found)
	}
	if found.Record == nil {
		return nil, protocol.Refuse(connect.CodeNotFound, "Could not find job %v", *id)
	}
	found.URL = jt.pageOf(ctx, *id)
	return found, jt.mayView(ctx, found.Record)
}

// readRecord puts in found what the disk has of a job that has ended.
func (jt *JobTracker) readRecord(ctx context.Context, id tracker.JobID, found *protocol.JobRecord) {
	if jt.records.historyErr != nil {
		return
	}
	record, err := jt.records.history.Get(ctx, id)
	if err != nil && !errors.Is(err, history.ErrNotFound) {
		jt.Log.Warn("cannot read a job's history", "job", id.String(), "cause", err.Error())
	}
	if err != nil && found.Record == nil && jt.records.statuses != nil {
		record, err = jt.records.statuses.Get(ctx, id)
	}
	// The directory may also hold jobs that the daemon's user ran without it.
	if err == nil && (found.Record != nil || record.JobTracker != "" || jt.Transient && record.Trackers != nil) {
		found.Record, found.File = record, record.File
	}
}

// newsInterval is how often a waiting client hears of progress.
const newsInterval = 200 * time.Millisecond

func (jt *JobTracker) waitForJob(ctx context.Context, wait *protocol.Wait) (*protocol.News, error) {
	j, err := jt.find(ctx, wait.Job, view)
	if err != nil {
		return nil, err
	}
	if wait.Epoch != jt.epoch || wait.Seen < 0 {
		wait.Seen = 0
	}
	changed, _ := ask(ctx, jt, func() (<-chan struct{}, error) {
		if j.stage == ended || len(j.events) > wait.Seen {
			return nil, nil
		}
		return j.changed, nil
	})
	if changed != nil {
		select {
		case <-changed:
		case <-time.After(newsInterval):
		case <-ctx.Done():
		}
	}
	return ask(ctx, jt, func() (*protocol.News, error) {
		news := &protocol.News{Epoch: jt.epoch, Seen: len(j.events), Events: j.events[min(wait.Seen, len(j.events)):], Status: jt.status(j)}
		if j.stage == ended {
			news.Outcome = j.Outcome
		}
		return news, nil
	})
}

func (jt *JobTracker) killJob(ctx context.Context, id *tracker.JobID) (*protocol.Empty, error) {
	j, err := jt.find(ctx, *id, modify)
	if err != nil {
		return nil, err
	}
	caller := auth.IdentityFrom(ctx)
	return ask(ctx, jt, func() (*protocol.Empty, error) {
		if err := jt.kill(j, caller.User); err != nil {
			return nil, connect.NewError(connect.CodeFailedPrecondition, err)
		}
		return &protocol.Empty{}, nil
	})
}

func (jt *JobTracker) stopAttempt(ctx context.Context, request *tracker.AttemptKillRequested) (*bool, error) {
	j, err := jt.find(ctx, request.Attempt.Task.Job, modify)
	if err != nil {
		return nil, err
	}
	return ask(ctx, jt, func() (*bool, error) {
		live := slices.ContainsFunc(jt.tracker.Running(j.ID), func(a tracker.AttemptStatus) bool { return a.ID == request.Attempt })
		jt.step(*request)
		return &live, nil
	})
}

func (jt *JobTracker) setPriority(ctx context.Context, change *protocol.PriorityChange) (*protocol.Empty, error) {
	j, err := jt.find(ctx, change.Job, modify)
	if err != nil {
		return nil, err
	}
	const lowest, highest = 1, 10000
	if change.Priority < lowest || change.Priority > highest {
		return nil, protocol.Refuse(connect.CodeInvalidArgument, "a priority is from %d to %d", lowest, highest)
	}
	write, err := ask(ctx, jt, func() (func() error, error) {
		if j.stage > running {
			return nil, connect.NewError(connect.CodeFailedPrecondition, errTooLate)
		}
		j.chronicle.SetPriority(change.Priority)
		jt.step(tracker.PriorityChanged{Job: j.ID, Priority: change.Priority})
		return jt.saveRecord(j, jt.record(j)), nil
	})
	if err != nil {
		return nil, err
	}
	return &protocol.Empty{}, write()
}

func (jt *JobTracker) getCluster(ctx context.Context, _ *protocol.Empty) (*protocol.Cluster, error) {
	return ask(ctx, jt, func() (*protocol.Cluster, error) {
		return &protocol.Cluster{Version: protocol.Version, Trackers: jt.tracker.Workers()}, nil
	})
}

func (jt *JobTracker) listTrackers(ctx context.Context, _ *protocol.Empty) (*[]protocol.TrackerState, error) {
	return ask(ctx, jt, func() (*[]protocol.TrackerState, error) { return new(jt.trackers()), nil })
}

func (jt *JobTracker) trackers() (states []protocol.TrackerState) {
	for _, w := range jt.tracker.Workers() {
		l := jt.links[w.ID]
		state := protocol.TrackerState{WorkerStatus: w, Name: l.Name, Barred: l.Health.Problem}
		if w.Blacklisted {
			state.Barred = w.Reason
		}
		states = append(states, state)
	}
	return states
}
