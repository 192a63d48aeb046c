// Package console_test uses the console as people and scripts do, with real daemons and a real browser.
package console_test

import (
	"bufio"
	"io"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/howdah-mr/howdah/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const withActions = "webinterface.private.actions=true"

// site is where jobs run: a cluster or, if local, this machine.
type site struct {
	*harness.Cluster
	t     testing.TB
	local bool
}

func start(t testing.TB, trackers int, settings ...string) *site {
	s := &site{Cluster: harness.StartCluster(t, trackers, settings...), t: t}
	s.Write("in/1", strings.Repeat("a\n", 300)+"b\n")
	s.Write("in/2", "c\nd\n")
	return s
}

// inBothPlaces runs a test on a JobTracker's console, and on that of howdah console.
func inBothPlaces(t *testing.T, test func(*testing.T, *site), settings ...string) {
	t.Parallel()
	t.Run("cluster", func(t *testing.T) { test(t, start(t, 1, settings...)) })
	t.Run("local", func(t *testing.T) { test(t, startLocal(t, settings...)) })
}

func startLocal(t testing.TB, settings ...string) *site {
	s := start(t, 0)
	s.JobTracker.Stop()
	s.Configure(append(settings, "mapreduce.framework.name=local")...)
	s.local = true
	return s
}

// run returns the id of a job that has ended, well or not, and what its client said.
func (s *site) run(output, mapper string, options ...string) (id, said string) {
	s.t.Helper()
	text, _ := s.Command(append([]string{"streaming", "-input", "in", "-output", output, "-mapper", s.Write(output+".sh", "#!/bin/sh\n"+mapper)}, options...)...).CombinedOutput()
	found := regexp.MustCompile(`Running job: (\w+)`).FindSubmatch(text)
	if found == nil {
		s.t.Fatalf("the job did not start:\n%s", text)
	}
	return string(found[1]), string(text)
}

// links runs howdah console until the test ends, and returns a function that gives a new link each time.
func (s *site) links(options ...string) func() string {
	if !s.local && options == nil {
		return func() string { return strings.TrimSpace(string(harness.Must(s.Command("console").Output()))) }
	}
	cmd := s.Command(append([]string{"console"}, options...)...)
	keys, printed := harness.Must(cmd.StdinPipe()), bufio.NewReader(harness.Must(cmd.StdoutPipe()))
	harness.Check(s.t, cmd.Start())
	s.t.Cleanup(func() { harness.Check(s.t, cmd.Process.Signal(syscall.SIGTERM), cmd.Wait()) })
	return func() string {
		link := harness.Must(printed.ReadString('\n'))
		harness.Must(io.WriteString(keys, "\n"))
		return strings.TrimSpace(link)
	}
}

func (s *site) visit(options ...string) *harness.Visitor {
	return harness.SignIn(s.t, s.links(options...)())
}
