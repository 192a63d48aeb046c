// Bench times Howdah against GNU sort, DuckDB, Hadoop and the codec libraries
// on generated inputs, checks that their outputs agree, and prints the results as Markdown.
//
//	go run ./bench                              the speed, go, formats and cluster suites, with every peer
//	go run ./bench -only sort,tiny -peers gnu   some of them
//	go run ./bench -suite memory                Howdah alone, under a memory budget
//	go run ./bench -suite go                    the examples, which use the Go API
//	go run ./bench -suite formats               each format and codec, and fs calls
//	go run ./bench -suite resilience            Howdah alone, with bad records and a hung attempt
//	go run ./bench -suite cluster               three TaskTrackers on this machine
//	go run ./bench -suite surface               scripts on many kinds of data
//	go run ./bench -suite engines               jobs on YARN and HDFS, and reads from HDFS and S3; needs root
//	go run ./bench -suite jobtracker            one JobTracker under 2,000 stub TaskTrackers
//
// A failed job or a wrong output fails the run. A missed target or a missing peer is only reported.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type settings struct {
	dir, howdah                 string
	suite, only, peers          string
	seed                        uint64
	scale                       float64
	runs                        int
	allowance                   time.Duration
	pause                       time.Duration
	install, generate, commands bool

	startDir string
	engines  engines
}

func main() {
	var s settings
	flag.StringVar(&s.dir, "dir", ".cache/bench", "work `directory` for inputs, outputs and installed peers")
	flag.StringVar(&s.howdah, "howdah", "bin/howdah", "`path` of the binary to measure")
	flag.StringVar(&s.suite, "suite", "speed,go,formats,cluster", "comma-separated `suites`: speed, go, formats, cluster, surface, engines, memory or resilience; or jobtracker alone")
	flag.StringVar(&s.only, "only", "", "comma-separated `workloads` (default all)")
	flag.StringVar(&s.peers, "peers", "gnu,floor,duckdb,library,hadoop,spark,mapreduce,download", "comma-separated `peers`, or none")
	flag.Uint64Var(&s.seed, "seed", 1, "seed of the inputs")
	flag.Float64Var(&s.scale, "scale", 1, "`factor` on the size of the inputs")
	flag.IntVar(&s.runs, "runs", 9, "timed runs of each contender")
	flag.DurationVar(&s.allowance, "allowance", 20*time.Second, "time after which a contender sits out a workload's remaining rounds")
	flag.DurationVar(&s.pause, "pause", 0, "idle time before each run, to start every contender on cold memory")
	flag.BoolVar(&s.install, "install", false, "only install the missing peers")
	flag.BoolVar(&s.generate, "generate", false, "only generate the inputs")
	flag.BoolVar(&s.commands, "commands", false, "only print the commands, which run in the work directory")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	if err := s.run(); err != nil {
		log.Fatal(err)
	}
}

func (s settings) run() error {
	if flag.Arg(0) == libraryCommand {
		return runLibrary(flag.Args()[1:])
	}
	if flag.Arg(0) == downloadCommand {
		return runDownload(flag.Args()[1:])
	}
	if flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q: select workloads with -only", flag.Arg(0))
	}
	if s.runs < 1 || s.scale <= 0 {
		return errors.New("-runs and -scale must be positive")
	}
	if err := s.enterWorkDirectory(); err != nil {
		return err
	}
	if s.suite == jobTrackerSuite {
		return s.loadJobTracker()
	}
	workloads, err := s.selectWorkloads()
	if err != nil {
		return err
	}
	if s.generate {
		return generateInputs(workloads)
	}
	contenders, err := s.selectContenders()
	switch {
	case err != nil:
		return err
	case s.install:
		return missingPeers(contenders[1:])
	case s.commands:
		printCommands(workloads, contenders)
		return nil
	case contenders[0].missing != nil:
		return fmt.Errorf("%w; run: go build -o bin/howdah ./cmd/howdah", contenders[0].missing)
	}
	if err := missingPeers(contenders[1:]); err != nil {
		log.Print(err)
	}
	if slices.ContainsFunc(workloads, func(w workload) bool { return w.store != "" }) {
		if s.engines, err = s.openEngines(workloads); err != nil {
			return err
		}
		defer s.engines.Stop()
	}
	var results []result
	for _, w := range workloads {
		r, raceErr := s.race(w, contenders)
		if raceErr != nil {
			err = fmt.Errorf("%s: %w", w.name, raceErr)
			break
		}
		results = append(results, r)
	}
	if len(results) > 0 {
		fmt.Print(s.report(contenders, results))
	}
	return err
}

func (s *settings) enterWorkDirectory() (err error) {
	if s.startDir, err = os.Getwd(); err != nil {
		return err
	}
	if s.howdah, err = filepath.Abs(s.howdah); err != nil {
		return err
	}
	if s.dir, err = filepath.Abs(s.dir); err != nil {
		return err
	}
	if err := os.MkdirAll(s.dir, 0o755); err != nil {
		return err
	}
	if err := os.Chdir(s.dir); err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(hadoopLink), os.MkdirAll(filepath.Dir(hadoopLink), 0o755), os.Symlink(s.howdah, hadoopLink)); err != nil {
		return err
	}
	// The jobs' history and logs must not join the user's own.
	return errors.Join(os.Setenv("XDG_STATE_HOME", filepath.Join(s.dir, stateDir)), os.Unsetenv("HADOOP_LOG_DIR"),
		os.Unsetenv("PYTHONUNBUFFERED"), writeScripts())
}

func (s settings) selectWorkloads() ([]workload, error) {
	suites := map[string][]workload{
		"speed": s.speedSuite(), "memory": s.memorySuite(), "formats": s.formatsSuite(), "go": s.goSuite(), "resilience": s.resilienceSuite(),
		"cluster": s.clusterSuite(), "surface": s.surfaceSuite(), "engines": s.enginesSuite(),
	}
	var suite []workload
	for name := range strings.SplitSeq(s.suite, ",") {
		if suites[name] == nil {
			return nil, fmt.Errorf("no suite %q: choose speed, go, formats, cluster, surface, engines, memory or resilience, or jobtracker alone", name)
		}
		suite = append(suite, suites[name]...)
	}
	if s.only == "" {
		return suite, nil
	}
	var names []string
	for _, w := range suite {
		names = append(names, w.name)
	}
	var selected []workload
	for name := range strings.SplitSeq(s.only, ",") {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("no workload %q in %s: choose from %s", name, s.suite, strings.Join(names, ", "))
		}
		selected = append(selected, suite[i])
	}
	return selected, nil
}

// selectContenders returns Howdah and then the peers, installing those it can.
func (s settings) selectContenders() ([]contender, error) {
	contenders := []contender{s.howdahContender()}
	if s.peers == "none" {
		return contenders, nil
	}
	for name := range strings.SplitSeq(s.peers, ",") {
		find, ok := peers[strings.ToLower(name)]
		if !ok {
			return nil, fmt.Errorf("no peer %q: choose from %s, or none", name, flag.Lookup("peers").DefValue)
		}
		takesPart := func(suite string) bool { return slices.Contains(suitePeers[suite], strings.ToLower(name)) }
		if slices.ContainsFunc(strings.Split(s.suite, ","), takesPart) {
			contenders = append(contenders, find(s))
		}
	}
	return contenders, nil
}

func missingPeers(contenders []contender) (err error) {
	for _, c := range contenders {
		if c.missing != nil {
			err = errors.Join(err, fmt.Errorf("%s is missing: %w", c.name, c.missing))
		}
	}
	return err
}

func generateInputs(workloads []workload) error {
	if err := os.RemoveAll(scratchDir); err != nil { // some inputs are made by jobs
		return err
	}
	for _, w := range workloads {
		if err := w.ensureInputs(); err != nil {
			return err
		}
	}
	return nil
}

func printCommands(workloads []workload, contenders []contender) {
	for _, w := range workloads {
		for _, c := range contenders {
			if argv := c.command(w); argv != nil {
				fmt.Printf("# %s: %s\n%s\n", w.name, c.name, commandLine(argv))
			}
		}
	}
}
