package private

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// slurmJob is an Allocation. Its parts end when pipes from this process close,
// so a process that is killed gives back as much as one that calls Release.
type slurmJob struct {
	*slurm
	Request
	name    string
	ctx     context.Context // ends with Release
	release context.CancelFunc
	ended   chan error
	done    chan struct{}
	granted atomic.Bool
	lastEnd atomic.Pointer[error] // of a step

	asked, nextAsk time.Time
}

func (l *slurm) Start(_ context.Context, request Request) (Allocation, error) {
	j := &slurmJob{
		slurm: l, Request: request, name: "howdah-" + strings.ToLower(rand.Text()[:10]),
		ended: make(chan error, 1), done: make(chan struct{}), asked: time.Now(),
	}
	j.ctx, j.release = context.WithCancel(context.Background())
	go func() {
		defer close(j.done)
		defer close(j.ended)
		if l.within == "" {
			j.ended <- j.allocate()
			return
		}
		if options := l.requestOptions(); len(options) > 0 {
			l.say(fmt.Sprintf("This is inside Slurm job %s, so nothing is asked for with %s.", l.within, strings.Join(options, " ")))
		}
		j.ended <- j.runSteps(l.within, nil)
	}()
	return j, nil
}

// watchScript runs salloc. Once descriptor 3 closes, it cancels the job named $0:
// at once if that is pending, and otherwise when its steps have had time to end.
const watchScript = `{
  read -r _ <&3
  for _ in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15; do scancel --me --name="$0" --state=PENDING; sleep 1; done
  while kill -0 $$; do scancel --me --name="$0"; sleep 10; done
} >/dev/null 2>&1 &
salloc "$@" 3<&-
status=$?
kill $! 2>/dev/null
exit $status`

// holdScript is salloc's command, and so the job lasts until its input closes.
const holdScript = `echo "$SLURM_JOB_ID"; read -r _; exit 0`

// allocate gets a job, runs the steps in it, and gives it back.
func (j *slurmJob) allocate() error {
	var said bytes.Buffer
	cmd := slurmCommand(context.Background(), "sh", slices.Concat(
		[]string{"-c", watchScript, j.name, "--nodes=" + strconv.Itoa(j.Machines), "--ntasks-per-node=1", "--no-kill", "--wait-all-nodes=1"},
		j.requestOptions(),
		[]string{"--job-name=" + j.name, "--kill-command=TERM", "sh", "-c", holdScript},
	)...)
	watched, wanted, err := os.Pipe()
	if err != nil {
		return err
	}
	defer closeAll(watched, wanted)
	held, hold, err := os.Pipe()
	if err != nil {
		return err
	}
	defer closeAll(held, hold)
	cmd.Stdin, cmd.Stderr, cmd.ExtraFiles = held, &said, []*os.File{watched}
	printed, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(j.ctx, func() { closeAll(wanted) })()
	var ended error
	for lines := bufio.NewScanner(printed); ended == nil && lines.Scan(); {
		if _, err := strconv.ParseUint(lines.Text(), 10, 64); err == nil { // a site's plug-ins may print too
			ended = j.runSteps(lines.Text(), hold)
		}
	}
	closeAll(hold)
	if err := cmd.Wait(); ended == nil {
		return failure("salloc", err, &said)
	}
	return ended
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // a pipe, which may be closed already
	}
}

// runSteps returns when the program has ended on every node. The steps share hold, so that the job outlasts them.
func (j *slurmJob) runSteps(id string, hold *os.File) error {
	j.granted.Store(true)
	grants, err := grantsOf(j.ctx, id, j.Machines)
	if err != nil {
		return err
	}
	cpus := 0
	for _, g := range grants {
		cpus += g.cpus
	}
	j.say(fmt.Sprintf("Using Slurm job %s (nodes: %d, CPUs: %d).", id, len(grants), cpus))
	var steps sync.WaitGroup
	copying := make(chan struct{}, mostCopies)
	for _, g := range grants {
		steps.Go(func() { j.lastEnd.Store(new(j.runStep(id, g, hold, copying))) })
	}
	steps.Wait()
	return fmt.Errorf("every TaskTracker of Slurm job %s has ended; the last: %w", id, *j.lastEnd.Load())
}

func (j *slurmJob) Ended() <-chan error { return j.ended }

// hopeless matches the reasons for which a job stays pending until someone changes it or the cluster.
const hopeless = `^(Partition(Config|NodeLimit|TimeLimit)|BadConstraints|MaxMemPerLimit|Invalid(Account|QOS)|` +
	`(Account|QOS)NotAllowed|QOSMin.*|(QOS|Assoc)Max.*Per(Job|Node)(Limit)?)$`

func (j *slurmJob) Waiting(ctx context.Context) (string, error) {
	if end := j.lastEnd.Load(); end != nil {
		return fmt.Sprint("A TaskTracker will not come: ", *end), nil
	}
	if j.granted.Load() || time.Now().Before(j.nextAsk) {
		return "", nil
	}
	// The controller is everyone's, so a long wait asks it less and less often.
	j.nextAsk = time.Now().Add(min(time.Since(j.asked)/4, 30*time.Second))
	listed, err := askSlurm(ctx, "squeue", "--noheader", "--all", "--me", "--name="+j.name, "--states=PENDING", "--format=%i %r")
	id, reason, _ := strings.Cut(strings.TrimSpace(listed), " ")
	switch {
	case err != nil || id == "" || reason == "None": // salloc reports a controller that stays away
		return "", nil
	case regexp.MustCompile(hopeless).MatchString(reason):
		return "", errors.New("Slurm cannot grant job " + id + " as it stands: " + reason + //nolint:staticcheck // a name
			"\nCompare -c and the howdah.slurm properties with the limits that `scontrol show partition` lists")
	}
	return fmt.Sprintf("Waiting for Slurm job %s, which is pending: %s.", id, reason), nil
}

func (j *slurmJob) Release() {
	j.release()
	select {
	case <-j.done:
	case <-time.After(2 * releasePatience):
		j.say(fmt.Sprintf("Slurm has yet to confirm the end of %s; check with squeue.", j.name))
	}
}
