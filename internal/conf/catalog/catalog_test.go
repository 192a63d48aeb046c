package catalog

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func parseRows(rows ...string) (*Table, error) {
	return Parse(header + "\n" + strings.ReplaceAll(strings.Join(rows, "\n"), ";", "\t") + "\n")
}

func TestFind(t *testing.T) {
	table, err := parseRows(`a.new;A;1..;a.old,a.older;enum:X|Y;\t;job;acts;Means.;MapR 2`, "q.<queue>.state;;;;string;;job;none: why;Means.;")
	if err != nil {
		t.Fatal(err)
	}
	want := &Row{
		Name: "a.new", Aliases: []string{"a.old", "a.older"}, Handle: "A", Type: Enum, Choices: []string{"X", "Y"},
		Min: 1, Max: math.MaxInt64, Default: "\t", Area: "job", Meaning: "Means.", OtherDefaults: "MapR 2",
	}
	if diff := cmp.Diff(want, table.Find("a.older")); diff != "" {
		t.Error(diff)
	}
	for name, found := range map[string]bool{"a.new": true, "A.new": false, "q.fast.state": true, "q..state": false, "q.state": false} {
		if got := table.Find(name) != nil; got != found {
			t.Errorf("Find(%q) found = %v", name, got)
		}
	}
}

func TestBadRowNamesItsLine(t *testing.T) {
	for _, row := range []string{"b;;;;int", "b;;5;;int;;job;acts;M;", "b;;x..;;int;;job;acts;M;", "b;;;;int;;job;maybe;M;", "b;;;a;int;;job;acts;M;"} {
		if _, err := parseRows("a;;;;int;;job;acts;M;", row); err == nil || !strings.HasPrefix(err.Error(), "line 3: ") {
			t.Errorf("%s: error = %v", row, err)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	raw, err := os.ReadFile("../properties.tsv")
	if err != nil {
		b.Fatal(err)
	}
	text := string(raw)
	for b.Loop() {
		if _, err := Parse(text); err != nil {
			b.Fatal(err)
		}
	}
}
