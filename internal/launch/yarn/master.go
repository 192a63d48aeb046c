package yarn

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"strings"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/jobtracker"
	"github.com/howdah-mr/howdah/internal/launch/yarn/hadooprpc"
	"github.com/howdah-mr/howdah/internal/pause"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// jobTrackerVariable tells a worker the address that was unknown when the bootstrap was staged.
const jobTrackerVariable = "HOWDAH_YARN_JOBTRACKER"

// Settle fits the settings and the credential to the container that this
// process is in, if it is in one of an application from this package.
func Settle(s *conf.Settings, credential *auth.Credential) {
	jobTracker := os.Getenv(jobTrackerVariable)
	if jobTracker+os.Getenv(ordersVariable) == "" {
		return
	}
	_ = os.Unsetenv(jobTrackerVariable) // a task may start a cluster of its own
	credential.Address = jobTracker
	conf.NodeHostName.Force(s, os.Getenv("NM_HOST"))
	// The NodeManager empties these, however the application ends.
	conf.LocalDirs.Force(s, os.Getenv("LOCAL_DIRS"))
	conf.TmpDir.Force(s, os.Getenv("PWD"))
	// A container's home is shared by all users, and nobody empties it.
	if !conf.StateDir.IsSet(s) {
		conf.StateDir.Force(s, os.Getenv("PWD"))
	}
	if logs, _, _ := strings.Cut(os.Getenv("LOG_DIRS"), ","); !conf.LogDir.IsSet(s) {
		conf.LogDir.Force(s, logs)
	}
}

// Master is an ApplicationMaster, whose JobTracker is running.
type Master struct {
	Settings   *conf.Settings
	Credential *auth.Credential
	JobTracker *jobtracker.JobTracker
	// Shared says that jobs have clients besides the one that holds the lifeline.
	Shared bool
	// Lifeline is where the client will call.
	Lifeline net.Listener
	// Granted returns the variables that tell a TaskTracker its share of the machine.
	Granted func(cores, mb int64) map[string]string
}

var errClientGone = errors.New("the client has gone")

// Run keeps the workers running until the client hangs up or ctx ends, and then ends the application.
func (m *Master) Run(ctx context.Context) error {
	var o orders
	text, err := base64.StdEncoding.DecodeString(os.Getenv(ordersVariable))
	if err := cmp.Or(err, json.Unmarshal(text, &o)); err != nil {
		return fmt.Errorf("only YARN starts this program with %s: %w", MasterRole, err)
	}
	defer m.unstage(o)
	s := &scheduler{addresses: o.Schedulers, host: conf.NodeHostName.Get(m.Settings), port: m.Lifeline.Addr().(*net.TCPAddr).Port}
	if s.token, err = hadooprpc.ReadToken(os.Getenv("HADOOP_TOKEN_FILE_LOCATION"), "YARN_AM_RM_TOKEN"); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	notes := make(chan string, 64)
	if err := serveLifeline(m.Lifeline, m.Credential, notes, func() { cancel(errClientGone) }); err != nil {
		return err
	}
	if err := s.register(ctx); err != nil {
		return err
	}
	err = m.supervise(ctx, s, o, func(note string) {
		fmt.Fprintln(os.Stderr, note)
		select {
		case notes <- note:
		default: // the log has it
		}
	})
	if errors.Is(context.Cause(ctx), errClientGone) && !m.Shared {
		m.abandon()
	}
	ending, stop := context.WithTimeout(context.Background(), endPatience)
	defer stop()
	state, diagnostics := tracker.Failed, err.Error()
	if ctx.Err() != nil {
		last := m.JobTracker.LastJob(ending)
		if state, diagnostics = last.Status.State, last.Failure; state == 0 || state == tracker.Running {
			state, diagnostics = tracker.Killed, context.Cause(ctx).Error()
		}
	}
	m.unstage(o) // since YARN may kill this process once it has finished
	return s.finish(ending, state, diagnostics)
}

func (m *Master) abandon() {
	ctx, cancel := context.WithTimeout(context.Background(), endPatience)
	defer cancel()
	if err := m.JobTracker.AbandonLastJob(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "Could not remove the unfinished output:", err)
	}
}

func (m *Master) unstage(o orders) {
	if dir, err := plan.Paths(m.Settings).Resolve(o.Staging); err == nil {
		_ = dir.FS.RemoveAll(dir.Name) // the client tries too, and says if it fails
	}
}

// supervise returns why it has stopped.
func (m *Master) supervise(ctx context.Context, s *scheduler, o orders, say func(string)) error {
	env, err := environment(m.Settings)
	if err != nil {
		return err
	}
	maps.Copy(env, m.Granted(o.Size.Cores, o.Size.MB))
	env[jobTrackerVariable] = m.Credential.Address
	c := &containers{
		orders: o, launch: message{}.WithText(5, command(protocol.TaskTrackerRole)), say: say,
		running: map[int64]time.Time{}, nodeTokens: map[string]hadooprpc.Token{}, refused: make(chan refusal, o.Workers),
	}
	for _, file := range o.Files {
		c.launch = c.launch.WithBytes(1, file.forRPC())
	}
	for name, value := range env {
		c.launch = c.launch.WithBytes(4, message{}.WithText(1, name).WithText(2, value))
	}
	for settled := time.Now(); ; {
		phases := m.JobTracker.LastJob(ctx).Status.Phases
		news, err := s.allocate(ctx, c.wanted(), o.Size, c.release, (phases[0].Fraction+phases[1].Fraction)/2)
		if err != nil {
			return err
		}
		if err := c.update(ctx, news); err != nil {
			return err
		}
		delay := time.Second
		if c.wanted() == 0 {
			settled = time.Now()
		} else {
			delay = min(delay, pauseAfter(settled))
		}
		if pause.For(ctx, delay) != nil {
			return context.Cause(ctx)
		}
	}
}
