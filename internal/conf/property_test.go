package conf

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func wantLookup[T comparable](t *testing.T, p Property[T], text string, want T, wantOK, wantSet bool) {
	t.Helper()
	s := define(t)
	if text != notGiven {
		p.Set(s, text, "a test")
	}
	if got, ok := p.Lookup(s); got != want || ok != wantOK || p.Get(s) != want || p.IsSet(s) != wantSet {
		t.Errorf("%s=%q: got %v, %v, set %v; want %v, %v, set %v", p.Name(), text, got, ok, p.IsSet(s), want, wantOK, wantSet)
	}
}

const notGiven = "(not given)"

func TestLookup(t *testing.T) {
	wantLookup(t, JobReduces, notGiven, 1, true, false)
	wantLookup(t, JobReduces, "0", 0, true, true)
	wantLookup(t, JobReduces, " ", 1, true, false)
	wantLookup(t, JobReduces, "many", 1, true, true)
	wantLookup(t, PartitionKeyFields, notGiven, 0, false, false)
	wantLookup(t, MergeFactor, notGiven, 0, false, false)
	wantLookup(t, MergeFactor, " AUTO ", 0, false, true)
	wantLookup(t, MapIgnoreKey, "false", false, true, true)
	wantLookup(t, JobName, notGiven, "", false, false)
	wantLookup(t, JobName, "Auto", "Auto", true, true)
	wantLookup(t, OutputSeparator, notGiven, "\t", true, false)
	wantLookup(t, OutputSeparator, "", "", true, true)
	wantLookup(t, OutputSeparator, "auto", "auto", true, true)
	wantLookup(t, RecordDelimiter, notGiven, "", false, false)
	wantLookup(t, SortComparator, notGiven, "", false, false)
	wantLookup(t, Framework, notGiven, "", false, false)
	wantLookup(t, RecordMaxBytes, notGiven, 256<<20, true, false)
	wantLookup(t, Memory, "512", 512, true, true)
	wantLookup(t, TaskTimeout, notGiven, 10*time.Minute, true, false)
}

func TestTextKeepsCommas(t *testing.T) {
	if got := InputPaths.Text(define(t, "mapred.input.dir=${d}/{a, b},c", "d=in")); got != "in/{a, b},c" {
		t.Errorf("got %q", got)
	}
}

func TestInvalid(t *testing.T) {
	got := Partitioner.Invalid(define(t, "mapred.partitioner.class=${p}", "p=Mine"), "no such class").Error()
	if want := `mapred.partitioner.class="Mine" (from -D, written "${p}"): no such class`; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestAppendEnv(t *testing.T) {
	want := []string{"A=1", "mapreduce_task_ismap=true", "mapred_task_is_map=true"}
	if diff := cmp.Diff(want, TaskIsMap.AppendEnv([]string{"A=1"}, "true")); diff != "" {
		t.Error(diff)
	}
}
