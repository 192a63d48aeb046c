package main

import (
	"cmp"
	"debug/buildinfo"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/howdah-mr/howdah/test/realhadoop"
)

const (
	howdahName  = "Howdah"
	gnuName     = "GNU"
	floorName   = "floor"
	duckdbName  = "DuckDB"
	hadoopName  = "Hadoop"
	libraryName = "library"
	sparkName   = "Spark"
)

// hadoopLink leads to Howdah, from the work directory.
const hadoopLink = "hadoop-link/hadoop"

// A contender is Howdah or a peer.
type contender struct {
	name    string
	version string
	missing error // why it cannot run here
	// command writes the workload's result to outputPath. It is nil for a workload the contender cannot express.
	command       func(workload) []string
	partitioned   bool // writes one part file per reducer
	ownPartitions bool // but shares out the keys in its own way
	unchecked     bool // measures a cost and does not give the right answer
}

func (s settings) howdahContender() contender {
	c := contender{name: howdahName, version: "unknown revision", partitioned: true}
	_, c.missing = exec.LookPath(s.howdah)
	if info, err := buildinfo.ReadFile(s.howdah); err == nil {
		c.version = info.Main.Version + ", " + info.GoVersion
	}
	c.command = func(w workload) []string {
		if w.script != "" {
			return []string{"bash", "-c", "exec >" + outputPath + "\n" + w.script, w.name, s.howdah, w.input.path}
		}
		if w.fs != nil {
			return append([]string{s.howdah, "fs"}, w.fs...)
		}
		if w.example != nil {
			return append([]string{s.howdah, "example"}, w.jobArgs()...)
		}
		if w.throughLink {
			return append([]string{hadoopLink, "jar", "hadoop-streaming.jar"}, w.jobArgs()...)
		}
		if w.onYARN {
			return s.withSite(append([]string{s.howdah, "streaming"}, w.jobArgs(yarnProperties...)...)...)
		}
		return append([]string{s.howdah, "streaming"}, w.jobArgs()...)
	}
	return c
}

// peers maps each name that -peers accepts to a function that finds or installs the peer.
var peers = map[string]func(settings) contender{
	"gnu": gnuPeer, "floor": floorPeer, "duckdb": duckdbPeer, "library": libraryPeer, "hadoop": hadoopPeer, "spark": sparkPeer,
	"mapreduce": mapReducePeer, "download": downloadPeer,
}

// suitePeers lists the peers that have a part in each suite.
var suitePeers = map[string][]string{
	"speed": {"gnu", "floor", "duckdb", "hadoop"}, "formats": {"library", "hadoop"}, "go": {"duckdb", "hadoop"}, "cluster": {"floor"},
	"surface": {"gnu", "floor", "duckdb", "spark"},
	"engines": {"mapreduce", "download"},
}

func gnuPeer(settings) contender {
	return pipelinePeer(gnuName, func(w workload) string { return w.gnu })
}

// floorPeer is the cost of starting one mapper per file. The mappers' lines interleave.
func floorPeer(settings) contender {
	c := pipelinePeer(floorName, func(w workload) string { return w.floor })
	c.unchecked = true
	return c
}

func pipelinePeer(name string, pipeline func(workload) string) contender {
	c := contender{name: name}
	c.version, c.missing = firstLineOf("sort", "--version")
	if c.missing == nil && !strings.Contains(c.version, "GNU") {
		c.missing = fmt.Errorf("the sort on PATH is not GNU's but %s", c.version)
	}
	c.command = func(w workload) []string {
		if pipeline(w) == "" {
			return nil
		}
		return shell(pipeline(w) + " >" + outputPath)
	}
	return c
}

func duckdbPeer(s settings) contender {
	c := contender{name: duckdbName}
	var program string
	if program, c.missing = installDuckDB(s.dir); c.missing == nil {
		c.version, c.missing = firstLineOf(program, "--version")
	}
	c.command = func(w workload) []string {
		if w.duckdb == "" {
			return nil
		}
		const plainText = `FORMAT csv, DELIMITER '\t', QUOTE '', ESCAPE '', HEADER false`
		return []string{program, "-c", fmt.Sprintf("COPY (%s) TO '%s' (%s)", w.duckdb, outputPath, plainText)}
	}
	return c
}

func hadoopPeer(s settings) contender {
	const maxHadoopMaps = 8 // Their sort buffers must fit the heap.
	c := contender{name: hadoopName, partitioned: true}
	var java, classPath string
	if java, c.missing = firstLineOf(realhadoop.Java(), "-version"); c.missing == nil {
		classPath, c.missing = realhadoop.Install(s.dir)
	}
	c.version = realhadoop.Version + " local runner, " + java
	launch := []string{realhadoop.Java(), "-Xmx6g", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", classPath}
	c.command = func(w workload) []string {
		if w.withoutHadoop {
			return nil
		}
		mainClass := "org.apache.hadoop.streaming.HadoopStreaming"
		if w.example != nil {
			mainClass = realhadoop.ExampleDriver
		}
		return slices.Concat(launch, []string{mainClass}, w.jobArgs(
			fmt.Sprint("mapreduce.local.map.tasks.maximum=", min(runtime.NumCPU(), maxHadoopMaps)),
			fmt.Sprint("mapreduce.local.reduce.tasks.maximum=", runtime.NumCPU()),
			fmt.Sprint("mapreduce.task.io.sort.mb=", w.sortBufferMB),
			fmt.Sprint("fs.local.block.size=", cmp.Or(w.blockBytes, 128<<20)),
			"mapreduce.client.progressmonitor.pollinterval=50",
			"mapreduce.client.completion.pollinterval=50",
			s.temporaryDirProperty(),
		))
	}
	return c
}
