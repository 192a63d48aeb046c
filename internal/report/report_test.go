package report

import (
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/tracker"
)

var wordCount = JobInfo{
	ID:   tracker.JobID{Cluster: 17, Number: 1},
	Name: "wordcount", Output: "file:///data/counts",
	Files: 3, Maps: 10, Reduces: 2, InputBytes: 100_000_000,
}

type fakeClock struct{ time time.Time }

func newFakeClock() *fakeClock {
	return &fakeClock{time.Date(2027, 1, 2, 13, 23, 39, 47_000_000, time.UTC)}
}

func (c *fakeClock) now() time.Time          { return c.time }
func (c *fakeClock) advance(d time.Duration) { c.time = c.time.Add(d) }

// statusAfter is the status of wordCount once so many tasks have succeeded.
func statusAfter(maps, reduces int) tracker.JobStatus {
	return tracker.JobStatus{
		ID: wordCount.ID, State: tracker.Running, Counters: new(counter.Set),
		Phases: [2]tracker.Phase{
			{Tasks: 10, Succeeded: maps, Fraction: float64(maps) / 10, Bytes: wordCount.InputBytes},
			{Tasks: 2, Succeeded: reduces, Fraction: float64(reduces) / 2, Bytes: 30_000_000},
		},
	}
}

func finalStatus(state tracker.State, user ...counter.Counter) tracker.JobStatus {
	status := statusAfter(10, 2)
	status.State = state
	for b, value := range map[counter.Builtin]int64{
		counter.LaunchedMaps: 10, counter.LaunchedReduces: 2,
		counter.BytesRead: 100_000_000, counter.MapInputRecords: 1_500_000,
		counter.BytesWritten: 2000, counter.ReduceOutputRecords: 120,
	} {
		status.Counters.Add(b, value)
	}
	for _, c := range user {
		status.Counters.AddUser([]byte(c.Group), []byte(c.Name), c.Value, counter.Limits{Counters: 99, Groups: 99})
	}
	return status
}

func userCounter(group, name string, value int64) counter.Counter {
	return counter.Counter{Group: group, Name: name, Value: value}
}

func mapAttempt(index, number int) tracker.AttemptID {
	return tracker.AttemptID{Task: tracker.TaskID{Job: wordCount.ID, Index: index}, Number: number}
}

// expect ignores the newline that opens a raw string.
func expect(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// sayEverywhere passes text through every opening that a Reporter has.
func sayEverywhere(r Reporter, clock *fakeClock, text string) {
	job := wordCount
	job.Name, job.Output = text, text
	r.Refused(text)
	r.Started(job)
	clock.advance(time.Second)
	running := statusAfter(1, 0)
	running.Phases[tracker.Map].Status = text
	r.Progress(running)
	r.Info(text)
	r.Warn(text)
	r.AttemptSettled(mapAttempt(0, 0), tracker.Failed, text)
	r.Finished(finalStatus(tracker.Succeeded, userCounter(text, text, 1)), time.Second, text)
}

func TestEscaping(t *testing.T) {
	const text = "é日本\uFFFD \\ \xff\x1b[31m\r\x00\x7f\u009b\u2028\u202e\tb\nc\n"
	const escaped = "é日本\uFFFD " + `\ \xff\x1b[31m\r\x00\x7f\u009b\u2028\u202e`
	expect(t, OneLine(text), escaped+`\tb\nc\n`)
	expect(t, paragraph(text), escaped+"\tb\n    c")
}

func TestParagraphOfAnyBytesIsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got := paragraph(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")))
		rest := strings.NewReplacer("\n"+continuation, "", "\t", "").Replace(got)
		if !utf8.ValidString(got) || strings.ContainsFunc(rest, unicode.IsControl) {
			t.Fatalf("got %q", got)
		}
	})
}
