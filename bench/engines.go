package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/howdah-mr/howdah/test/realhadoop"
	"github.com/howdah-mr/howdah/test/servers"
)

const (
	mapReduceName, downloadName = "MapReduce", "download"

	// Each node has room for a task on each of its cores, and for an ApplicationMaster.
	yarnNodes, taskMB, masterMB = 2, 2048, 1024
)

var nodeCores = max(1, runtime.NumCPU()/yarnNodes)

// A store is where the servers keep a workload's input.
type store string

const onHDFS, onS3 store = "hdfs://" + servers.ActiveNameNode + "/user/bench/", "s3a://" + servers.Bucket + "/"

// enginesSuite has jobs on YARN and HDFS, and reads from HDFS and S3.
func (s settings) enginesSuite() []workload {
	onYARN := func(name string, w workload, factor float64) workload {
		w.name, w.store, w.onYARN, w.targets = name, onHDFS, true, []target{fasterThan(mapReduceName, factor)}
		w.gnu, w.duckdb, w.withoutHadoop, w.repeat, w.maxRounds = "", "", true, 0, 3
		w.reducers = min(w.reducers, yarnNodes*nodeCores)
		return w
	}
	suite := []workload{
		onYARN("yarn-tiny", s.tiny(), 3),
		onYARN("yarn-word-count", s.wordCount("", s.input("prose.txt", prose, 300*megabyte)), 5),
		onYARN("yarn-sort", sortWorkload("", s.randomRecords()), 5),
	}
	suite[0].warmUp = true // a daemon is slow until Java has compiled it
	for _, name := range []string{"hdfs", "s3"} {
		cat := workload{
			name: name + "-cat", input: s.randomRecords(), store: map[string]store{"hdfs": onHDFS, "s3": onS3}[name],
			order: anyOrder, printOutput: "cat " + outputPath, withoutHadoop: true, warmUp: true, maxRounds: 5,
			targets: []target{fasterThan(downloadName, 0.8)},
		}
		job, uri := cat, string(cat.store)+cat.input.path
		cat.script, cat.download = `"$1" fs `+commandLine(defines(s3Properties))+" -cat "+uri, []string{"copy", uri}
		job.name, job.reference, job.download = name+"-job", "wc -l <"+job.input.path, []string{"count", uri}
		job.printOutput = "awk '{ n += $1 } END { print n }' " + outputPath
		job.script = fmt.Sprintf(`"$1" streaming %s -input %s -output %s -r 0 -mapper 'wc -l' && cat %[3]s/part-*`,
			commandLine(defines(s3Properties)), uri, temporaryDir)
		suite = append(suite, cat, job)
	}
	return suite
}

var s3Properties = append([]string{"fs.s3a.access.key=" + servers.AccessKey, "fs.s3a.secret.key=" + servers.SecretKey}, servers.S3Settings...)

// yarnProperties give Howdah a container on each node, as large as that node's share of MapReduce's.
var yarnProperties = []string{
	"mapreduce.framework.name=yarn",
	fmt.Sprint("howdah.yarn.containers=", yarnNodes),
	fmt.Sprint("howdah.yarn.container.vcores=", nodeCores),
	fmt.Sprint("howdah.yarn.container.mb=", nodeCores*taskMB),
	fmt.Sprint("yarn.app.mapreduce.am.resource.mb=", masterMB),
}

func (s settings) servers() *servers.Group {
	return &servers.Group{Dir: filepath.Join(s.dir, "servers")}
}

// withSite runs a command as a user of the servers.
func (s settings) withSite(argv ...string) []string {
	return append([]string{"env", "HADOOP_CONF_DIR=" + s.servers().SiteDir(), "HADOOP_USER_NAME=bench"}, argv...)
}

func mapReducePeer(s settings) contender {
	c := contender{name: mapReduceName, partitioned: true}
	java, err := firstLineOf(realhadoop.Java(), "-version")
	c.version, c.missing = "Hadoop "+realhadoop.Version+" on YARN, "+java, err
	c.command = func(w workload) []string {
		if !w.onYARN {
			return nil
		}
		tuning := []string{
			"mapreduce.framework.name=yarn",
			"yarn.app.mapreduce.am.staging-dir=/user",
			"mapreduce.application.classpath=" + s.servers().ClassPath(),
			"mapreduce.client.submit.file.replication=1",
			fmt.Sprint("mapreduce.task.io.sort.mb=", w.sortBufferMB),
			fmt.Sprint("yarn.app.mapreduce.am.resource.mb=", masterMB),
			"yarn.app.mapreduce.am.command-opts=-Xmx768m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 --add-opens=java.base/java.lang=ALL-UNNAMED",
			"yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms=100",
			"mapreduce.client.progressmonitor.pollinterval=50",
			"mapreduce.client.completion.pollinterval=50",
			"mapreduce.job.reduce.slowstart.completedmaps=1",                                          // a reduce that waits would take a map's core
			"mapreduce.reduce.shuffle.merge.percent=0.9", "mapreduce.reduce.input.buffer.percent=0.9", // it merges in memory
			// Large splits start fewer JVMs, and one of two blocks still fits the sort buffer of a sort.
			fmt.Sprint("mapreduce.input.fileinputformat.split.minsize=", min(w.input.size/int64(yarnNodes*nodeCores), 256<<20)),
		}
		mb := taskMB
		if w.sortBufferMB == smallSortBufferMB { // so small that it runs inside the ApplicationMaster
			mb, tuning = masterMB, append(tuning, "mapreduce.job.ubertask.enable=true", "mapreduce.input.fileinputformat.split.minsize=1024")
		}
		for _, phase := range []string{"map", "reduce"} {
			tuning = append(tuning, fmt.Sprintf("mapreduce.%s.memory.mb=%d", phase, mb), "mapreduce."+phase+".speculative=false",
				fmt.Sprintf("mapreduce.%s.java.opts=-Xms%dm -Xmx%[2]dm -XX:+UseSerialGC", phase, mb*4/5))
		}
		client := s.servers().Java("-XX:TieredStopAtLevel=1", "org.apache.hadoop.streaming.HadoopStreaming")
		return s.withSite(slices.Concat(client.Args, w.jobArgs(tuning...))...)
	}
	return c
}

// engines are the servers, each started when a workload first needs it.
type engines struct {
	*servers.Group
	started map[store]bool
}

// openEngines returns only in a copy of this program that has a network of its own.
func (s settings) openEngines(workloads []workload) (e engines, err error) {
	if slices.ContainsFunc(workloads, func(w workload) bool { return w.store == onS3 }) {
		if _, err := exec.LookPath("weed"); err != nil {
			return e, fmt.Errorf("%w; install SeaweedFS, as .ci/run does", err)
		}
	}
	if err := errors.Join(servers.InstallHadoop(), os.Setenv("AWS_EC2_METADATA_DISABLED", "true")); err != nil {
		return e, err
	}
	if err := os.Chdir(s.startDir); err != nil { // where the copy's arguments have their meaning
		return e, err
	}
	servers.EnterNetwork()
	e = engines{s.servers(), map[store]bool{}}
	return e, errors.Join(os.Chdir(s.dir), os.RemoveAll(e.Dir), os.Mkdir(e.Dir, 0o755))
}

func (e engines) start(where store) error {
	if e.started[where] {
		return nil
	}
	if e.started[where] = true; where == onS3 {
		return e.StartS3()
	}
	return e.StartHadoop(yarnNodes,
		"dfs.replication=1", "dfs.permissions.enabled=false",
		fmt.Sprint("yarn.nodemanager.resource.memory-mb=", nodeCores*taskMB+masterMB),
		fmt.Sprint("yarn.nodemanager.resource.cpu-vcores=", nodeCores+1),
		fmt.Sprint("yarn.scheduler.maximum-allocation-mb=", nodeCores*taskMB),
		fmt.Sprint("yarn.scheduler.maximum-allocation-vcores=", nodeCores),
		"yarn.scheduler.capacity.node-locality-delay=0",
		"yarn.nodemanager.vmem-check-enabled=false",
		"yarn.nodemanager.aux-services=mapreduce_shuffle", "mapreduce.shuffle.port=0",
		"yarn.nodemanager.admin-env=JAVA_HOME="+javaHome())
}

func javaHome() string {
	java, _ := exec.LookPath(realhadoop.Java()) // or else the daemons do not start
	java, _ = filepath.EvalSymlinks(java)
	return filepath.Dir(filepath.Dir(java))
}

// load puts a workload's input in its store, without Howdah's code.
func (e engines) load(w workload) error {
	if err := e.start(w.store); err != nil {
		return err
	}
	if w.store == onHDFS {
		target := string(onHDFS) + w.input.path
		if hadoopFS("-test", "-e", target) == nil {
			return nil
		}
		return errors.Join(hadoopFS("-mkdir", "-p", string(onHDFS)+path.Dir(w.input.path)), hadoopFS("-put", e.local(w.input.path), target))
	}
	if _, err := servers.S3.HeadObject(context.Background(), &s3.HeadObjectInput{Bucket: new(servers.Bucket), Key: &w.input.path}); err == nil {
		return nil
	}
	file, err := os.Open(w.input.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	// SeaweedFS would compress text, and then spend every read's time inflating it.
	_, err = servers.S3.PutObject(context.Background(),
		&s3.PutObjectInput{Bucket: new(servers.Bucket), Key: &w.input.path, Body: file, ContentType: new("application/x-records")},
		func(o *s3.Options) { o.RetryMaxAttempts = 5 }) // it can drop an upload just after it has started
	return err
}

// collect removes a job's output from HDFS. Hadoop's client first fetches one that is to be checked.
func (e engines) collect(fetch bool) error {
	if fetch {
		if err := hadoopFS("-get", string(onHDFS)+outputPath, e.local(outputPath)); err != nil {
			return err
		}
	}
	return hadoopFS("-rm", "-r", string(onHDFS)+outputPath)
}

// local returns a path of the work directory as the servers must spell it.
func (e engines) local(name string) string { return filepath.Join(filepath.Dir(e.Dir), name) }

func hadoopFS(args ...string) error {
	_, err := servers.AskHDFS(append([]string{"fs"}, args...)...)
	return err
}
