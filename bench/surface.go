package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

// surfaceSuite times ordinary jobs on the kinds of data that people have.
func (s settings) surfaceSuite() []workload {
	perl, python := "perl "+s.scriptPath("words.pl"), "python3 "+s.scriptPath("fields.py")
	sum, bytesByClient := s.mawk("reducer.awk"), s.mawk("clients.awk")
	english, logs := s.excerpts("english.txt", englishText), s.input("access.log", webLogs, gigabyte)
	files := s.input("log-files", webLogs, 0)
	files.files = int(min(100_000, s.scaled(100_000)))
	files.size = s.scaled(gigabyte) / int64(files.files)

	inGo := s.wordCountOf("english-go", english)
	inGo.duckdb = "FROM (" + inGo.duckdb + ") WHERE word != ''" // for runs of spaces
	wide := s.scripted("1000-reducers", s.randomRecords(), "cat", "cat")
	wide.reducers = 1000
	standing := s.scripted("web-logs-on-a-cluster", logs, bytesByClient, sum)
	standing.properties, standing.standing = []string{standingProperty}, true
	linked := s.scripted("web-logs-as-hadoop", logs, bytesByClient, sum)
	linked.throughLink = true
	// One mapper for many files is what the GNU pipeline runs.
	packed := s.scripted("many-logs-packed", files, bytesByClient, sum)
	packed.options, packed.floor = append(packed.options, "-packInputs"), ""
	return []workload{
		s.scripted("english-perl", english, perl, sum),
		inGo,
		s.scripted("chinese-python", s.excerpts("chinese.txt", chineseText), python+" characters", sum),
		s.scripted("json-python", s.input("orders.json", jsonLines, gigabyte), python+" orders", sum),
		s.scripted("web-logs", logs, bytesByClient, sum),
		s.gzipped(s.scripted("web-logs-gzip", logs, bytesByClient, sum)),
		linked,
		standing,
		s.scripted("many-logs", files, bytesByClient, sum),
		packed,
		s.scripted("wide-csv", s.input("wide.csv", wideRows, gigabyte), s.mawk("column.awk"), "cat"),
		s.scripted("skewed-keys", s.input("skewed.txt", skewedRecords, gigabyte), "cat", "cat"),
		s.scripted("large-values", s.input("large-values.txt", largeValues, gigabyte), "cat", "cat"),
		wide,
	}
}

var surfaceTarget = eitherOf(fasterThanAll(2), nearFloor(1.3))

// scripted is a job of two commands. Its floor runs them on every core, and copies their input once through a pipe:
// the mapper's from the job's input, and the reducer's from a file that is already sorted.
func (s settings) scripted(name string, in input, mapper, reducer string) workload {
	read, feed := "cat "+in.path, inPieces(in.path, mapper)
	if in.files > 0 {
		list := "find " + in.path + " -type f | xargs "
		read, feed = list+"cat", fmt.Sprintf("%s-P%d -n1 %s", list, runtime.NumCPU(), mapper)
	}
	mapAndSort := fmt.Sprintf("%s | %s | %s", read, mapper, gnuSort)
	sorted := in.derived(".sorted", func(to string) error {
		_, err := outputOf(shell(mapAndSort + " >" + to)...)
		return err
	})
	return workload{
		name: name, input: in, second: &sorted, reducers: 2, order: byKey, withoutHadoop: true, maxRounds: 3,
		options: []string{"-mapper", mapper, "-reducer", reducer}, spark: []string{in.path, mapper, reducer},
		reference: reducer + " <" + sorted.path, gnu: mapAndSort + " | " + reducer,
		floor:   feed + " >/dev/null; " + inPieces(sorted.path, reducer),
		targets: []target{surfaceTarget},
	}
}

// inPieces runs a command on each core's share of a file's lines.
func inPieces(path, command string) string {
	return fmt.Sprintf("seq %d | xargs -P%[1]d -I@ sh -c %s", runtime.NumCPU(),
		shellQuote(fmt.Sprintf("split -n l/@/%d %s | %s", runtime.NumCPU(), path, command)))
}

// gzipped gives a scripted job its input as eight gzip files.
func (s settings) gzipped(w workload) workload {
	plain := w.input.path
	w.input = w.input.derived("-gzip", func(to string) error {
		_, err := outputOf(shell(fmt.Sprintf(`mkdir -p %s; split -n l/8 --filter 'gzip >$FILE.gz' %s %[1]s/`, to, plain))...)
		return err
	})
	w.gnu = strings.Replace(w.gnu, "cat "+plain, "gzip -dc "+w.input.path+"/*", 1)
	w.spark = slices.Concat([]string{w.input.path}, w.spark[1:])
	return w
}
