package plan

import (
	"cmp"
	"errors"
	"log/slog"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/program/builtin/javaregexp"
	"github.com/howdah-mr/howdah/internal/program/streaming"
	"github.com/howdah-mr/howdah/internal/tasklog"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// Limit is a number of bytes, and the property that gives it. The zero value is no limit.
type Limit struct {
	Bytes    int64
	Property string
}

// TaskRules say what the attempts of one kind may use, and what they leave for diagnosis.
type TaskRules struct {
	Resident, AddressSpace Limit
	LogLevel               slog.Level
	LogCaps                tasklog.Caps
	DebugScript            *streaming.Command // may be nil
	// RunsGo says that they call the user's Go code.
	RunsGo bool

	heap     int64 // -Xmx
	profiled []numberRange
	keep     *javaregexp.Regexp // may be nil
}

// Profiles reports whether an attempt is to be profiled.
func (r *TaskRules) Profiles(id tracker.AttemptID) bool {
	return slices.ContainsFunc(r.profiled, func(n numberRange) bool { return n.first <= id.Task.Index && id.Task.Index <= n.last })
}

// AlwaysKeeps reports whether an attempt's files are kept however it ends.
func (r *TaskRules) AlwaysKeeps(id tracker.AttemptID) bool {
	return r.keep != nil && r.keep.AppendMatches(nil, []byte(id.String()), 0) != nil
}

// taskProperties are those that maps and reduces each have one of.
type taskProperties struct {
	memory, physicalMemory, retainSize conf.Property[int64]
	javaOptions, logLevel, debugScript conf.Property[string]
	ulimit                             conf.Property[int]
	profiled                           conf.Property[[]string]
}

var propertiesByKind = [...]taskProperties{
	tracker.Map: {
		conf.MapMemory, conf.MapPhysicalMemory, conf.MapLogRetainSize,
		conf.MapJavaOptions, conf.MapLogLevel, conf.MapDebugScript, conf.MapUlimit, conf.ProfileMaps,
	},
	tracker.Reduce: {
		conf.ReduceMemory, conf.ReducePhysicalMemory, conf.ReduceLogRetainSize,
		conf.ReduceJavaOptions, conf.ReduceLogLevel, conf.ReduceDebugScript, conf.ReduceUlimit, conf.ProfileReduces,
	},
}

func (p taskProperties) rules(s *conf.Settings) (TaskRules, error) {
	r := TaskRules{Resident: p.residentLimit(s), LogLevel: logLevel(p.logLevel.Get(s))}
	if ulimit := setOr(s, p.ulimit, conf.Ulimit); ulimit.Get(s) > 0 {
		r.AddressSpace = Limit{kilobytes(ulimit.Get(s)), ulimit.Name()}
	}
	r.LogCaps = tasklog.Caps{Running: cmp.Or(kilobytes(conf.LogLimit.Get(s)), -1), Ended: p.retainSize.Get(s)}
	var errs [3]error
	r.heap, errs[0] = maxHeap(s, setOr(s, p.javaOptions, conf.JavaOptions))
	if conf.Profile.Get(s) {
		r.profiled, errs[1] = numberRanges(s, p.profiled)
	}
	r.keep, errs[2] = keepPattern(s)
	return r, cmp.Or(errs[:]...)
}

// checkTaskRules returns the first thing that is wrong, since both kinds may read one property.
func checkTaskRules(s *conf.Settings) error {
	for _, properties := range propertiesByKind {
		if _, err := properties.rules(s); err != nil {
			return err
		}
	}
	return nil
}

func (j *Job) planTaskRules() (err error) {
	s := j.Settings
	for kind, properties := range propertiesByKind {
		if j.Rules[kind], err = properties.rules(s); err != nil {
			return err
		}
		text := properties.debugScript.Get(s)
		if words := streaming.SplitWords(text); len(words) > 0 {
			j.shipScript(words)
			j.Rules[kind].DebugScript = streaming.New(streaming.Command{Text: text, Words: words})
		}
	}
	if conf.Profile.Get(s) {
		j.Notes = append(j.Notes, "Profiles go to "+tasklog.JobDir(LogDir(s), j.ID.String()))
	}
	return nil
}

func setOr[T any](s *conf.Settings, specific, general conf.Property[T]) conf.Property[T] {
	if specific.IsSet(s) {
		return specific
	}
	return general
}

// reserved is the memory that a task asks for, if that is positive.
func (p taskProperties) reserved(s *conf.Settings) Limit {
	if own := megabytes(p.memory.Get(s)); own > 0 {
		return Limit{own, p.memory.Name()}
	}
	return Limit{conf.TaskMemory.Get(s), conf.TaskMemory.Name()}
}

// residentLimit is the lowest that applies.
func (p taskProperties) residentLimit(s *conf.Settings) (limit Limit) {
	for _, other := range []Limit{p.reserved(s), {megabytes(p.physicalMemory.Get(s)), p.physicalMemory.Name()}} {
		if other.Bytes > 0 && (limit.Bytes == 0 || other.Bytes < limit.Bytes) {
			limit = other
		}
	}
	return limit
}

func logLevel(name string) slog.Level {
	return map[string]slog.Level{
		"OFF": math.MaxInt, "FATAL": slog.LevelError + 4, "ERROR": slog.LevelError, "WARN": slog.LevelWarn,
		"INFO": slog.LevelInfo, "DEBUG": slog.LevelDebug, "TRACE": slog.LevelDebug - 4, "ALL": math.MinInt,
	}[name]
}

// maxHeap returns the last -Xmx in bytes, or 0.
func maxHeap(s *conf.Settings, options conf.Property[string]) (int64, error) {
	for _, option := range slices.Backward(strings.Fields(options.Get(s))) {
		if text, found := strings.CutPrefix(option, "-Xmx"); found {
			if size, ok := conf.ParseBytes(text); ok && size >= 1<<20 {
				return size, nil
			}
			return 0, options.Invalid(s, "-Xmx needs a size of at least 1m, as in -Xmx512m or -Xmx2g")
		}
	}
	return 0, nil
}

type numberRange struct{ first, last int }

func numberRanges(s *conf.Settings, list conf.Property[[]string]) (ranges []numberRange, err error) {
	for _, item := range list.Get(s) {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(cmp.Or(strings.TrimSpace(from), "0"))
		last, lastErr := strconv.Atoi(cmp.Or(strings.TrimSpace(to), strconv.Itoa(math.MaxInt)))
		if errors.Join(firstErr, lastErr) != nil || last < first {
			return nil, list.Invalid(s, "it must be a list of task numbers and rising ranges, as in 0-2,5,9-")
		}
		ranges = append(ranges, numberRange{first, last})
	}
	return ranges, nil
}

func keepPattern(s *conf.Settings) (*javaregexp.Regexp, error) {
	pattern := conf.KeepFilesPattern.Get(s)
	if pattern == "" {
		return nil, nil
	}
	whole, err := javaregexp.Compile(`\A(?:` + pattern + `)\z`)
	if err != nil {
		return nil, conf.KeepFilesPattern.Invalid(s, "it must be a regular expression for a whole attempt id, as in .*_m_000003_0: "+err.Error())
	}
	return whole, nil
}

func (j *Job) noteGoCode(role program.Role) {
	kind := tracker.Map
	if role == program.Reducer {
		kind = tracker.Reduce
	}
	j.Rules[kind].RunsGo = true
}

func (j *Job) warnOfIdleLimits() {
	for _, rules := range j.Rules {
		for _, limit := range []Limit{rules.Resident, rules.AddressSpace} {
			switch {
			case limit.Bytes == 0:
			case runtime.GOOS != "linux":
				j.warn("%s is enforced only on Linux.", limit.Property)
			case rules.RunsGo:
				j.warn("%s limits commands, not Go code, which runs inside this process.", limit.Property)
			}
		}
	}
}

// EphemeralAddressSpace is the limit on a task's commands in an ephemeral slot: the slot's, or the task's own if that is lower.
func (j *Job) EphemeralAddressSpace(kind tracker.Kind) Limit {
	own, slot := j.Rules[kind].AddressSpace, Limit{conf.EphemeralUlimit.Get(j.Settings), conf.EphemeralUlimit.Name()}
	if slot.Bytes <= 0 || own.Bytes > 0 && own.Bytes < slot.Bytes {
		return own
	}
	return slot
}
