package admin_test

import (
	"os"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/test/internal/harness"
)

func inQueue(name, output string) []string {
	return job(output, "cat", "-D", "mapred.job.queue.name="+name)
}

func TestQueues(t *testing.T) {
	s := start(t, 1, "mapred.queue.names=default, night", "mapred.queue.night.state=stopped")
	held := s.hold("held", "-D", "mapreduce.job.name=two\nlines")
	const first = "======================\nQueue Name : default \nQueue State : running \nScheduling Info : Unfinished jobs: 1 \n"
	wantEqual(t, s.ok("queue", "-list"), first+"======================\nQueue Name : night \nQueue State : stopped \nScheduling Info : Unfinished jobs: 0 \n")
	wantEqual(t, s.ok("queue", "-info", "default"), first)
	jobs := s.ok("queue", "-info", "default", "-showJobs")
	harness.WantIn(t, jobs, first+"Total jobs:1\n", held.id, "RUNNING")
	wantEqual(t, strings.Count(jobs, "\n"), 7)
	s.refused(`Queue "day" does not exist.`, "queue", "-info", "day")
	s.refused("give exactly one of -list, -info, -showacls", "queue")
	s.refused("-showJobs goes with -info", "queue", "-list", "-showJobs")
	s.refused(`Queue "day" does not exist`, inQueue("day", "out")...)
	s.refused(`Queue "night" is not running`, inQueue("night", "out")...)

	s.reconfigure("mapred.queue.names=night,day", "mapred.queue.night.state=RUNNING", "mapred.queue.default.state=STOPPED")
	s.refused("the queue default is gone", "mradmin", "-refreshQueues")
	s.reconfigure("mapred.queue.names=default,night,day", "mapred.queue.day.state=asleep")
	s.refused("has changed nothing: mapred.queue.day.state", "mradmin", "-refreshQueues")
	harness.WantIn(t, s.ok("queue", "-info", "night"), "stopped")

	s.reconfigure("mapred.queue.day.state=RUNNING")
	wantEqual(t, s.ok("mradmin", "-refreshQueues"), "")
	s.refused(`Queue "default" is not running`, inQueue("default", "out")...)
	s.refused(`Queue "day" is not running`, inQueue("day", "out")...)
	harness.Check(t, held.finish())
	s.ok(inQueue("night", "out")...)
	s.ok("mradmin", "-refreshQueues")
	s.ok(inQueue("day", "out2")...)
}

func TestAPrivateClusterTakesAnyQueue(t *testing.T) {
	s := start(t, 0)
	s.ok(append(inQueue("elsewhere", "out"), "-c", "1", "-D", "howdah.launcher=local")...)
	wantEqual(t, s.read("out/part-00000"), "a\t\nb\t\n")
}

func TestQueueACLs(t *testing.T) {
	s := startShared(t, "mapred.acls.enabled=true", "mapred.queue.names=default,night")
	p := s.admit("daemon")
	p.refused("cannot perform operation SUBMIT_JOB on queue night", inQueue("night", "out")...)
	wantEqual(t, p.ok("queue", "-showacls"), "User daemon does not have access to any queue. \n\n")
	harness.Check(t, os.WriteFile(s.Dir+"/site/mapred-queue-acls.xml", []byte(`<configuration>
<property><name>mapred.queue.night.acl-submit-job</name><value> daemon</value></property>
<property><name>mapred.queue.night.acl-administer-jobs</name><value>daemon</value></property>
<property><name>mapred.queue.default.acl-administer-jobs</name><value>*</value></property>
</configuration>`), 0o644))
	s.ok("mradmin", "-refreshQueues")
	wantEqual(t, p.ok("queue", "-showacls"),
		"Queue acls for user :  daemon\n\nQueue  Operations\n=====================\ndefault  administer-jobs\nnight  administer-jobs,submit-job\n")
	p.refused("SUBMIT_JOB on queue default", inQueue("default", "out")...)
	p.ok(inQueue("night", "out")...)
}
