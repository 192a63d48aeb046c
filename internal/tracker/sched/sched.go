// Package sched holds the policies by which a cluster is shared, as pure
// functions, and their settings, which package sharing reads. The tracker keeps
// the state that they are asked about. Two-element arrays are for maps and then
// reduces, and all amounts are in slots.
package sched

import (
	"maps"
	"math"
	"slices"
	"time"
)

const (
	// Unlimited is a limit that is never reached.
	Unlimited = math.MaxInt32
	// Never is a timeout that is never reached.
	Never = time.Duration(math.MaxInt64)
)

// Pool is what the allocation file grants a pool.
type Pool struct {
	Min, Max [2]int
	Weight   float64
	FIFO     bool // its jobs are served in turn, and not side by side
	MaxJobs  int
	// MinShareTimeout is how long it stays below its minimum before it may preempt.
	MinShareTimeout time.Duration
}

// Allocations is an allocation file. Start from NoAllocations.
type Allocations struct {
	Pools       map[string]Pool
	DefaultPool Pool // for those that are not declared

	UserMaxJobs        map[string]int
	DefaultUserMaxJobs int

	// FairShareTimeout is how long a pool stays below half its share before it may preempt.
	FairShareTimeout time.Duration
	// Placement, unless it is empty, chooses each job's pool.
	Placement []PlacementRule
}

// PlacementRule is an element of poolPlacementPolicy.
type PlacementRule struct {
	Name   string
	Create bool // it may choose a pool that is not declared
}

// NoAllocations returns what an empty file means: equal pools and no limits.
func NoAllocations() *Allocations {
	return &Allocations{
		Pools: map[string]Pool{}, UserMaxJobs: map[string]int{}, DefaultUserMaxJobs: Unlimited, FairShareTimeout: Never,
		DefaultPool: Pool{Max: [2]int{Unlimited, Unlimited}, Weight: 1, MaxJobs: Unlimited, MinShareTimeout: Never},
	}
}

// Pool returns the settings of a pool, declared or not.
func (a *Allocations) Pool(name string) Pool {
	if pool, declared := a.Pools[name]; declared {
		return pool
	}
	return a.DefaultPool
}

// MaxJobsOf returns how many of a user's jobs may run at once.
func (a *Allocations) MaxJobsOf(user string) int {
	if limit, declared := a.UserMaxJobs[user]; declared {
		return limit
	}
	return a.DefaultUserMaxJobs
}

func (a *Allocations) anyPool(is func(Pool) bool) bool {
	return is(a.DefaultPool) || slices.ContainsFunc(slices.Collect(maps.Values(a.Pools)), is)
}

// LimitsJobs reports whether Admit could hold a job back.
func (a *Allocations) LimitsJobs() bool {
	return len(a.UserMaxJobs) > 0 || a.DefaultUserMaxJobs < Unlimited || a.anyPool(func(p Pool) bool { return p.MaxJobs < Unlimited })
}

// HasTimeouts reports whether a pool could ever have a Claim.
func (a *Allocations) HasTimeouts() bool {
	return a.FairShareTimeout < Never || a.anyPool(func(p Pool) bool { return p.MinShareTimeout < Never })
}
