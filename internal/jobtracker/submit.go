package jobtracker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"connectrpc.com/connect"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// submit returns once the job is in the journal.
func (jt *JobTracker) submit(ctx context.Context, submitted *protocol.Job) (*protocol.Link, error) {
	owner, err := jt.actingAs(ctx, submitted.User)
	if err != nil {
		return nil, err
	}
	submitted.User = owner.User
	s := submitted.Settings.RestoreSealed()
	e := entry{
		ID: submitted.Spec.ID, Nonce: submitted.Nonce, Name: submitted.Name, User: owner.User, Queue: conf.Queue.Get(s),
		ViewACL: conf.JobViewACL.Get(s), EditACL: conf.JobModifyACL.Get(s),
		Submitted: time.Now(), Key: auth.NewJobKey(), Start: jt.journal.Starts,
	}
	if err := jt.queues.exists(e.Queue); err != nil {
		return nil, connect.NewError(connect.CodeNotFound, err)
	}
	if err := jt.policy.MaySubmit(owner, e.Queue); err != nil {
		return nil, connect.NewError(connect.CodePermissionDenied, err)
	}
	if err := cmp.Or(jt.checkSizes(submitted), jt.classify(submitted, s, e.Queue)); err != nil {
		return nil, connect.NewError(connect.CodeInvalidArgument, err)
	}
	jt.placeSplits(ctx, &submitted.Spec)
	fresh := newJob(e)
	if err := jt.admitRecord(ctx, fresh, submitted, s); err != nil {
		return nil, err
	}
	if err := jt.load(fresh, submitted, s); err != nil {
		return nil, connect.NewError(connect.CodeFailedPrecondition, err)
	}
	// This must be heard out even if the client has gone.
	j, err := ask(context.Background(), jt, func() (*job, error) { return jt.accept(fresh) })
	if j != fresh {
		fresh.release()
	}
	if err != nil {
		return nil, err
	}
	for {
		changed, err := ask(ctx, jt, func() (<-chan struct{}, error) {
			switch {
			case jt.jobs[j.ID] != j:
				return nil, protocol.Refuse(connect.CodeInternal, "the JobTracker cannot store the job; its log says why")
			case j.stage == accepting:
				return j.changed, nil
			}
			return nil, nil
		})
		if err != nil {
			return nil, err
		} else if changed == nil {
			return &protocol.Link{URL: jt.pageOf(ctx, e.ID)}, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func (jt *JobTracker) checkSizes(submitted *protocol.Job) error {
	s, spec := jt.Settings, &submitted.Spec
	if submitted.Version != protocol.Version {
		return fmt.Errorf("the client speaks protocol %d and the JobTracker %d; use one release of Howdah for both", submitted.Version, protocol.Version)
	}
	var settingsSize int64
	for _, setting := range submitted.Settings.Properties {
		settingsSize += int64(len(setting.Name) + len(setting.Value))
	}
	over := func(what string, size, limit int64, property string) error {
		if limit <= 0 || size <= limit {
			return nil
		}
		return fmt.Errorf("the job has %d %s, but the JobTracker's %s is %d", size, what, property, limit)
	}
	if spec.Reduces < 0 || spec.Reduces > mostReduces || spec.ID.Cluster < 0 || spec.ID.Number < 0 ||
		spec.MapHosts != nil && len(spec.MapHosts) != len(spec.MapSizes) {
		return errors.New("the job's description is malformed")
	}
	return errors.Join(
		over("bytes of settings", settingsSize, conf.JobConfLimit.Get(s), conf.JobConfLimit.Name()),
		over("bytes of splits", int64(len(submitted.Recipe)), conf.SplitListLimit.Get(s), conf.SplitListLimit.Name()),
		over("tasks", int64(len(spec.MapSizes))+int64(spec.Reduces), int64(conf.MaxTasksPerJob.Get(s)), conf.MaxTasksPerJob.Name()),
	)
}

const mostReduces = 1_000_000

// rackPatience is how long a submission waits for the racks of its input, without which it still runs.
const rackPatience = 5 * time.Second

// placeSplits finds the racks of the hosts that hold a job's input.
func (jt *JobTracker) placeSplits(ctx context.Context, spec *tracker.JobSpec) {
	ctx, cancel := context.WithTimeout(ctx, rackPatience)
	defer cancel()
	racks, warning := jt.racks.Resolve(ctx, slices.Concat(spec.MapHosts...)...)
	if warning != nil {
		jt.Log.Warn("cannot place a job's input in racks", "job", spec.ID.String(), "cause", warning.Error())
	}
	spec.MapRacks = nil
	for _, hosts := range spec.MapHosts {
		spec.MapRacks, racks = append(spec.MapRacks, slices.Compact(slices.Sorted(slices.Values(racks[:len(hosts)])))), racks[len(hosts):]
	}
}

// load gives a job its submission, and holds the files that it ships.
func (jt *JobTracker) load(j *job, submitted *protocol.Job, s *conf.Settings) error {
	var holds []func()
	release := func() {
		for _, letGo := range holds {
			letGo()
		}
	}
	for _, b := range submitted.Blobs() {
		if holds = append(holds, jt.blobs.Hold(j.User, b.Digest)); !jt.blobs.Has(j.User, b.Digest) {
			release()
			return errors.New("a file that the job ships is not on the JobTracker")
		}
	}
	j.submitted, j.release, j.outputFilter = submitted, release, conf.OutputFilter.Get(s)
	forMachines := *submitted
	forMachines.Paperwork, forMachines.Spec.MapHosts, forMachines.Spec.MapRacks = protocol.Paperwork{}, nil, nil
	forMachines.Paperwork.Pairs = submitted.Paperwork.Pairs // for logs to mask those that are secret
	j.packed = protocol.Pack(forMachines)
	return nil
}

// accept returns the job that has this id, which is an earlier one if the submission is being repeated.
func (jt *JobTracker) accept(j *job) (*job, error) {
	if known := jt.jobs[j.ID]; known != nil && known.Nonce == j.Nonce && known.User == j.User {
		return known, nil
	} else if known != nil {
		return nil, protocol.Refuse(connect.CodeAlreadyExists, "there is another job named %v; submit this one again", j.ID)
	}
	if err := cmp.Or(jt.queues.running(j.Queue), jt.checkAccounts(j.User), jt.checkPlatform(j.submitted)); err != nil {
		return nil, connect.NewError(connect.CodeFailedPrecondition, err)
	}
	jt.jobs[j.ID] = j
	accepted, submitted, saveRecord := j.entry, j.submitted, jt.saveRecord(j, jt.record(j))
	var saveErr error
	jt.durably(func() error {
		if saveErr = jt.journal.saveSubmission(submitted); saveErr != nil {
			return nil
		}
		return errors.Join(jt.journal.record(accepted), saveRecord())
	}, func() {
		defer j.notify()
		if saveErr != nil {
			jt.Log.Error("cannot store a job", "job", j.ID.String(), "cause", saveErr.Error())
			delete(jt.jobs, j.ID)
			j.release()
			return
		}
		jt.Log.Info("job accepted", "job", j.ID.String(), "user", j.User, "maps", len(submitted.Spec.MapSizes), "reduces", submitted.Spec.Reduces)
		jt.active = append(jt.active, j)
		jt.check(j)
	})
	return j, nil
}

func (jt *JobTracker) checkPlatform(submitted *protocol.Job) error {
	if submitted.Program == nil {
		return nil
	}
	platforms := []string{protocol.Platform}
	if len(jt.links) > 0 {
		platforms = nil
	}
	for _, l := range jt.links {
		platforms = append(platforms, l.Platform)
	}
	if slices.Contains(platforms, submitted.Platform) {
		return nil
	}
	return fmt.Errorf("the program is built for %s, but the cluster runs %s; build it with that GOOS and GOARCH, and submit it from such a machine",
		submitted.Platform, slices.Min(platforms))
}

// checkers is how many machines are asked whether they can see a job's files.
const checkers = 3

// check starts a job unless half of the machines that are asked cannot see its files.
func (jt *JobTracker) check(j *job) {
	j.stage = checking
	// The client's own machine proves little.
	var asked []*link
	for _, own := range []bool{false, true} {
		for _, l := range jt.order {
			fresh := !slices.ContainsFunc(asked, func(other *link) bool { return other.Host == l.Host })
			if len(asked) < checkers && (l.Host == j.submitted.ClientHost) == own && fresh && l.Health.Problem == "" {
				asked = append(asked, l)
			}
		}
		if len(asked) > 0 {
			break
		}
	}
	if len(asked) == 0 {
		asked = []*link{nil}
		j.announce(protocol.Event{Text: "Waiting for a TaskTracker: the cluster has none that can take work."})
	}
	passed, failed := 0, 0
	for _, l := range asked {
		jt.assign(j, protocol.Chore{Check: true, Inputs: j.submitted.Inputs}, l, func(done protocol.ChoreDone) {
			if done.Problem == "" {
				passed++
			} else {
				failed++
			}
			switch {
			case j.stage != checking:
			case 2*failed >= len(asked):
				jt.abandon(j, tracker.Failed, done.Problem)
			case 2*passed > len(asked):
				jt.start(j, false)
			}
		})
	}
}
