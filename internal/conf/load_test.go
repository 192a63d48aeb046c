package conf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseAssignment(t *testing.T) {
	got, err := ParseAssignment(" a.b = c=d ", "-D")
	if want := (Assignment{"a.b", " c=d ", "-D"}); got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	for _, text := range []string{"", "name", "=value", " =value"} {
		_, err := ParseAssignment(text, "-jobconf")
		wantError(t, err, "-jobconf", "name=value")
	}
}

func TestEachLayerBeatsThoseBelow(t *testing.T) {
	layers := []string{"etc/core-site.xml", "etc/hdfs-site.xml", "etc/mapred-site.xml", "etc/yarn-site.xml", "etc/pmr-site.xml", "one.xml", "two.xml"}
	files := map[string]string{"etc/other-site.xml": siteXML("t.other=read")}
	want := []string{"t.other=", "t.7=D"}
	for i, layer := range layers {
		var pairs []string
		for j := i; j <= len(layers); j++ {
			pairs = append(pairs, fmt.Sprintf("t.%d=%s", j, layer))
		}
		files[layer] = siteXML(pairs...)
		want = append(want, pairs[0])
	}
	inDirWith(t, files)
	s := load(t, Sources{Files: layers[5:], LookupEnv: environment("HADOOP_CONF_DIR=etc")}, "t.7=early", "t.7=D")
	wantValues(t, s, want...)
	if origin := s.Describe("t.2").Origin; origin != "etc/mapred-site.xml:2" {
		t.Errorf("origin = %q", origin)
	}
}

func TestConfigurationDirectory(t *testing.T) {
	files := map[string]string{"pmr/conf/pmr-site.xml": siteXML("t.pmr=home"), "external/pmr-site.xml": siteXML("t.pmr=external")}
	for _, dir := range []string{"named", "new/etc/hadoop", "new/conf", "old/conf", "external", "."} {
		files[dir+"/core-site.xml"] = siteXML("t.dir=" + dir)
	}
	inDirWith(t, files)
	for _, test := range []struct {
		env, dir, pmr string
		warnings      int
	}{
		{env: ""},
		{env: "HADOOP_CONF_DIR=named HADOOP_HOME=new", dir: "named"},
		{env: "HADOOP_CONF_DIR= HADOOP_HOME=new PMR_EXTERNAL_CONFIG_PATH=external", dir: "new/etc/hadoop"},
		{env: "HADOOP_HOME=old PMR_HOME=pmr", dir: "old/conf", pmr: "home"},
		{env: "HADOOP_HOME=named PMR_EXTERNAL_CONFIG_PATH=external PMR_HOME=pmr", dir: "external", pmr: "external"},
		{env: "PMR_HOME=pmr", pmr: "home"},
		{env: "HADOOP_CONF_DIR=missing HADOOP_HOME=new", warnings: 1},
		{env: "HADOOP_CONF_DIR=core-site.xml", warnings: 1},
	} {
		t.Run(test.env, func(t *testing.T) {
			s := load(t, Sources{LookupEnv: environment(strings.Fields(test.env)...)})
			wantValues(t, s, "t.dir="+test.dir, "t.pmr="+test.pmr)
			if got := s.Warnings(); len(got) != test.warnings {
				t.Errorf("warnings = %q, want %d", got, test.warnings)
			}
		})
	}
}

func TestLaterAssignmentWinsUnderEitherName(t *testing.T) {
	wantValues(t, define(t, "mapreduce.job.reduces=2", "mapred.reduce.tasks=3"), "mapreduce.job.reduces=3")
	wantValues(t, define(t, "mapred.reduce.tasks=3", "mapreduce.job.reduces=2"), "mapred.reduce.tasks=2")
}

func TestFinal(t *testing.T) {
	inDirWith(t, map[string]string{
		"site.xml": siteXML(
			`<property><name>mapred.reduce.tasks</name><value>2</value><final> TRUE </final></property>`,
			`<property name="t.same" value="v" final="true"/>`,
			`<property><name>mapreduce.job.maps</name><final>true</final></property>`,
			`<property><name>t.open</name><value>site</value><final>false</final></property>`),
		"job.xml": siteXML(`<property name="mapreduce.job.reduces" value="3" final="true"/>`),
	})
	s := load(t, Sources{Files: []string{"site.xml", "job.xml"}},
		"mapreduce.job.reduces=4", "mapreduce.job.reduces=5", "t.same=v", "mapred.map.tasks=9", "t.open=D")
	JobReduces.Set(s, "6", "-numReduceTasks")
	wantValues(t, s, "mapreduce.job.reduces=2", "mapreduce.job.maps=1", "t.open=D")
	want := []string{
		"mapreduce.job.reduces is final at site.xml:2, so the value from job.xml:2 is ignored",
		"mapreduce.job.reduces is final at site.xml:2, so the value from -D is ignored",
		"mapred.map.tasks is final at site.xml:4, so the value from -D is ignored",
		"mapreduce.job.reduces is final at site.xml:2, so the value from -numReduceTasks is ignored",
	}
	if diff := cmp.Diff(want, s.Warnings()); diff != "" {
		t.Error(diff)
	}
	JobMaps.Force(s, "7")
	wantValues(t, s, "mapreduce.job.maps=7")
}

// BenchmarkStartUp is all that a job asks of this package before its first task.
func BenchmarkStartUp(b *testing.B) {
	var cluster []string
	for i := range 100 {
		cluster = append(cluster, fmt.Sprintf("yarn.nodemanager.%s.setting=%d", strings.Repeat("x", i%20)+fmt.Sprint(i), i))
	}
	inDirWith(b, map[string]string{"cluster/yarn-site.xml": siteXML(cluster...)})
	for name, env := range map[string]string{"bare": "", "cluster": "HADOOP_CONF_DIR=cluster"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s := load(b, Sources{LookupEnv: environment(env)}, "mapred.reduce.tasks=4", "my.app.setting=1")
				if err := s.Validate(); err != nil {
					b.Fatal(err)
				}
				s.Warnings()
				s.Environment()
			}
		})
	}
}
