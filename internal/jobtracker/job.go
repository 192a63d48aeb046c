package jobtracker

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/howdah-mr/howdah/internal/fetch"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/task"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/worker"
)

// stage is a job's place in its life. Those that end in "ing" but running wait
// for the journal or for a chore.
//
//	accepting -> checking -> running -> granting -> committing -> deciding -> ended
type stage int

const (
	accepting stage = iota
	checking
	running
	granting
	committing
	deciding
	ended
)

type job struct {
	entry
	stage     stage
	submitted *protocol.Job // nil once the job is over
	release   func()        // lets go of its blobs
	recovered bool
	chronicle *chronicle // nil once the job has ended

	// links has each TaskTracker that has been given the job.
	links     map[*link]*presence
	packed    protocol.Packed[protocol.Job] // for them
	bulletin  bulletin
	heavyKeys []task.HeavyKey

	outputFilter string
	events       []protocol.Event
	changed      chan struct{} // closed, and replaced, when there is news for the client
}

type presence struct {
	worked bool // an attempt has succeeded there
}

func newJob(e entry) *job {
	return &job{entry: e, links: map[*link]*presence{}, changed: make(chan struct{})}
}

func (j *job) notify() {
	close(j.changed)
	j.changed = make(chan struct{})
}

// mostEvents bounds what is kept for a client. History has the rest.
const mostEvents = 1000

func (j *job) announce(event protocol.Event) {
	if len(j.events) < mostEvents || event.Warning {
		j.events = append(j.events, event)
		j.notify()
	}
}

// warn announces each message whose first line is new.
func (j *job) warn(messages ...string) {
	for _, message := range messages {
		headline, _, _ := strings.Cut(message, "\n")
		known := func(e protocol.Event) bool { return e.Warning && strings.HasPrefix(e.Text+"\n", headline+"\n") }
		if len(j.events) < 2*mostEvents && !slices.ContainsFunc(j.events, known) {
			j.announce(protocol.Event{Warning: true, Text: message})
			if j.chronicle != nil {
				j.chronicle.Warn(message)
			}
		}
	}
}

func (jt *JobTracker) status(j *job) protocol.Status {
	if j.stage == ended {
		return j.Outcome.Status
	}
	if j.stage == running {
		return protocol.NewStatus(jt.tracker.Status(j.ID))
	}
	var status protocol.Status
	if j.Grant != nil {
		status = j.Grant.Outcome.Status
	} else if j.submitted != nil {
		status.Phases[tracker.Map].Tasks, status.Phases[tracker.Reduce].Tasks = len(j.submitted.Spec.MapSizes), j.submitted.Spec.Reduces
	}
	status.State = tracker.Running
	return status
}

// start hands a job to the tracker.
func (jt *JobTracker) start(j *job, held bool) {
	spec := j.submitted.Spec
	const attemptsPerStart = 1000
	spec.FirstAttempt = (jt.journal.Starts - j.Start) * attemptsPerStart
	j.stage, spec.Priority = running, j.chronicle.Priority()
	for kind, tasks := range [2]int{tracker.Map: len(spec.MapSizes), tracker.Reduce: spec.Reduces} {
		if tasks > 0 && !held && !slices.ContainsFunc(jt.order, func(l *link) bool { return l.Slots[kind] > 0 }) {
			j.warn(fmt.Sprintf("No TaskTracker has a %v slot, so the job will wait until one that has joins.", tracker.Kind(kind)))
		}
	}
	jt.schedule(j, spec, held)
}

func (jt *JobTracker) step(event tracker.Event) { jt.stepAfter(event, nil) }

// stepAfter is step for an event that comes of an attempt's end.
func (jt *JobTracker) stepAfter(event tracker.Event, end *protocol.Ended) {
	var commits []tracker.Commit
	for _, order := range jt.tracker.Step(jt.now, event) {
		jt.noteDecision(order)
		switch order := order.(type) {
		case tracker.Launch:
			jt.note(order, order.Attempt)
			jt.launch(order)
		case tracker.Kill:
			if l := jt.links[order.Worker]; l != nil {
				l.Post(protocol.Order{Kill: protocol.NewKill(order)})
			}
		case tracker.AttemptSettled:
			jt.note(order, order.Attempt)
			jt.settle(order, end)
		case tracker.OutputLost:
			jt.note(order, order.Attempt)
			jt.Log.Warn("map output lost", "attempt", order.Attempt.String(), "cause", order.Cause.Error())
			jt.jobs[order.Attempt.Task.Job].locate(fetch.Location{Map: order.Attempt.Task.Index})
		case tracker.TaskGivenUp:
			if order.Task.Kind == tracker.Map {
				jt.jobs[order.Task.Job].locate(fetch.Location{Map: order.Task.Index, GivenUp: true})
			}
		case tracker.MapsFinished:
			jt.jobs[order.Job].finishMaps()
		case tracker.Commit:
			commits = append(commits, order)
		case tracker.JobEnded:
			if j := jt.jobs[order.Job]; j.stage == running {
				status := jt.status(j)
				jt.tracker.Forget(j.ID)
				jt.decide(j, protocol.Outcome{Status: status, Failure: j.explain(order.Err)})
			}
		}
	}
	for _, order := range commits {
		jt.grant(jt.jobs[order.Job], order.Winners)
	}
}

func (jt *JobTracker) launch(order tracker.Launch) {
	j, l := jt.jobs[order.Attempt.Task.Job], jt.links[order.Worker]
	if j.links[l] == nil {
		j.links[l] = &presence{}
		l.Post(protocol.Order{Job: &protocol.Briefing{ID: j.ID, Job: j.packed, Key: j.Key, Machines: len(jt.links)}})
	}
	l.Post(protocol.Order{Launch: &order})
	if order.Attempt.Task.Kind == tracker.Reduce {
		j.follow(l)
	}
}

func (jt *JobTracker) attemptEnded(l *link, end *protocol.Ended) {
	event := tracker.AttemptEnded{
		Attempt: end.Attempt, Fatal: end.Fatal, Permanent: end.Permanent, Again: end.Again, Killed: end.Killed, Skip: end.Skip,
		InputBytes: end.InputBytes, OutputBytes: end.OutputBytes, Counters: end.Counters.Set(),
	}
	if end.Failure != nil {
		event.Err = &worker.RemoteError{Attempt: end.Attempt, Machine: l.Name, Cause: end.Failure.Cause, Detail: end.Failure.Detail}
	}
	jt.stepAfter(event, end)
}

func (jt *JobTracker) settle(order tracker.AttemptSettled, end *protocol.Ended) {
	id := order.Attempt
	j, l := jt.jobs[id.Task.Job], jt.links[order.Worker]
	jt.tally.attempts[id.Task.Kind][order.State]++
	if end == nil || end.Attempt != id { // it went with its TaskTracker
		end = &protocol.Ended{}
	}
	if l != nil && order.State != tracker.Succeeded {
		l.Post(protocol.Order{Discard: &id})
	}
	if j == nil || j.stage != running { // it was offered for adoption too late
		return
	}
	if j.warn(end.Notices...); order.State == tracker.Succeeded {
		j.warn(end.Warnings...)
		j.won(end)
		j.heavyKeys, j.links[l].worked = task.Heaviest(append(j.heavyKeys, end.HeavyKeys...)), true
		if id.Task.Kind == tracker.Map {
			j.locate(fetch.Location{Map: id.Task.Index, Attempt: id.Number, Source: fetch.Source{Address: l.Address, Process: end.Process}})
		}
	}
	if j.outputFilter == "ALL" || j.outputFilter == order.State.String() {
		detail := strings.Join(end.Log, "\n")
		if order.Err != nil {
			detail = worker.Explain(order.Err)
		}
		j.announce(protocol.Event{Attempt: id, State: order.State, Text: detail})
	}
}

// grant takes a job back from the tracker, whose part is over: a commit has to be
// finished by a JobTracker that knows nothing but the journal.
func (jt *JobTracker) grant(j *job, winners []tracker.AttemptID) {
	j.stage = granting
	jt.step(tracker.CommitEnded{Job: j.ID})
	outcome := protocol.Outcome{Status: protocol.NewStatus(jt.tracker.Status(j.ID)), HeavyKeys: j.heavyKeys}
	jt.tracker.Forget(j.ID)
	if j.submitted.Interim {
		outcome.Winners = winners
		jt.decide(j, outcome)
		return
	}
	j.Grant = &grant{Winners: winners, Outcome: outcome}
	granted, saveRecord := j.entry, jt.saveRecord(j, jt.record(j))
	jt.durably(func() error { return errors.Join(saveRecord(), jt.journal.record(granted)) }, func() { jt.commit(j) })
}

func (jt *JobTracker) commit(j *job) {
	j.stage = committing
	chore := protocol.Chore{Commit: true}
	for _, id := range j.Grant.Winners {
		chore.Winners = append(chore.Winners, id.String())
	}
	jt.assign(j, chore, nil, func(done protocol.ChoreDone) {
		outcome := j.Grant.Outcome
		if outcome.Warnings = done.Warnings; done.Problem != "" {
			outcome.Status.State, outcome.Failure = tracker.Failed, done.Problem
		}
		jt.decide(j, outcome)
	})
	jt.leaveMachines(j)
}

func (jt *JobTracker) leaveMachines(j *job) {
	release := protocol.Order{Release: new(j.ID)}
	for l := range j.links {
		if l.Hold(release); jt.flushTicks() == 1 { // a small cluster can afford it, and wants its memory for the next job
			l.Flush()
		}
	}
	j.packed, j.bulletin = nil, bulletin{}
}

// abandon ends a job that is not in the tracker.
func (jt *JobTracker) abandon(j *job, state tracker.State, reason string) {
	status := jt.status(j)
	status.State = state
	jt.decide(j, protocol.Outcome{Status: status, Failure: reason})
}

// decide makes an outcome durable, and only then known.
func (jt *JobTracker) decide(j *job, outcome protocol.Outcome) {
	if j.stage != committing { // or it has left them
		jt.leaveMachines(j)
	}
	j.stage, outcome.Ended = deciding, time.Now()
	decided := j.entry
	record, notice := jt.closeRecord(j, outcome), j.noticeOf(outcome)
	decided.Outcome, decided.Summary, decided.Grant = &outcome, record.Summary(), nil
	// A commit tidies up after itself, and the client holds what an interim job has written.
	decided.Tidied = outcome.Status.State == tracker.Succeeded || j.submitted == nil || j.submitted.Interim
	saveRecord := jt.saveRecord(j, record)
	jt.durably(func() error {
		if err := jt.journal.recordOutcome(decided, notice); err != nil {
			return err
		}
		return saveRecord()
	}, func() {
		j.entry, j.stage, j.chronicle = decided, ended, nil
		jt.sendNotice(j, notice)
		jt.active = slices.DeleteFunc(jt.active, func(other *job) bool { return other == j })
		jt.tally.jobs[outcome.Status.State]++
		jt.Log.Info("job ended", "job", j.ID.String(), "state", outcome.Status.State.String())
		j.notify()
		jt.tidy(j)
	})
}

// tidy removes what is left of a job that has ended.
func (jt *JobTracker) tidy(j *job) {
	forget := func() {
		if j.release != nil {
			j.release()
		}
		j.submitted, j.release, j.links = nil, nil, nil
		jt.background.Go(func() { jt.journal.dropSubmission(j.ID) })
	}
	if j.Tidied {
		forget()
		return
	}
	jt.assign(j, protocol.Chore{Abort: true}, nil, func(done protocol.ChoreDone) {
		if done.Problem != "" {
			jt.Log.Warn("cannot remove a job's unfinished output", "job", j.ID.String(), "cause", done.Problem)
		}
		j.Tidied = true
		tidied := j.entry
		jt.durably(func() error { return jt.journal.record(tidied) }, forget)
	})
}

var errTooLate = errors.New("the job has already ended, or is putting its output in place")

func (jt *JobTracker) kill(j *job, by string) error {
	reason := fmt.Errorf("the job was killed by %s", by)
	switch j.stage {
	case checking:
		jt.abandon(j, tracker.Killed, reason.Error())
	case running:
		jt.step(tracker.KillRequested{Job: j.ID, Reason: reason})
	default:
		return errTooLate
	}
	return nil
}
