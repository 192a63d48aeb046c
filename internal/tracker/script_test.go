package tracker_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/skip"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/tracker/sched"
	"github.com/howdah-mr/howdah/internal/tracker/sim"
)

var update = flag.Bool("update", false, "rewrite the expected orders in testdata")

// TestScripts runs testdata/*.txt. A line is a # comment, an event, or, if
// indented, an order expected in answer to the event above it. The events:
//
//	rules [faults=N] [levels=N] [slotmb=N] [fair] [sized] [proportional] [delay=D]
//	      [preempt] [every=D] [onlylog] [small=MAPS]   (starts a new tracker)
//	pool NAME [min=N] [max=N] [weight=F] [fifo] [jobs=N] [timeout=D]; pools [timeout=D] [userjobs=N]
//	label WORKER A+B; relabel JOB EXPRESSION; shares all; why JOB
//	worker ID[-ID] maps=SLOTS reduces=SLOTS [host=NAME] [rack=NAME] [prefetch=N] [ephemeral=N] [labels=A+B]
//	lose WORKER; pause WORKER; unpause WORKER; rack WORKER NAME
//	blacklist HOST; pardon HOST
//	submit JOB [sizes=A,B,...] [reduces=N] [attempts=N] [percent=N] [slowstart=N] [timeout=D] [limit=BYTES]
//	           [bad=RECORDS] [speculate] [copies=PERCENT] [hosts=A+B,C,...] [racks=A+B,C,...]
//	           [priority=N] [first=N] [bar=FAILURES] [held] [maps=N] [user=NAME] [pool=NAME] [label=EXPRESSION]
//	           [running=N] [pernode=N] [cores=N] [mb=N]
//	resume JOB; priority JOB N; forget JOB
//	adopt ATTEMPT on=WORKER [age=D]
//	progress ATTEMPT [fraction=F] [idle] [status=WORD] [input=BYTES] [searching] [queued]
//	succeed ATTEMPT [output=BYTES] [count=N] [skipped=N]
//	fail ATTEMPT [error=WORD] [fatal] [permanent] [count=N] [skip=N] [killed]
//	unfetched REDUCE MAP [final]
//	kill-task ATTEMPT [fail]
//	kill JOB [reason=WORD]
//	committed JOB [error=WORD]
//	tick DURATION
//	status JOB; running JOB; workers all|blacklisted
//	bar WORKER [jobs=N] [doomed]                   (see barThroughJobs)
//
// Worker 3 is on host h3 unless told otherwise.
// Attempt 1/m2.0 is job 1, map 2, first attempt.
func TestScripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			got := runScript(t, string(want))
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("-want +got (accept with -update):\n%s", diff)
			}
		})
	}
}

var kinds = [...]tracker.Kind{tracker.Map, tracker.Reduce}

func newAuditor(t *testing.T, rules tracker.Rules) *sim.Auditor {
	return sim.NewAuditor(rules, func(err error) { t.Fatal(err) })
}

// throwawayJobs numbers the jobs that a script does not name.
var throwawayJobs int

func runScript(t *testing.T, script string) string {
	audit := newAuditor(t, tracker.Rules{})
	var out strings.Builder
	for line := range strings.Lines(script) {
		if strings.HasPrefix(line, " ") {
			continue
		}
		out.WriteString(line)
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		for _, answer := range (command{t, words}).run(audit) {
			fmt.Fprintf(&out, "    %s\n", answer)
		}
	}
	return out.String()
}

// command is a line of a script: a verb, its subject, and options.
type command struct {
	t     *testing.T
	words []string
}

func (c command) run(audit *sim.Auditor) (answers []string) {
	switch c.words[0] {
	case "rules":
		*audit = *newAuditor(c.t, c.rules())
		return nil
	case "shares":
		return describeShares(audit.Tracker.Scheduling())
	case "why":
		return []string{strconv.Quote(audit.Tracker.Why(c.job()))}
	case "status":
		return describeStatus(audit.Tracker.Status(c.job()))
	case "running":
		return describeRunning(audit.Tracker.Running(c.job()), audit.Now)
	case "workers":
		return describeWorkers(audit.Tracker.Workers(), c.words[1] == "all")
	case "forget":
		audit.Tracker.Forget(c.job())
		return nil
	case "bar":
		c.barThroughJobs(audit)
		return nil
	case "worker":
		if first, last, isRange := strings.Cut(c.words[1], "-"); isRange {
			for id := c.integer(first); id <= c.integer(last); id++ {
				c.words[1] = strconv.Itoa(id)
				answers = append(answers, c.run(audit)...)
			}
			return answers
		}
	case "tick":
		audit.Now = audit.Now.Add(c.duration(c.words[1]))
	}
	for _, o := range audit.Step(c.event(audit)) {
		answers = append(answers, describeOrder(o))
	}
	return answers
}

// barThroughJobs runs whole jobs whose maps fail on one worker only. The commit of a doomed one fails.
func (c command) barThroughJobs(audit *sim.Auditor) {
	for range c.number("jobs", 1) {
		throwawayJobs++
		spec := tracker.JobSpec{
			ID: tracker.JobID{Cluster: 1, Number: throwawayJobs}, MapSizes: make([]int64, len(audit.Tracker.Workers())),
			MaxAttempts: [2]int{4, 4}, WorkerFailures: 1,
		}
		for orders := audit.Step(tracker.JobSubmitted{Spec: spec}); len(orders) > 0; orders = orders[1:] {
			switch o := orders[0].(type) {
			case tracker.Launch:
				orders = append(orders, audit.Step(tracker.AttemptEnded{Attempt: o.Attempt, Err: crashIf(o.Worker == c.worker())})...)
			case tracker.Commit:
				audit.Step(tracker.CommitEnded{Job: o.Job, Err: crashIf(c.flag("doomed"))})
			}
		}
	}
}

func crashIf(crashes bool) error {
	if crashes {
		return errors.New("crash")
	}
	return nil
}

func (c command) rules() tracker.Rules {
	delay, slotMB := c.duration(c.option("delay", "0")), int64(c.number("slotmb", 0))
	r := tracker.Rules{
		BlacklistFaults: c.number("faults", 0), LocalityLevels: c.number("levels", 0), SlotMemoryMB: [2]int64{slotMB, slotMB},
		Fair: c.flag("fair"), SizeBasedWeight: c.flag("sized"), ProportionalPriority: c.flag("proportional"), Delays: [2]time.Duration{delay, delay},
		Preempt: c.flag("preempt"), PreemptInterval: c.duration(c.option("every", "0")), PreemptOnlyLog: c.flag("onlylog"),
	}
	if maps := c.number("small", 0); maps > 0 {
		r.SmallJobs, r.EphemeralTimeout = &sched.SmallJob{Maps: maps, Reduces: 10, Input: 1000, ReduceInput: 100, MemoryMB: 200}, 10*time.Second
	}
	return r
}

// allocations returns a changed copy.
func (c command) allocations(a sched.Allocations) *sched.Allocations {
	timeout := c.duration(c.option("timeout", sched.Never.String()))
	if c.words[0] == "pools" {
		a.FairShareTimeout, a.DefaultUserMaxJobs = timeout, c.number("userjobs", sched.Unlimited)
		return &a
	}
	weight, err := strconv.ParseFloat(c.option("weight", "1"), 64)
	c.check(err)
	a.Pools = maps.Clone(a.Pools)
	a.Pools[c.words[1]] = sched.Pool{
		Min: c.both("min", 0), Max: c.both("max", sched.Unlimited), Weight: weight, FIFO: c.flag("fifo"),
		MaxJobs: c.number("jobs", sched.Unlimited), MinShareTimeout: timeout,
	}
	return &a
}

func (c command) both(name string, fallback int) [2]int {
	return [2]int{c.number(name, fallback), c.number(name, fallback)}
}

func labels(word string) []string { return strings.Fields(strings.ReplaceAll(word, "+", " ")) }

func (c command) event(audit *sim.Auditor) tracker.Event {
	now := audit.Now
	switch c.words[0] {
	case "pool", "pools":
		return tracker.AllocationsChanged{Allocations: c.allocations(*audit.Allocations())}
	case "label":
		return tracker.WorkerLabeled{Worker: c.worker(), Labels: labels(c.words[2])}
	case "relabel":
		return tracker.JobLabeled{Job: c.job(), Label: c.words[2]}
	case "worker":
		return tracker.WorkerJoined{
			Worker: c.worker(), Slots: [2]int{c.number("maps", 0), c.number("reduces", 0)},
			Host: c.option("host", "h"+c.words[1]), Rack: c.option("rack", ""), Prefetch: c.number("prefetch", 0),
			Ephemeral: c.number("ephemeral", 0), Labels: labels(c.option("labels", "")),
		}
	case "lose":
		return tracker.WorkerLost{Worker: c.worker()}
	case "resize":
		return tracker.WorkerResized{Worker: c.worker(), Slots: [2]int{c.number("maps", 0), c.number("reduces", 0)}}
	case "pause", "unpause":
		return tracker.WorkerPaused{Worker: c.worker(), Paused: c.words[0] == "pause"}
	case "rack":
		return tracker.RackLearned{Worker: c.worker(), Rack: c.words[2]}
	case "blacklist", "pardon":
		return tracker.HostBlacklisted{Host: c.words[1], Listed: c.words[0] == "blacklist"}
	case "submit":
		return tracker.JobSubmitted{Spec: c.spec(), Held: c.flag("held")}
	case "resume":
		return tracker.JobResumed{Job: c.job()}
	case "priority":
		return tracker.PriorityChanged{Job: c.job(), Priority: c.integer(c.words[2])}
	case "adopt":
		return tracker.AttemptAdopted{Worker: tracker.WorkerID(c.number("on", 0)), Attempt: c.attempt(), Began: now.Add(-c.duration(c.option("age", "0"))), Ephemeral: c.flag("ephemeral")}
	case "unfetched":
		return tracker.FetchFailed{Reduce: c.attempt(), Map: c.parseAttempt(c.words[2]), Final: c.flag("final")}
	case "kill-task":
		return tracker.AttemptKillRequested{Attempt: c.attempt(), Fail: c.flag("fail")}
	case "progress":
		fraction, err := strconv.ParseFloat(c.option("fraction", "0"), 64)
		c.check(err)
		return tracker.AttemptProgressed{
			Attempt: c.attempt(), Fraction: fraction, Active: !c.flag("idle"), Status: c.option("status", ""),
			InputBytes: int64(c.number("input", 0)), Searching: c.flag("searching"), Queued: c.flag("queued"),
		}
	case "succeed":
		return tracker.AttemptEnded{Attempt: c.attempt(), Counters: c.counters(), OutputBytes: int64(c.number("output", 0))}
	case "fail":
		return tracker.AttemptEnded{
			Attempt: c.attempt(), Err: errors.New(c.option("error", "crash")), Counters: c.counters(),
			Fatal: c.flag("fatal"), Permanent: c.flag("permanent"), Killed: c.flag("killed"),
			Again: c.number("skip", 0) > 0, Skip: skip.State{Skipped: []skip.Range{{To: int64(c.number("skip", 0))}}},
		}
	case "kill":
		return tracker.KillRequested{Job: c.job(), Reason: c.optionalError("reason")}
	case "committed":
		return tracker.CommitEnded{Job: c.job(), Err: c.optionalError("error")}
	case "tick":
		return tracker.Tick{}
	}
	c.check(errors.New("unknown verb"))
	return nil
}

func (c command) spec() tracker.JobSpec {
	sizes := make([]int64, c.number("maps", 0))
	for size := range strings.FieldsSeq(strings.ReplaceAll(c.option("sizes", ""), ",", " ")) {
		sizes = append(sizes, int64(c.integer(size)))
	}
	attempts, percent := c.number("attempts", 4), c.number("percent", 0)
	return tracker.JobSpec{
		ID:               c.job(),
		MapSizes:         sizes,
		Reduces:          c.number("reduces", 0),
		MaxAttempts:      [2]int{attempts, attempts},
		FailuresPercent:  [2]int{percent, percent},
		SlowStartMaps:    c.number("slowstart", len(sizes)),
		Timeout:          c.duration(c.option("timeout", "0")),
		ReduceInputLimit: int64(c.number("limit", -1)),
		BadRecordLimit:   int64(c.number("bad", 0)),
		Speculate:        [2]bool{c.flag("speculate"), c.flag("speculate")},
		SpeculativeShare: float64(c.number("copies", 10)) / 100,
		MapHosts:         c.locations("hosts"),
		MapRacks:         c.locations("racks"),
		Priority:         c.number("priority", 0),
		FirstAttempt:     c.number("first", 0),
		WorkerFailures:   c.number("bar", 0),
		User:             c.option("user", ""),
		Pool:             c.option("pool", "default"),
		Label:            c.option("label", ""),
		MaxRunning:       c.both("running", 0),
		MaxPerHost:       c.both("pernode", 0),
		Cores:            c.both("cores", 0),
		MemoryMB:         [2]int64{int64(c.number("mb", 0))},
	}
}

func (c command) locations(name string) (byTask [][]string) {
	for names := range strings.SplitSeq(c.option(name, ""), ",") {
		byTask = append(byTask, strings.Fields(strings.ReplaceAll(names, "+", " ")))
	}
	return byTask
}

func (c command) worker() tracker.WorkerID { return tracker.WorkerID(c.integer(c.words[1])) }

func (c command) job() tracker.JobID { return tracker.JobID{Number: c.integer(c.words[1])} }

func (c command) attempt() tracker.AttemptID { return c.parseAttempt(c.words[1]) }

func (c command) parseAttempt(word string) (id tracker.AttemptID) {
	var kind rune
	_, err := fmt.Sscanf(word, "%d/%c%d.%d", &id.Task.Job.Number, &kind, &id.Task.Index, &id.Number)
	c.check(err)
	if kind == 'r' {
		id.Task.Kind = tracker.Reduce
	}
	return id
}

func (c command) counters() *counter.Set {
	var counters counter.Set
	counters.Add(counter.BytesRead, int64(c.number("count", 0)))
	counters.Add(counter.MapSkippedRecords, int64(c.number("skipped", 0)))
	return &counters
}

func (c command) option(name, fallback string) string {
	for _, word := range c.words[1:] {
		if key, value, _ := strings.Cut(word, "="); key == name {
			return value
		}
	}
	return fallback
}

func (c command) flag(name string) bool { return c.option(name, "absent") == "" }

func (c command) number(name string, fallback int) int {
	return c.integer(c.option(name, strconv.Itoa(fallback)))
}

func (c command) optionalError(name string) error {
	if text := c.option(name, ""); text != "" {
		return errors.New(text)
	}
	return nil
}

func (c command) integer(text string) int {
	n, err := strconv.Atoi(text)
	c.check(err)
	return n
}

func (c command) duration(text string) time.Duration {
	d, err := time.ParseDuration(text)
	c.check(err)
	return d
}

func (c command) check(err error) {
	if err != nil {
		c.t.Fatalf("%s: %v", c.words, err)
	}
}

func describeOrder(o tracker.Order) string {
	switch o := o.(type) {
	case tracker.Launch:
		if o.Speculative {
			return fmt.Sprintf("launch %s on %d, a copy", short(o.Attempt), o.Worker)
		}
		if o.Ephemeral {
			return fmt.Sprintf("launch %s on %d, ephemeral", short(o.Attempt), o.Worker)
		}
		if o.ExtraSlots > 0 {
			return fmt.Sprintf("launch %s on %d, taking %d slots", short(o.Attempt), o.Worker, 1+o.ExtraSlots)
		}
		if o.Skip.Count() > 0 {
			return fmt.Sprintf("launch %s on %d, skipping %d", short(o.Attempt), o.Worker, o.Skip.Count())
		}
		return fmt.Sprintf("launch %s on %d", short(o.Attempt), o.Worker)
	case tracker.Kill:
		return fmt.Sprintf("kill %s on %d%s", short(o.Attempt), o.Worker, because(o.Cause))
	case tracker.Preempted:
		return fmt.Sprintf("preempt %s from %s for %s", short(o.Attempt), o.From, o.To)
	case tracker.MapsFinished:
		return fmt.Sprintf("maps finished %d [%s]", o.Job.Number, short(o.Winners...))
	case tracker.AttemptSettled:
		if o.WillRetry {
			return fmt.Sprintf("%s %v, will retry%s", short(o.Attempt), o.State, because(o.Err))
		}
		return fmt.Sprintf("%s %v%s", short(o.Attempt), o.State, because(o.Err))
	case tracker.OutputLost:
		return fmt.Sprintf("output of %s lost%s", short(o.Attempt), because(o.Cause))
	case tracker.TaskGivenUp:
		return fmt.Sprintf("%v given up", o.Task)
	case tracker.Commit:
		return fmt.Sprintf("commit %d [%s]", o.Job.Number, short(o.Winners...))
	case tracker.JobEnded:
		return fmt.Sprintf("job %d %v%s", o.Job.Number, o.State, because(o.Err))
	}
	return fmt.Sprintf("%#v", o)
}

func describeStatus(s tracker.JobStatus) []string {
	lines := []string{s.State.String()}
	for _, kind := range kinds {
		lines = append(lines, fmt.Sprintf("%v %+v", kind, s.Phases[kind]))
	}
	for b := range counter.Builtins() {
		if value := s.Counters.Get(b); value != 0 {
			lines = append(lines, fmt.Sprintf("%v=%d", b, value))
		}
	}
	return lines
}

// describeShares is of maps.
func describeShares(s tracker.Scheduling) (lines []string) {
	for _, p := range s.Pools {
		lines = append(lines, fmt.Sprintf("pool %s runs %d of %d, share %.2f", p.Name, p.Running[tracker.Map], p.Demand[tracker.Map], p.Share[tracker.Map]))
	}
	for _, j := range s.Jobs {
		lines = append(lines, fmt.Sprintf("job %d runs %d of %d, share %.2f", j.ID.Number, j.Running[tracker.Map], j.Demand[tracker.Map], j.Share[tracker.Map]))
	}
	return lines
}

func describeRunning(attempts []tracker.AttemptStatus, now time.Time) (lines []string) {
	for _, a := range attempts {
		lines = append(lines, fmt.Sprintf("%s on %d for %v, fraction=%v status=%q speculative=%v",
			short(a.ID), a.Worker, now.Sub(a.Began), a.Fraction, a.Status, a.Speculative))
	}
	return lines
}

func describeWorkers(workers []tracker.WorkerStatus, all bool) (lines []string) {
	for _, w := range workers {
		if all {
			lines = append(lines, fmt.Sprintf("%+v", w))
		} else if w.Blacklisted {
			lines = append(lines, fmt.Sprintf("%d on %s: %s", w.ID, w.Host, w.Reason))
		}
	}
	return lines
}

func short(attempts ...tracker.AttemptID) string {
	var names []string
	for _, a := range attempts {
		names = append(names, fmt.Sprintf("%d/%.1s%d.%d", a.Task.Job.Number, a.Task.Kind, a.Task.Index, a.Number))
	}
	return strings.Join(names, " ")
}

func because(err error) string {
	if err == nil {
		return ""
	}
	return ": " + err.Error()
}
