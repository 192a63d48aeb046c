package settings

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/howdah-mr/howdah"
	"github.com/howdah-mr/howdah/test/internal/harness"
)

func TestMain(m *testing.M) {
	howdah.Serve(processIDs)
	harness.Main(m)
}

// A desk is a directory in which commands run, with input in "in".
type desk struct {
	harness.Folder
	t   *testing.T
	env []string
}

func newDesk(t *testing.T, env ...string) *desk {
	dir := t.TempDir()
	site, err := harness.Configure(dir)
	harness.Check(t, err)
	harness.Check(t, os.WriteFile(filepath.Join(dir, "in"), []byte("<p>some words</p>\n"), 0o644))
	return &desk{harness.FolderAt(t, dir), t, append(env, site, "HOME="+dir, "XDG_STATE_HOME="+dir+"/state")}
}

// run returns all that a command prints, whether or not it fails. Settings follow its name.
func (d *desk) run(command string, settings ...string) string {
	words, named := strings.Fields(command), 1
	if words[0] == "example" {
		named++
	}
	cmd := exec.CommandContext(d.t.Context(), "howdah", slices.Concat(words[:named], defines(settings), words[named:])...)
	cmd.Dir, cmd.Env = d.Dir, append(os.Environ(), d.env...)
	said, _ := cmd.CombinedOutput() // callers judge by the text
	return string(said)
}

func defines(settings []string) (options []string) {
	for _, setting := range settings {
		options = append(options, "-D", setting)
	}
	return options
}

// wantDifference wants what observe returns to match the pattern with the setting, and only with it.
func wantDifference(t *testing.T, setting, pattern string, observe func(t *testing.T, settings ...string) string) {
	t.Helper()
	t.Run(setting, func(t *testing.T) {
		t.Parallel()
		if with := observe(t, setting); !regexp.MustCompile(pattern).MatchString(with) {
			t.Errorf("with it, nothing matches %q:\n%s", pattern, with)
		}
		if without := observe(t); regexp.MustCompile(pattern).MatchString(without) {
			t.Errorf("even without it, something matches %q:\n%s", pattern, without)
		}
	})
}

const mapOnly = "streaming -input in -output out -r 0 "

// logAndOutput observes a job.
func logAndOutput(command string) func(*testing.T, ...string) string {
	return func(t *testing.T, settings ...string) string {
		d := newDesk(t)
		text := d.run(command, settings...)
		for _, part := range d.Glob("out/part-*") {
			text += read(t, part)
		}
		return text
	}
}

func TestBuiltInMappers(t *testing.T) {
	t.Parallel()
	wantDifference(t, "mapred.mapper.class=org.apache.hadoop.mapred.lib.InverseMapper", "</p>\t0\n", logAndOutput(mapOnly))
}

func TestFormatsOfAGoJob(t *testing.T) {
	t.Parallel()
	wantDifference(t, "mapred.input.format.class=CombineTextInputFormat", "Launched map tasks=1\n", logAndOutput("example wordcount in,site/core-site.xml out"))
	wantDifference(t, "mapred.output.format.class=SequenceFileOutputFormat", "SEQ\x06", logAndOutput("example wordcount in out"))
}

func TestProgressInterval(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	// Even the default interval would pass between these maps' ends.
	said := d.run("streaming -input in -input site -output out -r 0 -mapper "+d.Write("mapper", "#!/bin/sh\nsleep 1.2"),
		"mapreduce.local.map.tasks.maximum=1", "mapreduce.client.progressmonitor.pollinterval=3600000")
	if wantText(t, said, "map 100%"); strings.Count(said, "% reduce ") != 1 {
		t.Errorf("progress is printed before the end:\n%s", said)
	}
}

func TestNumberOfMaps(t *testing.T) {
	t.Parallel()
	wantDifference(t, "mapreduce.job.maps=3", "Launched map tasks=3\n", logAndOutput(mapOnly))
}

func TestAStoppedTaskHasItsGrace(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	// One map fails the job, once the other is ready to take longer than the default grace.
	mapper := d.Write("mapper", "#!/bin/sh\ncd "+d.Dir+`
		if [ $mapreduce_task_partition = 0 ]; then until [ -e ready ]; do sleep 0.02; done; exit 1; fi
		trap 'sleep 5.5; touch tidied; exit' TERM
		: >ready
		while :; do sleep 0.02; done`)
	said := d.run(mapOnly+"-input site -mapper "+mapper, "mapreduce.tasktracker.tasks.sleeptimebeforesigkill=600000",
		"mapreduce.local.map.tasks.maximum=2", "mapreduce.map.maxattempts=1")
	if d.Glob("tidied") == nil {
		t.Errorf("the map was killed before it had tidied up:\n%s", said)
	}
}

func TestXMLRecords(t *testing.T) {
	t.Parallel()
	const reader = mapOnly + "-mapper cat -inputreader StreamXmlRecordReader,begin=<[pq]>,end=</p>"
	wantDifference(t, "stream.recordreader.slowmatch=true", "some words", logAndOutput(reader))
	wantDifference(t, "stream.recordreader.maxrec=5", "longer than 10 bytes", logAndOutput(reader+",slowmatch=true"))
	wantDifference(t, "stream.recordreader.lookahead=50", "some words", logAndOutput(reader+",slowmatch=true,maxrec=5"))
}

func TestHistoryFiles(t *testing.T) {
	t.Parallel()
	recordsOfTwoJobs := func(t *testing.T, settings ...string) string {
		d := newDesk(t)
		d.run(mapOnly, settings...)
		time.Sleep(20 * time.Millisecond) // files' times are coarse
		d.run(mapOnly+"-overwrite", settings...)
		records, err := doublestar.FilepathGlob(d.Dir+"/**/job_*", doublestar.WithFilesOnly())
		harness.Check(t, err)
		return strings.Join(records, " ")
	}
	wantDifference(t, "mapred.job.tracker.history.completed.location=kept", `^\S+/kept/\S+ \S+/kept/\S+$`, recordsOfTwoJobs)
	wantDifference(t, "hadoop.job.history.location=running", "running", func(t *testing.T, settings ...string) string {
		d := newDesk(t)
		d.run(mapOnly, append(settings, "mapred.job.tracker.history.completed.location=kept")...)
		return strings.Join(d.Glob("running"), " ")
	})
	wantDifference(t, "howdah.state.dir=mine", `^\S+/mine/logs/\S+ \S+/mine/logs/\S+$`, recordsOfTwoJobs)
	wantDifference(t, "mapreduce.jobhistory.max-age-ms=1", `^\S*$`, recordsOfTwoJobs)
}

func TestNotificationRetries(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		w.WriteHeader(http.StatusInternalServerError)
	}))
	defer server.Close()
	began := time.Now()
	said := newDesk(t).run(mapOnly, "mapreduce.job.end-notification.url="+server.URL,
		"mapreduce.job.end-notification.retry.attempts=1", "mapreduce.job.end-notification.retry.interval=3000")
	if took := time.Since(began); calls.Load() != 2 || took < 3*time.Second {
		t.Errorf("%d calls in %v, want two with a pause of 3s:\n%s", calls.Load(), took, said)
	}
}

func TestNotificationTimeout(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer server.Close()
	wantText(t, newDesk(t).run(mapOnly, "mapreduce.job.end-notification.url="+server.URL, "mapreduce.job.end-notification.timeout=30"), "no answer within 30ms")
}

func wantText(t *testing.T, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(text, piece) {
			t.Errorf("there is no %q in:\n%s", piece, text)
		}
	}
}
