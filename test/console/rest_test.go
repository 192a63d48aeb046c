package console_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/test/internal/harness"
)

const (
	restJobs = "/ws/v1/history/mapreduce/jobs"
	rest     = restJobs + "/"
)

// dig follows names and indexes into an answer. In a list, NAME=VALUE picks the element with that field.
func dig(t *testing.T, v *harness.Visitor, path, steps string) (at any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(v.Get(path)))
	decoder.UseNumber()
	harness.Check(t, decoder.Decode(&at))
	for step := range strings.FieldsSeq(steps) {
		switch within := at.(type) {
		case map[string]any:
			at = within[step]
		case []any:
			name, value, _ := strings.Cut(step, "=")
			at = nil
			for i, element := range within {
				if step == fmt.Sprint(i) || element.(map[string]any)[name] == value {
					at = element
				}
			}
		}
		if at == nil {
			t.Fatalf("%s has no %s of %s:\n%s", path, step, steps, v.Get(path))
		}
	}
	return at
}

// The names are those in the tables of Hadoop's "MapReduce History Server REST API's".
func TestTheHistoryHasHadoopsShapes(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, s *site) {
		id, _ := s.run("out", "case $mapreduce_task_attempt_id in *_m_000001_0) exit 1;; esac; echo reporter:counter:Mine,Calls,2 >&2; cat",
			"-D", "mapreduce.job.name=first", "-D", "mapreduce.job.acl-view-job=ann", "-D", "mapreduce.map.maxattempts=2",
			"-reducer", "sh -c 'echo reporter:counter:Mine,Calls,5 >&2; cat'")
		failed, _ := s.run("none", "exit 1", "-D", "mapreduce.map.maxattempts=1")
		v, digits := s.visit(), strings.TrimPrefix(id, "job")
		job := rest + id
		task, reduce := job+"/tasks/task"+digits+"_m_000001", job+"/tasks/task"+digits+"_r_000000"
		attempt := task + "/attempts/attempt" + digits + "_m_000001_1"

		const heading = "id name user queue state submitTime startTime finishTime mapsTotal mapsCompleted reducesTotal reducesCompleted"
		const timed = "id state type progress startTime finishTime elapsedTime "
		const tried = timed + "rack assignedContainerId nodeHttpAddress diagnostics"
		for _, c := range [][3]string{
			{"/ws/v1/history", "historyInfo", "startedOn hadoopVersion hadoopBuildVersion hadoopVersionBuiltOn"},
			{"/ws/v1/history/info", "", "historyInfo"},
			{restJobs, "jobs job 0", heading},
			{job, "job", heading + " diagnostics uberized acls avgMapTime avgShuffleTime avgMergeTime avgReduceTime failedMapAttempts killedMapAttempts" +
				" successfulMapAttempts failedReduceAttempts killedReduceAttempts successfulReduceAttempts"},
			{job + "/jobattempts", "jobAttempts jobAttempt 0", "id nodeId nodeHttpAddress logsLink containerId startTime"},
			{job + "/counters", "jobCounters", "id counterGroup"},
			{job + "/counters", "jobCounters counterGroup 0 counter 0", "name totalCounterValue mapCounterValue reduceCounterValue"},
			{job + "/conf", "conf", "path property"},
			{job + "/tasks", "tasks task 2", timed + "successfulAttempt"},
			{task + "/counters", "jobTaskCounters", "id taskCounterGroup"},
			{task + "/attempts", "taskAttempts taskAttempt 1", tried},
			{reduce + "/attempts", "taskAttempts taskAttempt 0", tried + " shuffleFinishTime mergeFinishTime elapsedShuffleTime elapsedMergeTime elapsedReduceTime"},
			{attempt + "/counters", "jobTaskAttemptCounters", "id taskAttemptCounterGroup"},
		} {
			got := slices.Sorted(maps.Keys(dig(t, v, c[0], c[1]).(map[string]any)))
			if want := slices.Sorted(strings.FieldsSeq(c[2])); !slices.Equal(got, want) {
				t.Errorf("%s, at %s:\n got %v\nwant %v", c[0], c[1], got, want)
			}
		}

		const framework = "counterGroupName=org.apache.hadoop.mapreduce.TaskCounter counter "
		finished := fmt.Sprint(dig(t, v, rest+failed, "job finishTime"))
		for _, c := range [][3]string{
			{job, "job failedMapAttempts", "1"}, {job, "job mapsCompleted", "2"}, {job, "job acls 0 value", "ann"},
			{job + "/counters", "jobCounters counterGroup counterGroupName=Mine counter 0", "map[mapCounterValue:4 name:Calls reduceCounterValue:5 totalCounterValue:9]"},
			{job + "/counters", "jobCounters counterGroup " + framework + "name=MAP_INPUT_RECORDS totalCounterValue", "303"},
			{job + "/counters", "jobCounters counterGroup 0 counter name=TOTAL_LAUNCHED_MAPS totalCounterValue", "3"},
			{job + "/conf", "conf property name=mapreduce.job.name", "map[name:mapreduce.job.name source:[-D] value:first]"},
			{job + "/tasks?type=r", "tasks task 0 type", "REDUCE"},
			{task, "task successfulAttempt", "attempt" + digits + "_m_000001_1"},
			{task + "/attempts", "taskAttempts taskAttempt 0 state", "FAILED"},
			{task + "/counters", "jobTaskCounters taskCounterGroup " + framework + "name=MAP_INPUT_RECORDS value", "2"},
			{reduce + "/counters", "jobTaskCounters taskCounterGroup counterGroupName=Mine counter 0 value", "5"},
			{attempt, "taskAttempt state", "SUCCEEDED"},
			{restJobs + "?state=FAILED", "jobs job 0 id", failed},
			{restJobs + "?finishedTimeBegin=" + finished + "&finishedTimeEnd=" + finished, "jobs job 0 id", failed},
			{restJobs + "?user=someone", "jobs job", "[]"}, {restJobs + "?queue=other", "jobs job", "[]"}, {restJobs + "?startedTimeEnd=1", "jobs job", "[]"},
		} {
			if got := fmt.Sprint(dig(t, v, c[0], c[1])); got != c[2] {
				t.Errorf("%s, at %s: got %s, want %s", c[0], c[1], got, c[2])
			}
		}
		if jobs := dig(t, v, restJobs+"?limit=1", "jobs job").([]any); len(jobs) != 1 {
			t.Errorf("a limit of 1 gave %v", jobs)
		}
		for _, path := range []string{restJobs + "?limit=0", restJobs + "?limit=x", restJobs + "?state=DONE", restJobs + "?startedTimeBegin=2&startedTimeEnd=1", job + "/tasks?type=x"} {
			harness.WantIn(t, v.Want(http.StatusBadRequest, path, nil), `{"RemoteException":{"exception":"BadRequestException"`)
		}
		for _, path := range []string{rest + "job_1_0001", rest + "nonsense", job + "/tasks/task" + digits + "_m_000009", job + "/tasks/x", task + "/attempts/x"} {
			harness.WantIn(t, v.Want(http.StatusNotFound, path, nil), "NotFoundException")
		}
	})
}
