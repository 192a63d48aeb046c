package conf

import (
	"slices"
	"strings"
	"testing"
)

// variables returns a task's environment as a map, having checked its form.
func variables(t *testing.T, s *Settings) (values map[string]string, warnings []string) {
	t.Helper()
	env, warnings := s.Environment()
	if !slices.IsSorted(env) {
		t.Error("the environment is not sorted")
	}
	values = map[string]string{}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		if _, repeated := values[name]; repeated {
			t.Errorf("%s appears twice", name)
		}
		values[name] = value
	}
	return values, warnings
}

func TestEnvironment(t *testing.T) {
	const absent = "(absent)"
	got, warnings := variables(t, define(t, "mapred.job.name=${who}", "who=census", "my.app-name/é2=two words", "empty=",
		"a.b=weak", "a_b=strong", "mapred.task.id=x", "map_input_file=x", "mapred.map.max.attempts=", "io.sort.factor=", "mapred.queue.q.state=STOPPED"))
	for name, want := range map[string]string{
		"mapred_job_name": "census", "mapreduce_job_name": "census", "my_app_name__2": "two words", "empty": absent, "a_b": "strong",
		"mapreduce_job_reduces": "1", "mapred_reduce_tasks": "1", "mapred_textoutputformat_separator": "\t",
		"hadoop_tmp_dir": "/tmp/hadoop-" + UserName(), "mapreduce_map_maxattempts": "4", "mapred_queue_q_state": "STOPPED",
		"mapred_task_id": absent, "mapreduce_task_attempt_id": absent, "map_input_file": absent,
		"io_sort_mb": absent, "io_sort_factor": absent, "mapred_child_env": absent, "mapreduce_heartbeat_10": absent,
	} {
		if value, present := got[name]; present != (want != absent) || present && value != want {
			t.Errorf("%s = %q, present %v; want %q", name, value, present, want)
		}
	}
	if len(warnings) > 0 {
		t.Error(warnings)
	}
}

func TestEnvironmentIsCutByCharacters(t *testing.T) {
	got, warnings := variables(t, define(t, "stream.jobconf.truncate.limit=3", "a=né\xffe", "b=ab", "long="+strings.Repeat("x", 1<<20)))
	if got["a"] != "né\xff" || got["b"] != "ab" || got["long"] != "xxx" || len(warnings) > 0 {
		t.Errorf("a=%q b=%q long=%.10q, warnings %q", got["a"], got["b"], got["long"], warnings)
	}
}

func TestEnvironmentLeavesOutWhatExecRefuses(t *testing.T) {
	longest := strings.Repeat("x", maxEnvString-len("a=\x00"))
	got, warnings := variables(t, define(t, "a="+longest, "b="+longest+"x", "mapred.input.dir="+longest, "nul=a\x00b"))
	if got["a"] != longest || got["b"]+got["mapred_input_dir"]+got["nul"] != "" {
		t.Error("want a, and neither b, mapred_input_dir nor nul")
	}
	if len(warnings) != 3 || !strings.HasPrefix(warnings[1], "mapred.input.dir is left out") {
		t.Errorf("warnings = %q", warnings)
	}
}
