package harness

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
)

// Daemon is a JobTracker or a TaskTracker.
type Daemon struct {
	*Running // the latest, whose log goes back through restarts
	Args     []string

	cluster *Cluster
	name    string
	logFrom int // where the latest start's lines begin
}

// StartDaemon runs howdah with these arguments until the test ends, and logs to name.
func (c *Cluster) StartDaemon(name string, args ...string) *Daemon {
	c.t.Helper()
	d := &Daemon{Args: args, cluster: c, name: name}
	c.t.Cleanup(func() {
		if d.Running == nil {
			return
		}
		if d.Stop(); c.t.Failed() {
			c.t.Logf("the log of %s:\n%s", name, d.Log())
		}
	})
	d.Start()
	return d
}

// Start starts a daemon that has ended, and waits until it serves.
func (d *Daemon) Start() {
	t := d.cluster.t
	t.Helper()
	log, err := os.OpenFile(d.cluster.Path(d.name+".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	vfstest.Must(t, err)
	if d.Running != nil {
		d.logFrom = len(d.Log())
	}
	d.Running = d.cluster.startLogging(d.cluster.Command(d.Args...), log)
	d.AwaitEvent("serving")
}

// Pid returns the id of the daemon's process.
func (d *Daemon) Pid() int { return d.Process.Pid }

// Stop ends the daemon as an operator would.
func (d *Daemon) Stop() {
	d.Signal(syscall.SIGTERM)
	d.Signal(syscall.SIGCONT)
	select {
	case <-d.exited:
	case <-time.After(Patience):
		d.cluster.t.Errorf("howdah %s did not stop", d.Args[0])
		d.Signal(syscall.SIGQUIT)
		<-d.exited
	}
}

// Events returns the log's entries with this message since the daemon last started.
func (d *Daemon) Events(message string) (events []map[string]any) {
	for line := range strings.Lines(d.Log()[d.logFrom:]) {
		var event map[string]any
		if json.Unmarshal([]byte(line), &event) == nil && event["msg"] == message {
			events = append(events, event)
		}
	}
	return events
}

// AwaitEvent waits for the first of Events.
func (d *Daemon) AwaitEvent(message string) map[string]any {
	t := d.cluster.t
	t.Helper()
	Await(t, fmt.Sprintf("howdah %s to log %q", d.Args[0], message), func() bool { return d.Ended() || d.Events(message) != nil })
	events := d.Events(message)
	if events == nil {
		t.Fatalf("howdah %s ended before it logged %q", d.Args[0], message)
	}
	return events[0]
}

// Address returns where the daemon serves.
func (d *Daemon) Address() string { return d.AwaitEvent("serving")["address"].(string) }
