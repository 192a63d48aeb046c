package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"syscall"
	"time"
)

// Paths are relative to the work directory.
const (
	scratchDir   = "scratch"
	outputPath   = scratchDir + "/output"
	temporaryDir = scratchDir + "/tmp"
	stateDir     = scratchDir + "/state"
	messagesPath = scratchDir + "/messages"
)

// An entry is one contender's runs of one workload. A missing peer has none.
type entry struct {
	contender
	samples []sample
	spent   time.Duration
}

// A result holds a workload's entries, Howdah's first.
type result struct {
	workload
	entries []*entry
}

// race runs the contenders in turn, round after round, and checks the first round's outputs.
// After a failure the scratch directory is left for inspection.
func (s settings) race(w workload, contenders []contender) (result, error) {
	r := result{workload: w}
	var runners []*entry
	for _, c := range contenders {
		if c.command(w) == nil {
			continue
		}
		e := &entry{contender: c}
		r.entries = append(r.entries, e)
		if c.missing == nil {
			runners = append(runners, e)
		}
	}
	if err := errors.Join(os.RemoveAll(scratchDir), os.Mkdir(scratchDir, 0o755), w.ensureInputs()); err != nil {
		return r, err
	}
	if w.store != "" {
		if err := s.engines.load(w); err != nil {
			return r, err
		}
	}
	checker, err := newChecker(w)
	if err != nil {
		return r, err
	}
	stopCluster := func() {}
	if w.standing {
		stopCluster, err = s.startCluster(w.full)
	}
	defer stopCluster()
	if err != nil {
		return r, err
	}
	rounds := min(s.runs, cmp.Or(w.maxRounds, s.runs)) * cmp.Or(w.repeat, 1)
	if w.warmUp {
		rounds++
	}
	for round := range rounds {
		for _, e := range turnOrder(runners, round) {
			if e.spent > s.allowance || round > 0 && w.hadoopOnce && e.name == hadoopName {
				continue
			}
			if err := s.runOnce(w, e); err != nil {
				return r, fmt.Errorf("%s failed: %w", e.name, err)
			}
			if w.warmUp && round == 0 {
				e.samples, e.spent = nil, 0
			}
			if w.onYARN {
				if err := s.engines.collect(round == 0); err != nil {
					return r, err
				}
			}
			if round > 0 || e.unchecked {
				continue
			}
			if err := checker.check(e.contender, outputPath); err != nil {
				return r, fmt.Errorf("wrong output from %s, kept in %s/%s: %w", e.name, s.dir, outputPath, err)
			}
		}
	}
	stopCluster()
	return r, os.RemoveAll(scratchDir)
}

func (s settings) runOnce(w workload, e *entry) error {
	if err := errors.Join(os.RemoveAll(outputPath), os.RemoveAll(temporaryDir)); err != nil {
		return err
	}
	if err := w.warmInputs(e.name); err != nil {
		return err
	}
	// No contender pays for writing back another's files.
	syscall.Sync() //nolint:errcheck // It returns nothing on Linux.
	time.Sleep(s.pause)
	cost, err := measure(e.command(w))
	if err != nil {
		return err
	}
	e.samples, e.spent = append(e.samples, cost), e.spent+cost.wall
	log.Printf("%s: %s took %s", w.name, e.name, cost.wall.Round(100*time.Microsecond))
	return nil
}

// turnOrder varies both a contender's place and its predecessor. On a virtual
// machine, memory that was just freed can be much cheaper to touch than the rest.
func turnOrder[T any](contenders []T, round int) []T {
	first := round % len(contenders)
	order := slices.Concat(contenders[first:], contenders[:first])
	if round%2 == 1 {
		slices.Reverse(order[1:])
	}
	return order
}

func (e *entry) sorted(metric func(sample) float64) []float64 {
	values := make([]float64, len(e.samples))
	for i, s := range e.samples {
		values[i] = metric(s)
	}
	slices.Sort(values)
	return values
}

func (e *entry) wallSeconds() []float64 {
	return e.sorted(func(s sample) float64 { return s.wall.Seconds() })
}

func (e *entry) medianSeconds() float64 { return median(e.wallSeconds()) }

func (e *entry) medianCPUSeconds() float64 {
	return median(e.sorted(func(s sample) float64 { return s.cpu.Seconds() }))
}

func (e *entry) peakMegabytes() float64 {
	return slices.Max(e.sorted(func(s sample) float64 { return float64(s.peakBytes) / megabyte }))
}

func median(sorted []float64) float64 {
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func (r result) howdah() *entry { return r.entries[0] }
