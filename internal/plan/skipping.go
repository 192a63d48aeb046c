package plan

import (
	"cmp"
	"math"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// SkipLogDir is where in the output skipped records are kept.
const SkipLogDir = "_logs/skip"

// SkipRule says how a kind of task passes over input that its program fails on.
// The zero value skips nothing.
type SkipRule struct {
	// Allowance is how many records or groups may be lost for one failure.
	Allowance     int64
	AfterFailures int
	// Acknowledged chooses Hadoop's way, in which the program counts what it is done with.
	Acknowledged  bool
	CountsGoCalls bool // Howdah counts for Go code
	// Limit is how many may be skipped in all, if they are not acknowledged.
	Limit int64
	// Pinned is how many records at the start of a split are not data.
	Pinned int64
}

// SkipRuleOf returns the rule of one task.
func (j *Job) SkipRuleOf(task tracker.TaskID) SkipRule {
	rule := j.Skips[task.Kind]
	if task.Kind == tracker.Map && !j.Feeds[j.Splits[task.Index].Feed].RepeatsHeader() {
		rule.Pinned = 0
	}
	return rule
}

func (j *Job) planSkipping() error {
	s := j.Settings
	for kind, rule := range [...]struct {
		allowance conf.Property[int]
		counts    conf.Property[bool]
	}{tracker.Map: {conf.MapSkipRecords, conf.MapSkipCounts}, tracker.Reduce: {conf.ReduceSkipGroups, conf.ReduceSkipCounts}} {
		j.Skips[kind] = SkipRule{
			Allowance: int64(rule.allowance.Get(s)), AfterFailures: conf.SkipAfterFailures.Get(s),
			Acknowledged: true, CountsGoCalls: rule.counts.Get(s), Limit: math.MaxInt64,
		}
	}
	if limit := conf.BadRecordLimit.Get(s); limit > 0 {
		if j.Skips[tracker.Map].Allowance > 0 {
			return conf.BadRecordLimit.Invalid(s, "it cannot be used together with "+conf.MapSkipRecords.Name())
		}
		j.Skips[tracker.Map] = SkipRule{Allowance: 1, Limit: int64(limit)}
	}
	switch dir := conf.SkipDir.Get(s); cmp.Or(dir, SkipLogDir) {
	case "none":
	case SkipLogDir:
		j.SkipDir = &vfs.Path{}
	default:
		path, err := Paths(s).Resolve(dir)
		j.SkipDir = &path
		if err != nil {
			return conf.SkipDir.Invalid(s, err.Error())
		}
	}
	return nil
}
