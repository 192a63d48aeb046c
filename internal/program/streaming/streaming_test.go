package streaming

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/program"
)

func TestSplitWords(t *testing.T) {
	for text, want := range map[string][]string{
		"  cut  -f1\t2 ":     {"cut", "-f1\t2"},
		`awk -F'|' "it's"x`:  {"awk", "-F", "|", "it's", "x"},
		`printf [%s] a '' b`: {"printf", "[%s]", "a", "", "b"},
		`a\ b 'open ended`:   {`a\`, "b", "open ended"},
	} {
		if got := SplitWords(text); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func readStderr(text string) (*program.Attempt, []string) {
	s := stderrReader{attempt: &program.Attempt{CounterLimits: counter.Limits{Counters: 9, Groups: 9}}, prefix: "reporter:"}
	s.read(strings.NewReader(text))
	return s.attempt, s.excerpt.lines()
}

func TestReporterLines(t *testing.T) {
	attempt, kept := readStderr("reporter:counter:g,n,2\r\nreporter:counter:g,n,+3 \n" + strings.Repeat("x", 200_000) +
		"\nreporter:counter:g,n\nreporter:counter:g,n,1,1\nreporter:counter:g,n,1.5\nreporter:status: busy\nreporter:counter:g,n,-1")
	_, active, status := attempt.Poll()
	counters, warnings, _ := attempt.Outcome()
	if got := slices.Collect(counters.User()); !slices.Equal(got, []counter.Counter{{Group: "g", Name: "n", Value: 4}}) {
		t.Errorf("counters are %v", got)
	}
	if !active || status != "busy" || len(warnings) != 1 || kept[len(kept)-1] != "reporter:counter:g,n,1.5" {
		t.Errorf("active %v, status %q, warnings %q, last line %q", active, status, warnings, kept[len(kept)-1])
	}
}

func TestExcerptKeepsTheFirstTracebackAmongNoise(t *testing.T) {
	var noise strings.Builder
	for i := range 1000 {
		fmt.Fprintln(&noise, "noise", i)
	}
	_, kept := readStderr(noise.String() + "Traceback (most recent call last):\nValueError: first\n" + noise.String() + "LookupError: last")
	for _, want := range []string{"noise 0", "[985 lines left out]", "ValueError: first", "LookupError: last"} {
		if !slices.Contains(kept, want) {
			t.Errorf("%q is missing", want)
		}
	}
	if len(kept) > 100 {
		t.Errorf("kept %d lines", len(kept))
	}
}
