// Sim runs the real tracker on simulated clusters, and prints its costs as Markdown.
//
// A broken promise fails the run. A missed target is only reported.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"time"

	"github.com/howdah-mr/howdah/internal/tracker/sim"
)

var (
	seed       = flag.Uint64("seed", 1, "seed of the workloads and of their failures")
	placements = flag.Int("placements", 500_000, "how many are timed on each cluster")
	replays    = flag.Int("replays", 3, "timed runs on each cluster, of which the median counts")
	only       = flag.String("only", "", "speed or memory (default both)")
	trackers   = flag.Int("trackers", 0, "time only a cluster of this size, and judge no target of speed")
	profile    = flag.String("cpuprofile", "", "`file` for a profile of the last timed run")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("sim: ")
	if flag.NArg() > 0 || *placements < 1 || *replays < 1 || *trackers < 0 || *only != "" && *only != "speed" && *only != "memory" {
		flag.Usage()
		os.Exit(2)
	}
	fmt.Printf("Simulated: the real tracker, with virtual time and workers. Seed %d.\n", *seed)
	var targets string
	for _, part := range []struct {
		name    string
		measure func() (string, error)
	}{{"speed", measureSpeed}, {"memory", measureMemory}} {
		if *only == "" || *only == part.name {
			rows, err := part.measure()
			if err != nil {
				log.Fatal(err)
			}
			targets += rows
		}
	}
	if targets != "" {
		fmt.Print("\n| Simulated | Target | Measured | Result |\n|---|---|--:|---|\n", targets)
	}
}

func judge(what, target, measured string, met bool) string {
	return fmt.Sprintf("| %s | %s | %s | %s |\n", what, target, measured, map[bool]string{true: "met", false: "**missed**"}[met])
}

func measureSpeed() (targets string, err error) {
	fmt.Print("\nTimes are the CPU time inside the tracker, on one core. They include all its other events.\n\n" +
		"| Simulated trackers | Running tasks | Jobs | Placements | µs a placement | Placements a second | Events audited | Jobs ended | Trackers lost | Preempted |\n" +
		"|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n")
	if *trackers > 0 {
		_, _, err := timePlacements(*trackers)
		return "", err
	}
	const smallest, largest = 100, 10_000
	var tally sim.Tally
	costs := map[int]float64{}
	for workers := smallest; workers <= largest; workers *= 10 {
		if tally, costs[workers], err = timePlacements(workers); err != nil {
			return "", err
		}
	}
	rate, growth, logarithm := 1/costs[largest], costs[largest]/costs[smallest], math.Log(largest)/math.Log(smallest)
	return judge("10,000 trackers", "100,000 running tasks and 1,000 jobs", fmt.Sprint(tally.Running, " and ", tally.Jobs), tally.Running >= 100_000 && tally.Jobs >= 1000) +
		judge("10,000 trackers", "100,000 placements a second", fmt.Sprintf("%.0f", rate), rate >= 100_000) +
		judge("A placement at 10,000 trackers and at 100", fmt.Sprintf("at most %.0fx, as the logarithm", logarithm), fmt.Sprintf("%.2fx", growth), growth <= logarithm), nil
}

// timePlacements prints a cluster's row, and returns the seconds that a placement takes there.
func timePlacements(workers int) (tally sim.Tally, cost float64, err error) {
	var r recording
	tally, err = sim.Scenario{Seed: *seed, Workers: workers, MeanLife: 5 * time.Hour, Placements: *placements, SweepEvery: 25 * workers, Observe: r.add}.Run()
	if err != nil {
		return tally, 0, fmt.Errorf("%d trackers: %w", workers, err)
	}
	times := make([]time.Duration, *replays)
	for i := range times {
		if times[i], err = r.replay(tally.Placements); err != nil {
			return tally, 0, err
		}
	}
	slices.Sort(times)
	cost = times[len(times)/2].Seconds() / float64(tally.Placements)
	fmt.Printf("| %d | %d | %d | %d | %.2f | %.0f | %d | %d | %d | %d |\n", workers, tally.Running, tally.Jobs, tally.Placements,
		1e6*cost, 1/cost, tally.Events, tally.JobsEnded, tally.WorkersLost, tally.Preempted)
	return tally, cost, nil
}

func measureMemory() (targets string, err error) {
	const workers, maps, reduces, limit = 10_000, 1_000_000, 10_000, 1e9
	var r recording
	// Every worker has some of its output, so with a death every two seconds there would never be a moment when all of it exists.
	const meanLife = 30 * 24 * time.Hour
	tally, err := sim.Scenario{
		Seed: *seed, Workers: workers, MeanLife: meanLife, Maps: maps, Reduces: reduces, SweepEvery: 100 * workers, Observe: r.add,
	}.Run()
	if err == nil && tally.JobsFailed > 0 {
		err = errors.New("it failed")
	}
	if err != nil {
		return "", fmt.Errorf("the large job: %w", err)
	}
	peak := float64(r.peakHeap())
	return judge("1,000,000 maps and 10,000 reduces on 10,000 trackers", "the tracker's live heap under 1000 MB", fmt.Sprintf("%.0f MB", peak/1e6), peak < limit), nil
}
