package admin_test

import (
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/test/internal/harness"
)

func (s *site) addHost(name string, options ...string) *harness.Daemon {
	return s.AddTaskTracker(append(options, "-D", "mapreduce.tasktracker.host.name="+name)...)
}

func (s *site) metrics(d *harness.Daemon) string {
	_, page := s.request(d, s.token(), http.MethodGet, auth.MetricsPath, "", nil)
	return page
}

func TestHostLists(t *testing.T) {
	s := start(t, 0)
	shutOut := func(d *harness.Daemon, reason string) {
		t.Helper()
		harness.Await(t, "the TaskTracker to end", d.Ended)
		harness.WantIn(t, d.Log(), reason)
	}
	s.reconfigure("mapred.hosts="+s.write("hosts", "\ufeffone\r\ntwo # spare\r\n"), "mapred.hosts.exclude="+s.write("excluded", ""))
	s.ok("mradmin", "-refreshNodes")
	one, two := s.addHost("one"), s.addHost("two")
	s.AwaitTaskTrackers()
	shutOut(s.addHost("three"), "is not among the 2 listed")

	s.write("excluded", "two\nnot:a:host\n")
	s.refused("excluded:2", "mradmin", "-refreshNodes")
	harness.WantIn(t, s.ok("mradmin", "-listTrackers"), "tracker_one:", "tracker_two:")
	s.write("excluded", "two\n")
	s.ok("mradmin", "-refreshNodes")
	shutOut(two, "the host two is excluded")
	wantEqual(t, one.Ended(), false)
	harness.WantIn(t, s.metrics(s.JobTracker), "trackers{state=\"active\"} 1\n", "trackers_lost_total 1\n")

	s.write("excluded", "")
	s.ok("mradmin", "-refreshNodes")
	two.Start()
	two.AwaitEvent("joined")
}

// waits shows that a job gets no slot until the cure.
func (s *site) waits(cure func()) {
	s.t.Helper()
	client := s.command(job("out", "cat")...)
	harness.Check(s.t, client.Start())
	defer func() { _ = client.Process.Kill() }()
	harness.Await(s.t, "the job", func() bool { return strings.Contains(s.metrics(s.JobTracker), "jobs_unfinished{queue=\"default\"} 1") })
	harness.WantIn(s.t, s.metrics(s.JobTracker), "slots{kind=\"map\"} 0\n", "attempts_running{kind=\"map\"} 0\n", "tasks_unfinished{kind=\"map\"} 1\n")
	cure()
	harness.Check(s.t, client.Wait())
}

func TestBlacklist(t *testing.T) {
	s := start(t, 1)
	s.refused("no TaskTracker has the name or host", "mradmin", "-blacklistTracker", "stranger")
	wantEqual(t, s.ok("mradmin", "-blacklistTracker", "tracker_"+s.TaskTrackers[0].Address()), "Blacklisted 127.0.0.1\n")
	harness.WantIn(t, s.ok("mradmin", "-listTrackers"), "\tblacklisted\t")
	s.waits(func() { s.ok("mradmin", "-unblacklistTracker", "127.0.0.1") })
}

func TestHealth(t *testing.T) {
	s := start(t, 0)
	script := s.write("health", "#!/bin/sh\necho 'ERROR the disk is on fire'\n")
	d := s.AddTaskTracker("-D", "mapred.healthChecker.script.path="+script, "-D", "mapred.healthChecker.interval=50")
	d.AwaitEvent("joined")
	awaitHealth := func(d *harness.Daemon, status int, text string) {
		t.Helper()
		harness.Await(t, text, func() bool {
			got, answer := s.request(d, s.token(), http.MethodGet, auth.HealthPath, "", nil)
			return got == status && strings.Contains(answer, text)
		})
	}
	awaitHealth(d, http.StatusServiceUnavailable, "the disk is on fire")
	awaitHealth(s.JobTracker, http.StatusOK, "ok")
	harness.Await(t, "the JobTracker to hear", func() bool { return strings.Contains(s.ok("mradmin", "-listTrackers"), "the disk is on fire") })
	harness.WantIn(t, s.metrics(d), "howdah_tasktracker_healthy 0\n")
	s.waits(func() { s.write("health", "#!/bin/sh\necho no ERROR\n") })
	awaitHealth(d, http.StatusOK, "ok")
	s.JobTracker.Stop()
	awaitHealth(d, http.StatusServiceUnavailable, "no connection to the JobTracker")
}

func TestMetrics(t *testing.T) {
	s := start(t, 1, "mapreduce.tasktracker.map.tasks.maximum=3")
	s.ok(job("good", "cat")...)
	s.refused("exit", job("bad", "false", "-D", "mapreduce.map.maxattempts=1")...)
	s.hold("held")
	s.request(s.JobTracker, "", http.MethodGet, "/", "", nil)
	harness.WantIn(t, s.metrics(s.JobTracker), `jobs_ended_total{state="succeeded"} 1`, `jobs_ended_total{state="failed"} 1`,
		`attempts_ended_total{kind="map",state="failed"} 1`, `attempts_ended_total{kind="reduce",state="succeeded"} 1`,
		`slots{kind="map"} 3`, `attempts_running{kind="map"} 1`, "unauthenticated_requests_total 1\n")
	harness.WantIn(t, s.metrics(s.TaskTrackers[0]), `slots{kind="map"} 3`, `attempts_running{kind="map"} 1`, "connected 1\n", "job_processes 1\n")
	t.Run("promtool", func(t *testing.T) {
		if _, err := exec.LookPath("promtool"); err != nil {
			t.Skip(err)
		}
		for _, d := range []*harness.Daemon{s.JobTracker, s.TaskTrackers[0]} {
			lint := exec.Command("promtool", "check", "metrics")
			lint.Stdin = strings.NewReader(s.metrics(d))
			if said, err := lint.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, said)
			}
		}
	})
}
