package main

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
)

// A workload is one job, spelled for each contender that can run it.
type workload struct {
	name     string
	input    input
	second   *input // may be nil
	reducers int
	order    lineOrder
	// reference is an untimed shell command that prints the right lines in any order.
	// Without one, they are the input's.
	reference string
	// repeat multiplies the rounds of a job too short to time well.
	repeat int
	// maxRounds, if set, cuts the rounds of a job in a long suite.
	maxRounds int
	// printOutput is a shell command that prints the lines of an output that is not plain part files.
	printOutput string

	properties    []string // NAME=value, for Howdah and Hadoop
	options       []string // of Hadoop Streaming
	sortBufferMB  int      // Hadoop's
	blockBytes    int      // Hadoop's, if not 128 MiB
	warmUp        bool     // with a round that is not counted
	hadoopOnce    bool
	withoutHadoop bool
	throughLink   bool  // as hadoop jar
	standing      bool  // needs a cluster
	full          bool  // another job holds all the slots of that cluster
	store         store // holds the input, if the disk does not
	onYARN        bool
	download      []string // the action and URI of the download peer
	fs            []string // the arguments of howdah fs, in place of a job
	example       []string // the name and inputs of an example, in place of a streaming job
	script        string   // for bash, given the binary and the input, in place of a job
	library       []string // the action and codec of the library peer
	gnu, floor    string   // shell pipelines
	duckdb        string   // a query
	spark         []string // the input, mapper and reducer

	targets []target
}

const (
	megabyte = 1_000_000
	gigabyte = 1000 * megabyte

	hadoopLibrary = "org.apache.hadoop.mapred.lib."
	// Hadoop clears its sort buffer for every map, so a large one would slow it on small files.
	largeSortBufferMB, smallSortBufferMB = 512, 1
)

var catAndCat = []string{"-mapper", "cat", "-reducer", "cat"}

// jobArgs follow the streaming jar, or the examples' if the workload is one.
func (w workload) jobArgs(tuning ...string) []string {
	args := defines(slices.Concat([]string{"mapreduce.job.reduces=" + strconv.Itoa(w.reducers)}, w.properties, tuning))
	if w.example != nil {
		return slices.Concat(w.example[:1], args, w.example[1:], []string{outputPath})
	}
	return slices.Concat(args, []string{"-input", w.input.path, "-output", outputPath}, w.options)
}

func defines(properties []string) (args []string) {
	for _, property := range properties {
		args = append(args, "-D", property)
	}
	return args
}

func (w workload) ensureInputs() error {
	if w.second != nil {
		return errors.Join(w.input.ensure(), w.second.ensure())
	}
	return w.input.ensure()
}

// warmInputs reads what a contender will, since the kernel may have dropped it from its cache.
func (w workload) warmInputs(contender string) error {
	switch {
	case w.store != "":
		return nil
	case w.second != nil && contender == floorName:
		return errors.Join(w.second.warm(), w.input.warm())
	}
	return w.input.warm()
}

func (s settings) input(name string, generate generator, size int64) input {
	return input{
		path:     filepath.Join("inputs", fmt.Sprintf("seed%d-scale%g", s.seed, s.scale), name),
		generate: generate,
		seed:     s.seed,
		size:     s.scaled(size),
	}
}

func (s settings) scaled(n int64) int64 { return max(1, int64(float64(n)*s.scale)) }

// gnuSort needs no key option to order by the first field: a tab sorts before
// every byte of a key, and comparing whole lines is its fastest way.
var gnuSort = fmt.Sprintf("LC_ALL=C sort --parallel=%d -S 8G", runtime.NumCPU())

func duckdbSort(in input, columns, order string) string {
	return fmt.Sprintf(`FROM read_csv('%s', columns={%s}, delim='\t', quote='', escape='', header=false, auto_detect=false) ORDER BY %s`,
		in.path, columns, order)
}

func sortWorkload(name string, in input, targets ...target) workload {
	return workload{
		name: name, input: in, reducers: 2, order: byKey, targets: targets,
		options:      catAndCat,
		sortBufferMB: largeSortBufferMB,
		gnu:          fmt.Sprintf("cat %s | %s | cat", in.path, gnuSort),
		duckdb:       duckdbSort(in, "k: 'VARCHAR', v: 'VARCHAR'", "k"),
	}
}

func identitySort(in input) workload {
	w := sortWorkload("identity-sort", in, fasterThan(duckdbName, 3))
	w.properties = []string{"mapreduce.map.output.key.class=org.apache.hadoop.io.Text"}
	w.options = []string{
		"-inputformat", "org.apache.hadoop.mapred.KeyValueTextInputFormat",
		"-mapper", hadoopLibrary + "IdentityMapper", "-reducer", hadoopLibrary + "IdentityReducer",
	}
	w.gnu = gnuSort + " " + in.path
	return w
}

func secondarySort(in input) workload {
	return workload{
		name: "secondary-sort", input: in, reducers: 2, order: byUserThenNumberDescending,
		properties: []string{
			"stream.num.map.output.key.fields=2",
			"mapreduce.partition.keypartitioner.options=-k1,1",
			"mapreduce.job.output.key.comparator.class=" + hadoopLibrary + "KeyFieldBasedComparator",
			"mapreduce.partition.keycomparator.options=-k1,1 -k2,2nr",
		},
		options:      append([]string{"-partitioner", hadoopLibrary + "KeyFieldBasedPartitioner"}, catAndCat...),
		sortBufferMB: largeSortBufferMB,
		gnu:          fmt.Sprintf(`cat %s | %s -s -t $'\t' -k1,1 -k2,2nr | cat`, in.path, gnuSort),
		duckdb:       duckdbSort(in, "u: 'VARCHAR', n: 'INTEGER', v: 'VARCHAR'", "u, n DESC"),
		targets:      []target{fasterThan(gnuName, 5), fasterThan(duckdbName, 2)},
	}
}

//go:embed *.awk *.py *.pl hang.sh
var scripts embed.FS

func writeScripts() error {
	entries, err := scripts.ReadDir(".")
	for _, entry := range entries {
		script, readErr := scripts.ReadFile(entry.Name())
		err = errors.Join(err, readErr, os.WriteFile(entry.Name(), script, 0o644))
	}
	return err
}

// scriptPath is absolute, because a task runs in a directory of its own.
func (s settings) scriptPath(script string) string { return shellQuote(filepath.Join(s.dir, script)) }

func (s settings) mawk(script string) string { return "mawk -f " + s.scriptPath(script) }

func (s settings) wordCount(name string, in input, targets ...target) workload {
	mapper, reducer := s.mawk("mapper.awk"), s.mawk("reducer.awk")
	pipeline := fmt.Sprintf("%s %s | %s | %s", mapper, in.glob(), gnuSort, reducer)
	return workload{
		name: name, input: in, reducers: 2, order: byKey, reference: pipeline, targets: targets,
		options:      []string{"-mapper", mapper, "-reducer", reducer},
		sortBufferMB: largeSortBufferMB,
		gnu:          pipeline,
	}
}

func (s settings) manyFiles() workload {
	in := s.input("many-files", prose, 0)
	in.size, in.files = 4096, int(s.scaled(2000))
	w := s.wordCount("many-files", in, withinFactorOf(floorName, 1.3))
	w.sortBufferMB = smallSortBufferMB
	w.gnu = "" // One mapper for all the files is a different job.
	w.floor = fmt.Sprintf("echo %s | xargs -P%d -n1 %s | %s | %s",
		in.glob(), runtime.NumCPU(), s.mawk("mapper.awk"), gnuSort, s.mawk("reducer.awk"))
	return w
}

func (s settings) tiny() workload {
	const appendTab = `awk '{ print $0 "\t" }'` // as Streaming does to a line that has none
	in := s.input("tiny.txt", fourLines, 0)
	return workload{
		name: "tiny", input: in, reducers: 1, order: byKey, repeat: 6,
		reference:    fmt.Sprintf("%s %s | wc | %[1]s", appendTab, in.path),
		options:      []string{"-mapper", "cat", "-reducer", "wc"},
		sortBufferMB: smallSortBufferMB,
		targets:      []target{fasterThan(hadoopName, 75), takesAtMostMilliseconds(20)},
	}
}

func (s settings) randomRecords() input {
	return s.input("records.txt", records(randomKeys), gigabyte)
}

func (s settings) speedSuite() []workload {
	oneReducer := sortWorkload("sort-one-reducer", s.randomRecords())
	oneReducer.reducers = 1
	return []workload{
		sortWorkload("sort", s.randomRecords(), fasterThan(gnuName, 4), fasterThan(hadoopName, 15)),
		oneReducer,
		identitySort(s.randomRecords()),
		secondarySort(s.input("events.txt", events, 500*megabyte)),
		sortWorkload("long-keys", s.input("urls.txt", urls, 500*megabyte), fasterThan(gnuName, 3)),
		s.wordCount("word-count", s.input("prose.txt", prose, 300*megabyte), fasterThan(gnuName, 3), fasterThan(hadoopName, 10)),
		s.manyFiles(),
		s.tiny(),
	}
}

func (s settings) memorySuite() []workload {
	// These inputs live in the scratch directory, so only one is on disk at a time.
	budgeted := func(name string, generate generator, size int64, targets ...target) workload {
		in := s.input(name+".txt", generate, size)
		in.path = filepath.Join(scratchDir, name+".txt")
		w := sortWorkload(name, in, append(targets, peaksUnderMegabytes(700))...)
		w.properties = []string{"howdah.memory.mb=512", s.temporaryDirProperty()}
		return w
	}
	const longSize, shortSize = 10 * gigabyte, 100_000_000 * shortRecordBytes
	return []workload{
		sortWorkload("in-memory", s.randomRecords()),
		budgeted("random", records(randomKeys), longSize, timePerByteWithin("in-memory", 2.5)),
		budgeted("sorted", records(sortedKeys), longSize, timePerByteWithin("random", 2)),
		budgeted("reversed", records(reversedKeys), longSize, timePerByteWithin("random", 2)),
		budgeted("all-equal", records(equalKeys), longSize, timePerByteWithin("random", 2)),
		budgeted("short-random", shortRecords(randomKeys), shortSize),
		budgeted("one-key", shortRecords(equalKeys), shortSize, timePerByteWithin("short-random", 2)),
		s.distinctFold(),
	}
}

// temporaryDirProperty keeps spills on the disk of the inputs and outputs: /tmp may be memory.
func (s settings) temporaryDirProperty() string {
	return "hadoop.tmp.dir=" + filepath.Join(s.dir, temporaryDir)
}
