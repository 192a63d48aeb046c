package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

const trackers = 3

// clusterSuite times jobs on TaskTrackers that share this machine, after their local twins.
func (s settings) clusterSuite() []workload {
	elsewhere := func(name string, w workload, property string, t target) workload {
		w.name, w.properties, w.targets = name, append(slices.Clone(w.properties), property), []target{t}
		w.standing = property == standingProperty
		return w
	}
	tiny, sort := s.tiny(), sortWorkload("sort-local", s.randomRecords())
	tiny.name, tiny.targets, tiny.withoutHadoop = "tiny-local", nil, true
	sort.gnu, sort.duckdb, sort.withoutHadoop = "", "", true
	private := elsewhere("tiny-private", tiny, "howdah.launcher=local", timeWithin(tiny.name, 1, 0.5))
	private.options = append(slices.Clone(private.options), "-c", fmt.Sprint(trackers))
	onFull := elsewhere("tiny-full-cluster", tiny, standingProperty, takesAtMostMilliseconds(1000))
	onFull.full = true
	return []workload{
		tiny, elsewhere("tiny-standing", tiny, standingProperty, takesAtMostMilliseconds(100)), private, onFull,
		elsewhere("empty-tasks", s.emptyTasks(), standingProperty, withinFactorOf(floorName, 2)),
		sort, elsewhere("sort-standing", sort, standingProperty, timeWithin(sort.name, 2, 0)),
	}
}

// emptyTasks has a map for each line of its input.
func (s settings) emptyTasks() workload {
	in := s.input("tasks.txt", numberedLines(0), 0)
	in.size = s.scaled(10_000) * int64(numberedLineBytes)
	return workload{
		input: in, reducers: 1, order: byKey, reference: "true", maxRounds: 3, withoutHadoop: true,
		options: []string{"-inputformat", hadoopLibrary + "NLineInputFormat", "-mapper", "true", "-reducer", "cat"},
		floor:   fmt.Sprintf("xargs -P%d -L1 true <%s", runtime.NumCPU(), in.path),
	}
}

const standingProperty = "mapreduce.framework.name=classic"

// startCluster starts daemons with their default settings. Jobs find them through the credential.
func (s settings) startCluster(full bool) (stop func(), err error) {
	daemons := make([]*exec.Cmd, 1+trackers)
	daemons[0], err = s.startDaemon("jobtracker", "serving", "jobtracker", "-jt", "127.0.0.1:0")
	for i := 1; i < len(daemons) && err == nil; i++ {
		daemons[i], err = s.startDaemon(fmt.Sprint("tasktracker", i), "joined", "tasktracker", "-D", "mapreduce.tasktracker.http.address=127.0.0.1:0")
	}
	if full && err == nil {
		var client *exec.Cmd
		client, err = s.fillCluster()
		daemons = append(daemons, client)
	}
	return func() {
		for _, daemon := range slices.Backward(daemons) {
			stopDaemon(daemon)
		}
	}, err
}

// fillCluster starts a job that holds every slot. They are all given out before its first map starts.
func (s settings) fillCluster() (*exec.Cmd, error) {
	tasks := 4 * trackers * runtime.NumCPU()
	in, started := filepath.Join(scratchDir, "endless"), filepath.Join(s.dir, scratchDir, "started")
	client := exec.Command(s.howdah, "streaming", "-D", standingProperty, "-D", "mapreduce.job.reduce.slowstart.completedmaps=0",
		"-inputformat", hadoopLibrary+"NLineInputFormat", "-input", in, "-output", in+".out", "-r", fmt.Sprint(tasks),
		"-cmdenv", "STARTED="+started, "-shell", "-mapper", `echo yes >"$STARTED"; exec sleep 3600`)
	if err := os.WriteFile(in, []byte(strings.Repeat("x\n", tasks)), 0o644); err != nil {
		return nil, err
	}
	return client, startAndAwait(client, started, "yes")
}

// startAndAwait starts a command, and stops it again unless a file soon holds some text.
func startAndAwait(command *exec.Cmd, file, text string) error {
	if err := command.Start(); err != nil {
		return err
	}
	var said []byte
	for began := time.Now(); time.Since(began) < 10*time.Second; time.Sleep(10 * time.Millisecond) {
		if said, _ = os.ReadFile(file); strings.Contains(string(said), text) {
			return nil
		}
	}
	stopDaemon(command)
	return commandError(command.Args, errors.New("it did not start"), said)
}

// startDaemon returns once the daemon has logged the message ready.
func (s settings) startDaemon(name, ready string, args ...string) (*exec.Cmd, error) {
	log, err := os.Create(filepath.Join(scratchDir, name+".log"))
	if err != nil {
		return nil, err
	}
	daemon := exec.Command(s.howdah, append(args, "-D", "hadoop.tmp.dir="+filepath.Join(s.dir, scratchDir, "daemons"))...)
	daemon.Stderr = log
	return daemon, errors.Join(startAndAwait(daemon, log.Name(), `"msg":"`+ready+`"`), log.Close())
}

// stopDaemon does nothing to one that is nil or is not running.
func stopDaemon(daemon *exec.Cmd) {
	if daemon != nil && daemon.Process != nil && daemon.ProcessState == nil {
		_ = daemon.Process.Signal(syscall.SIGTERM)
		_ = daemon.Wait() // the jobs' outputs are what counts
	}
}
