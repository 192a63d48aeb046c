package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah"
	"github.com/howdah-mr/howdah/test/internal/harness"
)

// startCluster returns a desk whose commands reach the cluster. Its TaskTrackers have one map slot.
func startCluster(t *testing.T, trackers int, settings ...string) (*harness.Cluster, *desk) {
	c := harness.StartCluster(t, trackers, append([]string{"mapreduce.tasktracker.map.tasks.maximum=1", "mapreduce.map.speculative=false"}, settings...)...)
	d := &desk{c.Folder, t, c.Env}
	d.Write("in/a", "a\n")
	d.Write("in/b", "b\n")
	return c, d
}

// start is run, in the background.
func (d *desk) start(command string, settings ...string) (wait func() string) {
	said := make(chan string, 1)
	go func() { said <- d.run(command, settings...) }()
	return func() string {
		harness.Await(d.t, "the command's end", func() bool { return len(said) > 0 })
		return <-said
	}
}

func TestJobsThatARestartDoesNotResume(t *testing.T) {
	t.Parallel()
	for setting, want := range map[string]string{
		"mapred.jobtracker.restart.recover=true":                     "completed successfully",
		"mapred.jobtracker.restart.recover=false":                    "mapred.jobtracker.restart.recover is false",
		"mapreduce.job.restart.recover=false":                        "mapreduce.job.restart.recover is false",
		"mapreduce.jobtracker.recovery.job.initialization.maxtime=0": "loading took longer than",
	} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			c, d := startCluster(t, 0, setting)
			wait := d.start(mapOnly + "-mapper cat")
			c.JobTracker.AwaitEvent("job accepted")
			c.JobTracker.Kill()
			c.JobTracker.Start()
			c.AddTaskTracker()
			wantText(t, wait(), want)
		})
	}
}

func TestBlacklisting(t *testing.T) {
	t.Parallel()
	// A job stops using at most a quarter of the TaskTrackers.
	c, d := startCluster(t, 0, "mapred.max.tracker.blacklists=1")
	for range 3 {
		c.AddTaskTracker("-D", "mapreduce.tasktracker.host.name=127.0.0.1")
	}
	c.Env = append(c.Env, "BROKEN=yes")
	c.AddTaskTracker("-D", "mapreduce.tasktracker.host.name=localhost")
	c.AwaitTaskTrackers()
	d.Write("in/c", "c\n")
	d.Write("in/d", "d\n")
	// The sound ones keep their slots until the broken one has had the fourth map.
	mapper := d.Write("mapper", fmt.Sprintf("#!/bin/sh\ncd %s\n[ $BROKEN ] && touch failed && exit 1\nuntil [ -e failed ]; do sleep 0.02; done", d.Dir))
	for _, settings := range [][]string{nil, {"mapreduce.job.maxtaskfailures.per.tracker=1"}} {
		wantText(t, d.start(mapOnly+"-overwrite -mapper "+mapper, settings...)(), "completed successfully")
		if listed := d.run("job -list-blacklisted-trackers"); strings.Contains(listed, "tracker_localhost") != (settings != nil) {
			t.Errorf("after one failure with %q, the blacklist is %q", settings, listed)
		}
		harness.Check(t, os.Remove(d.Dir+"/failed"))
	}
}

var processIDs = howdah.Job{Name: "process ids", Result: howdah.Numbers(3).Map(func(_ int64, emit func(int, int)) error {
	emit(os.Getpid(), 0)
	return nil
})}

func TestAGoProgramIsReplacedAfterItsTasks(t *testing.T) {
	t.Parallel()
	for tasks, want := range map[string]int{"-1": 1, "1": 3} {
		d := newDesk(t)
		_, err := howdah.Run(t.Context(), processIDs, howdah.Options{Output: d.Dir + "/out", Settings: map[string]string{
			"mapreduce.job.jvm.numtasks": tasks, "howdah.cluster.size": "1", "howdah.launcher": "local",
			"mapreduce.job.maps": "3", "mapreduce.map.speculative": "false", "hadoop.tmp.dir": d.Dir,
		}})
		harness.Check(t, err)
		ids := map[string]bool{}
		for _, part := range d.Glob("out/part-*") {
			ids[read(t, part)] = true
		}
		if len(ids) != want {
			t.Errorf("with %s tasks for each, the processes are %v", tasks, ids)
		}
	}
}

func TestATaskTrackerThatDoesNotWatchMemory(t *testing.T) {
	t.Parallel()
	for setting, c := range map[string]struct {
		seconds int
		want    string
	}{
		"mapred.tasktracker.tasks.maxmemory=true":  {600, "mapred.job.map.memory.physical.mb"},
		"mapred.tasktracker.tasks.maxmemory=false": {1, "completed successfully"},
	} {
		_, d := startCluster(t, 1, setting, "mapred.tasktracker.taskmemorymanager.monitoring-interval=20")
		mapper := d.Write("mapper", fmt.Sprint("#!/usr/bin/env perl\n$held = 'x' x 30_000_000; sleep ", c.seconds))
		wantText(t, d.start("streaming -input in/a -output out -r 0 -mapper "+mapper, "mapred.job.map.memory.physical.mb=20", "mapreduce.map.maxattempts=1")(), c.want)
	}
}

func TestWhereDaemonsListenAndKeepFiles(t *testing.T) {
	t.Parallel()
	credential, system := filepath.Join(t.TempDir(), "key"), filepath.Join(t.TempDir(), "system")
	c, d := startCluster(t, 0, "howdah.credential.file="+credential, "mapreduce.jobtracker.system.dir="+system)
	if _, err := os.Stat(credential); err != nil || d.Glob("state/howdah/credential") != nil {
		t.Errorf("the credential is not only where it was asked for: %v", err)
	}
	wait := d.start(mapOnly + "-mapper cat")
	c.JobTracker.AwaitEvent("job accepted")
	if kept, err := os.ReadDir(system); len(kept) == 0 {
		t.Errorf("the job is not in the system directory: %v", err)
	}
	// Two could not share the default port.
	for _, name := range []string{"first", "second"} {
		c.StartDaemon(name, "tasktracker", "-D", "mapreduce.tasktracker.http.address=127.0.0.1:0").AwaitEvent("joined")
	}
	wantText(t, wait(), "completed successfully")
}

func TestKeptClustersAreFoundInTheirDirectory(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	elsewhere := " -D howdah.cluster.dir=" + d.Dir + "/elsewhere"
	defer d.run("cluster stop" + elsewhere)
	d.run("cluster start -c 1 -D howdah.launcher=local" + elsewhere)
	if with, without := d.run("cluster status"+elsewhere), d.run("cluster status"); !strings.Contains(with, "127.0.0.1:") || strings.Contains(without, "127.0.0.1:") {
		t.Errorf("the status is %q with the setting, and %q without", with, without)
	}
}

func TestAClusterLingers(t *testing.T) {
	t.Parallel()
	wantDifference(t, "howdah.cluster.linger=1", "stays up for 1s", logAndOutput(mapOnly+"-c 1 -D howdah.launcher=local"))
}

func TestTheLauncherIsChosen(t *testing.T) {
	t.Parallel()
	wantDifference(t, "howdah.launcher=slurm", "Slurm's commands are not on PATH", func(t *testing.T, settings ...string) string {
		return newDesk(t, "PATH="+harness.BinDir(), "KUBECONFIG=", "KUBERNETES_SERVICE_HOST=").run(mapOnly+"-c 1", settings...)
	})
}
