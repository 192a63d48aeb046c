package cli

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/internal/conf"
)

func TestConfCommand(t *testing.T) {
	inEmptyDir(t)
	err := os.WriteFile("job.xml", []byte(`<configuration>
		<property name="mapred.reduce.tasks" value="${n}" final="true"/>
		<property name="n" value="4"/>
		<property name="fs.s3a.secret.key" value="hunter2"/>
	</configuration>`), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	checkJob := func(s *conf.Settings) []error {
		if conf.Partitioner.IsSet(s) {
			return []error{conf.Partitioner.Invalid(s, "no such class")}
		}
		return nil
	}
	for _, test := range []struct {
		args    string
		shows   []string
		omits   string
		failure string
	}{
		{args: "list -conf job.xml", omits: "hunter2", shows: []string{
			"\nmapreduce.job.reduces=4  (job.xml:2, final)\n", "\nmapreduce.job.maps=1  (default)\n", "\nmapred.child.env  (unset)\n",
			"\nfs.s3a.secret.key=<redacted>", "\nstream.map.output.field.separator=\"\\t\"  (default)\n", "(default, no effect)",
		}},
		{args: "list -set -Da=1", shows: []string{"a=1  (-D)\n"}, omits: "default"},
		{args: "list job.xml", failure: "-conf"},
		{args: "list -conf gone.xml", failure: "gone.xml"},
		{args: "list -D a", failure: "name=value"},
		{args: "get mapred.reduce.tasks -conf job.xml", shows: []string{
			"mapreduce.job.reduces\n", "value:     4\n", "written:   ${n}\n", "origin:    job.xml:2\n", "final:     job.xml:2\n",
			"effect:    acts\n", "meaning:   The number of reduce tasks", "aliases:   mapred.reduce.tasks\n", "default:   1\n",
		}},
		{args: "get -D io.sort.mb=big io.sort.mb", shows: []string{"problem:   io.sort.mb=\"big\""}},
		{args: "get -conf job.xml n", shows: []string{"value:     4\n", "does not know this name\n"}},
		{args: "get -conf job.xml -value fs.s3a.secret.key", shows: []string{"<redacted>\n"}, omits: "hunter2"},
		{args: "get -value mapred.map.max.attempts", shows: []string{"4\n"}, omits: "default"},
		{args: "get -value mapred.child.env", failure: "not set"},
		{args: "get tmpjars", shows: []string{"value:     (unset)\n", "effect:    none: JVM class path only\n"}},
		{args: "get mapred.reduce.task", failure: "did you mean mapred.reduce.tasks"},
		{args: "get slowstart", failure: "did you mean mapreduce.job.reduce.slowstart.completedmaps?"},
		{args: "get", failure: "takes one NAME"},
		{args: "get -h", shows: []string{"conf get [options] NAME", "-conf FILE"}},
		{args: "check", shows: []string{"No setting is malformed.\n"}},
		{args: "check -conf job.xml -D mapreduce.job.reduces=1 -D tmpjars=a.jar -D io.sort.mbs=1 -D t=${gone}", omits: "hunter2", shows: []string{
			"misspelt:  io.sort.mbs", "final:     mapreduce.job.reduces", "no effect: tmpjars (from -D): JVM class path only",
			"undefined: t=", "unknown:   n (from job.xml:3)",
		}},
		{args: "check -D dfs.replication=three -D mapred.partitioner.class=Mine", failure: "2 settings are malformed", shows: []string{
			`malformed: dfs.replication="three" (from -D)`, `malformed: mapred.partitioner.class="Mine" (from -D): no such class`,
		}},
		{args: "chekc", failure: "unknown command"},
	} {
		t.Run(test.args, func(t *testing.T) {
			var out strings.Builder
			command := newConfCommand(checkJob)
			command.SetOut(&out)
			command.SetErr(io.Discard)
			command.SetArgs(strings.Fields(test.args))
			err := command.Execute()
			if (err != nil) != (test.failure != "") || err != nil && !strings.Contains(err.Error(), test.failure) {
				t.Errorf("error = %v, want %q", err, test.failure)
			}
			for _, want := range test.shows {
				if !strings.Contains(out.String(), want) {
					t.Errorf("the output lacks %q:\n%.2000s", want, &out)
				}
			}
			if test.omits != "" && strings.Contains(out.String(), test.omits) {
				t.Errorf("the output has %q", test.omits)
			}
		})
	}
}
