package counter

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func (s *Set) add(c Counter, l Limits) { s.AddUser([]byte(c.Group), []byte(c.Name), c.Value, l) }

// naiveTotals sums everything first and applies the limits afterwards.
func naiveTotals(increments []Counter, l Limits) (kept []Counter, overCounters, overGroups bool) {
	totals := map[Counter]int64{}
	for _, c := range increments {
		totals[Counter{Group: c.Group, Name: c.Name}] += c.Value
	}
	var all []Counter
	for c, total := range totals {
		all = append(all, Counter{c.Group, c.Name, total})
	}
	slices.SortFunc(all, func(a, b Counter) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Name, b.Name))
	})
	groups := map[string]bool{}
	for i, c := range all {
		groups[c.Group] = true
		if i+1 > l.Counters || len(groups) > l.Groups {
			return all[:i], i+1 > l.Counters, len(groups) > l.Groups
		}
	}
	return all, false, false
}

func TestUserCountersDoNotDependOnHowTasksShareThem(t *testing.T) {
	increment := rapid.Custom(func(t *rapid.T) Counter {
		name := rapid.SampledFrom([]string{"", "a", "ab", "b", "c"})
		return Counter{name.Draw(t, "group"), name.Draw(t, "name"), rapid.Int64Range(-9, 9).Draw(t, "amount")}
	})
	rapid.Check(t, func(t *rapid.T) {
		limits := Limits{rapid.IntRange(0, 12).Draw(t, "counters"), rapid.IntRange(0, 5).Draw(t, "groups")}
		tasks := rapid.SliceOfN(rapid.SliceOfN(increment, 0, 15), 0, 6).Draw(t, "tasks")

		var job Set
		for _, increments := range tasks {
			var task Set
			for _, c := range increments {
				task.add(c, limits)
			}
			job.Merge(&task, limits)
		}

		want, wantCounters, wantGroups := naiveTotals(slices.Concat(tasks...), limits)
		if got := slices.Collect(job.User()); !slices.Equal(got, want) {
			t.Fatalf("kept %v, want %v", got, want)
		}
		if counters, groups := job.Overflow(); counters != wantCounters || groups != wantGroups {
			t.Fatalf("Overflow() = %v, %v, want %v, %v", counters, groups, wantCounters, wantGroups)
		}
	})
}

func TestAddUserDoesNotAllocatePerRecord(t *testing.T) {
	limits := Limits{Counters: 1, Groups: 1}
	long := strings.Repeat("x", 100) // too long for the compiler's stack buffer
	group, kept, dropped := []byte(long), []byte("a"+long), []byte("b"+long)
	var s Set
	allocations := testing.AllocsPerRun(100, func() {
		s.AddUser(group, kept, 1, limits)
		s.AddUser(group, dropped, 1, limits)
	})
	if allocations != 0 {
		t.Errorf("%v allocations per record", allocations)
	}
}

func TestMergeAndCloneShareNothing(t *testing.T) {
	limits := Limits{Counters: 10, Groups: 10}
	var task, job Set
	task.Add(BytesRead, 5)
	task.add(Counter{"g", "n", 1}, limits)
	job.Merge(&task, limits)
	job.Merge(nil, limits)
	clone := job.Clone()
	job.Merge(&task, limits)

	for name, test := range map[string]struct {
		set   *Set
		times int64
	}{"task": {&task, 1}, "clone": {clone, 1}, "job": {&job, 2}} {
		bytes, user := test.set.Get(BytesRead), slices.Collect(test.set.User())
		if bytes != 5*test.times || !slices.Equal(user, []Counter{{"g", "n", test.times}}) {
			t.Errorf("%s holds %d bytes and %v", name, bytes, user)
		}
	}
}

func TestEveryBuiltinHasAName(t *testing.T) {
	for b := range Builtins() {
		if b.Group() == "" || b.String() == "" {
			t.Errorf("built-in counter %d has no name", int(b))
		}
	}
}
