package tasktracker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/proc"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// process is a job's process. Orders queue for it while it starts.
type process struct {
	*protocol.Outbox[protocol.Order]
	name   string
	job    *job
	memory int64
	ctx    context.Context // ends when it is dismissed
	cancel context.CancelFunc
	// handOver takes shuffle connections to it.
	handOver atomic.Pointer[net.UnixConn]

	// These belong to the owning goroutine.
	phase                   phase
	stuck                   bool
	lastHeard               time.Time
	launched, live, outputs int
	idleSince               time.Time
}

// phase is how far a process has got.
type phase int

const (
	fetching phase = iota // its files, which has a deadline of its own
	starting              // on its way to howdah.Serve, or unpacking those files
	working
)

// answerPatience is how long a process may say nothing before it seems stuck. One that is unpacking or has tasks reports ten times a second.
const answerPatience = 10 * time.Second

func (p *process) silent() bool { return time.Since(p.lastHeard) > answerPatience }

// preparing reports whether the process's attempts are to be spared their timeout.
func (p *process) preparing() bool {
	return p.phase == fetching || p.phase == starting && !p.silent()
}

// exitPatience is how long a process that is dismissed has to tidy up.
const exitPatience = 10 * time.Second

// runProcess returns when the process has ended, with the failure of any attempt that it leaves.
func (tt *TaskTracker) runProcess(p *process, localDirs []string) protocol.Failure {
	j := p.job
	if j.unreadable != nil {
		return protocol.Failure{Cause: fmt.Sprintf("%s cannot read the job: %v", tt.hello.Name, j.unreadable)}
	}
	account, err := tt.accounts.For(j.User)
	if err != nil {
		return protocol.Failure{Cause: fmt.Sprintf("%s may not run it: %v", tt.hello.Name, err)}
	}
	if j.Program != nil && j.Platform != protocol.Platform {
		return protocol.Failure{Cause: fmt.Sprintf("the program is built for %s, but %s runs %s", j.Platform, tt.hello.Name, protocol.Platform)}
	}
	var files []*os.File
	defer func() { closeAll(files) }()
	for _, b := range j.Blobs() {
		file, release, err := tt.holdBlob(p.ctx, j.User, b)
		if err != nil {
			return protocol.Failure{Cause: fmt.Sprintf("%s cannot get a file that the job ships: %v", tt.hello.Name, err)}
		}
		defer release()
		files = append(files, file)
	}
	machine, err := tt.machineSettings(account, localDirs)
	if err != nil {
		return protocol.Failure{Cause: fmt.Sprintf("%s has no place for the job's files: %v", tt.hello.Name, err)}
	}
	var said excerpt
	err = tt.converse(p, account, files, &said, &protocol.Start{
		Version: protocol.Version, Assignment: *j.Assignment, Name: p.name, Slots: tt.hello.Slots, Ephemeral: tt.hello.Ephemeral,
		Machine: machine, Memory: p.memory,
	})
	failure := protocol.Failure{Cause: fmt.Sprintf("the job's process ended: %v", err)}
	if lines := said.lines(); lines != nil {
		failure.Detail = "\n  it said:\n    " + strings.Join(lines, "\n    ")
	}
	return failure
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close() // nothing was written to it
	}
}

// machineSettings returns those that a job does not choose.
func (tt *TaskTracker) machineSettings(account auth.Account, localDirs []string) ([]conf.Assignment, error) {
	s := tt.Settings
	tmpDir, logDir := conf.TmpDir.Get(s), plan.LogDir(s)
	if !account.Own {
		var err error
		if localDirs, logDir, err = tt.dirsOf(account, localDirs); err != nil {
			return nil, err
		}
		tmpDir = localDirs[0]
	}
	dirs := append([]string{tmpDir}, localDirs...)
	for i, dir := range dirs { // the process has another working directory
		var err error
		if dirs[i], err = vfs.LocalName(dir); err != nil {
			return nil, err
		}
	}
	return []conf.Assignment{
		{Name: conf.TmpDir.Name(), Value: dirs[0]}, {Name: conf.LocalDirs.Name(), Value: conf.JoinList(dirs[1:]...)},
		{Name: conf.LogDir.Name(), Value: logDir},
		{Name: conf.MemoryCheckInterval.Name(), Value: conf.MemoryCheckInterval.Text(s)},
		{Name: conf.EphemeralUlimit.Name(), Value: conf.EphemeralUlimit.Text(s)},
		{Name: conf.WatchTaskMemory.Name(), Value: conf.WatchTaskMemory.Text(s)},
	}, nil
}

// command returns this program in one of its roles, to be run under an account.
func command(account auth.Account, role string) (*exec.Cmd, error) {
	self, err := proc.Executable()
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: self, Args: []string{"howdah", role}, Dir: "/", SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	if !account.Own {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: account.UID, Gid: account.GID, Groups: account.Groups}
		// The daemon's environment may hold its own secrets.
		cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
			name, _, _ := strings.Cut(entry, "=")
			return name != "PATH" && name != "TZ" && name != "LANG" && !strings.HasPrefix(name, "LC_")
		})
		cmd.Env = append(cmd.Env, "HOME="+account.Home, "USER="+account.Name, "LOGNAME="+account.Name)
	}
	return cmd, nil
}

// converse starts a process, and passes orders and reports until it ends. The error says how it did.
func (tt *TaskTracker) converse(p *process, account auth.Account, files []*os.File, said io.Writer, start *protocol.Start) error {
	cmd, err := command(account, protocol.JobRole)
	if err != nil {
		return err
	}
	control, theirControl, err := proc.SocketPair(syscall.SOCK_STREAM)
	if err != nil {
		return err
	}
	defer func() { _ = control.Close() }()
	handOver, theirHandOver, err := proc.SocketPair(syscall.SOCK_DGRAM)
	if err != nil {
		return errors.Join(err, theirControl.Close())
	}
	defer func() { _ = handOver.Close() }()
	cmd.ExtraFiles = append([]*os.File{theirControl, theirHandOver}, files...)
	if cmd.Stdout, cmd.Stderr, cmd.WaitDelay = said, said, 100*time.Millisecond; start.Program != nil {
		cmd.Path = proc.ProgramPath(protocol.FirstBlobFD, files[0])
	}
	err = cmd.Start()
	if closeAll([]*os.File{theirControl, theirHandOver}); err != nil {
		return err
	}
	tt.post(func() { p.phase, p.lastHeard = starting, time.Now() })
	p.handOver.Store(handOver)
	tt.processes.Store(p.name, p)
	defer tt.processes.Delete(p.name)

	exited := make(chan struct{})
	defer close(exited)
	tt.background.Go(func() {
		if encoder := protocol.NewEncoder(control); encoder.Encode(start) == nil {
			_ = p.Drain(func(orders []protocol.Order) error { return encoder.Encode(orders) })
		}
		_ = control.CloseWrite()
	})
	tt.background.Go(func() {
		<-p.ctx.Done()
		select {
		case <-time.After(exitPatience):
			_ = cmd.Process.Kill()
		case <-exited:
		}
	})
	// A program of the user's could say anything, at any length.
	limited := &io.LimitedReader{R: control}
	for decoder := protocol.NewDecoder(limited); ; {
		var reports []protocol.Report
		if limited.N = largestReports; decoder.Decode(&reports) != nil {
			break
		}
		tt.post(func() {
			for _, report := range reports {
				tt.hear(p, report)
			}
		})
	}
	p.Close()
	p.cancel()
	if err := cmd.Wait(); err != nil {
		return err
	}
	return errors.New("exit status 0")
}

const largestReports = 64 << 20
