package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
)

// Cluster is real daemons on the loopback. They end with the test, whose log gets theirs if it fails.
type Cluster struct {
	// Folder holds the cluster's files, and is where commands run. Every user may enter it.
	Folder
	// Env, added to a process's own, gives it the cluster's site files and credential.
	Env          []string
	JobTracker   *Daemon
	TaskTrackers []*Daemon
}

// StartCluster starts a JobTracker and TaskTrackers. Each setting, NAME=VALUE, goes into their site file.
func StartCluster(t testing.TB, trackers int, settings ...string) *Cluster {
	t.Helper()
	dir, err := os.MkdirTemp(Root(), "cluster-") //nolint:usetesting // other users cannot enter a test's own
	vfstest.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	c := &Cluster{Folder: FolderAt(t, dir), Env: []string{"HADOOP_CONF_DIR=" + filepath.Join(dir, "site"), "XDG_STATE_HOME=" + filepath.Join(dir, "state")}}
	vfstest.Must(t, errors.Join(os.Chmod(dir, 0o755), os.Mkdir(filepath.Join(dir, "site"), 0o755)))
	c.Configure(settings...)
	c.JobTracker = c.StartDaemon("jobtracker", "jobtracker", "-jt", "127.0.0.1:0")
	c.JobTracker.Args[2] = c.JobTracker.Address() // for a restart
	for range trackers {
		c.AddTaskTracker()
	}
	c.AwaitTaskTrackers()
	return c
}

// Configure rewrites the site file, which daemons read when they start or are told to.
func (c *Cluster) Configure(settings ...string) {
	defaults := []string{"mapreduce.framework.name=classic", "mapred.job.tracker.http.address=127.0.0.1:0", "hadoop.tmp.dir=" + c.Path("scratch")}
	c.Check(writeSite(c.Path("site", "mapred-site.xml"), append(defaults, settings...)...))
}

// AddTaskTracker starts one with these options, and does not wait for it to join.
func (c *Cluster) AddTaskTracker(options ...string) *Daemon {
	c.t.Helper()
	name := fmt.Sprint("tasktracker", len(c.TaskTrackers))
	d := c.StartDaemon(name, append([]string{"tasktracker", "-D", "mapreduce.tasktracker.http.address=127.0.0.1:0"}, options...)...)
	c.TaskTrackers = append(c.TaskTrackers, d)
	return d
}

// AwaitTaskTrackers waits until each has joined since it last started.
func (c *Cluster) AwaitTaskTrackers() {
	c.t.Helper()
	for _, d := range c.TaskTrackers {
		d.AwaitEvent("joined")
	}
}

// Command returns a howdah command that reaches the cluster with its own credential.
func (c *Cluster) Command(args ...string) *exec.Cmd {
	cmd := exec.Command("howdah", args...)
	cmd.Dir, cmd.Env = c.Dir, append(os.Environ(), c.Env...)
	return cmd
}
