package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/tracker"
)

func newTestPlain() (Reporter, *fakeClock, *strings.Builder) {
	log, clock := new(strings.Builder), newFakeClock()
	r := NewPlain(log, time.Second)
	r.(*plain).now = clock.now
	return r, clock, log
}

func TestPlainSuccess(t *testing.T) {
	r, clock, log := newTestPlain()
	r.Started(wordCount)
	for _, maps := range []int{1, 4, 4, 4, 5, 6} {
		clock.advance(600 * time.Millisecond)
		r.Progress(statusAfter(maps, 0))
	}
	r.Warn("two\nlines")
	r.Finished(finalStatus(tracker.Succeeded,
		userCounter("Words", "Balance", -3), userCounter("Words", "Total", 7), userCounter(" odd", "", 0),
	), time.Second, "")

	expect(t, log.String(), `
2027-01-02 13:23:39,047 INFO mapreduce.Job: Running job: job_17_0001
2027-01-02 13:23:40,247 INFO mapreduce.Job:  map 40% reduce 0%
2027-01-02 13:23:42,047 INFO mapreduce.Job:  map 50% reduce 0%
2027-01-02 13:23:42,647 WARN streaming.StreamJob: two
    lines
2027-01-02 13:23:42,647 INFO mapreduce.Job:  map 100% reduce 100%
2027-01-02 13:23:42,647 INFO mapreduce.Job: Job job_17_0001 completed successfully
2027-01-02 13:23:42,647 INFO mapreduce.Job: Counters: 18
	Job Counters
		Launched map tasks=10
		Launched reduce tasks=2
	Map-Reduce Framework
		Map input records=1500000
		Map output records=0
		Map output bytes=0
		Map output materialized bytes=0
		Combine input records=0
		Combine output records=0
		Reduce input groups=0
		Reduce shuffle bytes=0
		Reduce input records=0
		Reduce output records=120
		Spilled Records=0
	File Input Format Counters
		Bytes Read=100000000
	File Output Format Counters
		Bytes Written=2000
	" odd"
		""=0
	Words
		Total=7
		Balance=-3
2027-01-02 13:23:42,647 INFO streaming.StreamJob: Output directory: file:///data/counts
`)
}

func TestPlainFailureOfAMapOnlyJob(t *testing.T) {
	r, clock, log := newTestPlain()
	r.Started(wordCount)
	status := statusAfter(9, 0)
	status.Phases[tracker.Map].Fraction = 1 // the last mapper has all its input
	status.Phases[tracker.Reduce] = tracker.Phase{Fraction: 1}
	clock.advance(time.Second)
	r.Progress(status)
	for task := range 1000 {
		for number := range 2 {
			a := mapAttempt(task, number)
			r.AttemptSettled(a, tracker.Failed, fmt.Sprintf("exit status 1 on file %d\n\tat %v/m.py\n", task, a))
		}
	}
	status.State = tracker.Failed
	status.Counters.Add(counter.FailedMaps, 2000)
	r.Finished(status, time.Second, "map 2 failed\nValueError")

	expect(t, strings.ReplaceAll(log.String(), "2027-01-02 13:23:40,047 ", ""), `
2027-01-02 13:23:39,047 INFO mapreduce.Job: Running job: job_17_0001
INFO mapreduce.Job:  map 99% reduce 0%
INFO mapreduce.Job: Task Id : attempt_17_0001_m_000000_0, Status : FAILED
    exit status 1 on file 0
    	at attempt_17_0001_m_000000_0/m.py
INFO mapreduce.Job: attempt_17_0001_m_000000_1 failed in the same way as attempt_17_0001_m_000000_0
INFO mapreduce.Job: Task Id : attempt_17_0001_m_000001_0, Status : FAILED
    exit status 1 on file 1
    	at attempt_17_0001_m_000001_0/m.py
INFO mapreduce.Job: attempt_17_0001_m_000001_1 failed in the same way as attempt_17_0001_m_000001_0
INFO mapreduce.Job: Task Id : attempt_17_0001_m_000002_0, Status : FAILED
    exit status 1 on file 2
    	at attempt_17_0001_m_000002_0/m.py
INFO mapreduce.Job: 1,995 more failed attempts not shown
INFO mapreduce.Job: Job job_17_0001 failed with state FAILED
INFO mapreduce.Job: Counters: 7
	Job Counters
		Launched map tasks=0
		Failed map tasks=2000
	Map-Reduce Framework
		Map input records=0
		Map output records=0
		Spilled Records=0
	File Input Format Counters
		Bytes Read=0
	File Output Format Counters
		Bytes Written=0
ERROR streaming.StreamJob: map 2 failed
    ValueError
`)
}

func TestPlainKeepsATasksOwnLoggingInsideItsMessage(t *testing.T) {
	r, _, log := newTestPlain()
	r.AttemptSettled(mapAttempt(0, 0), tracker.Failed, "ERROR root: oops\n12:00 INFO [main] app - bye\nValueError: x")
	_, detail, _ := strings.Cut(log.String(), "\n")
	expect(t, detail, "    ERROR root:\u00a0oops\n    12:00 INFO [main] app -\u00a0bye\n    ValueError: x\n")
}

func TestPlainLinesCannotBeForged(t *testing.T) {
	r, clock, log := newTestPlain()
	sayEverywhere(r, clock, "\x1b[2J\xff\rforged\nforged\n\tforged\n\t\tforged=1")
	forged := regexp.MustCompile(`(?m)^\t*forged|[\x1b\r\x{FFFD}]`)
	if forged.MatchString(log.String()) {
		t.Errorf("got %q", log)
	}
}
