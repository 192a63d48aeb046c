package conf

import (
	"fmt"
	"io/fs"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/howdah-mr/howdah/internal/conf/catalog"
)

func TestParseValue(t *testing.T) {
	for name, test := range map[string]struct {
		good map[string]any
		bad  []string
	}{
		"mapreduce.job.max.map": {
			map[string]any{"7": 7, " -3\n": -3, "+4": 4, "010": 10, "0x1F": 31, "-0X10": -16},
			[]string{"1.0", "1e3", "1k", "1_0", "0x1_0", "0b1", "0o7", "0x", "--1", "0x-1", "9223372036854775808", "auto", "1 0"},
		},
		"mapreduce.map.failures.maxpercent": {map[string]any{"0": 0, "100": 100}, []string{"-1", "101", "5%"}},
		"mapred.input.dir.recursive":        {map[string]any{"true": true, " TRUE ": true, "False": false}, []string{"yes", "1", "t"}},
		"mapred.min.split.size": {
			map[string]any{"10": int64(10), "1k": int64(1024), "2M": int64(2 << 20), "7e": int64(7 << 60), "0x1e": int64(30), "0x10k": int64(16 << 10)},
			[]string{"1gb", "1.5g", "k", "8e", "-1k", "1 k", "1x", "1é"},
		},
		"io.sort.mb":                        {map[string]any{"100": int64(100)}, []string{"100m", "0", "9223372036854775807"}},
		"mapred.task.timeout":               {map[string]any{"1500": 1500 * time.Millisecond, "9223372036854775807": forever}, []string{"10s", "-1"}},
		"mapred.reduce.copy.backoff":        {map[string]any{"2": 2 * time.Second}, nil},
		"mapred.userlog.retain.hours":       {map[string]any{"2": 2 * time.Hour}, nil},
		"mapred.output.compression.type":    {map[string]any{" block ": "BLOCK"}, []string{"blocks"}},
		"mapred.job.priority":               {map[string]any{"high": 7500, "DEFAULT": 5000, "0": 5000, "3": 3}, []string{"urgent", "10001"}},
		"mapred.mapper.class":               {map[string]any{"\n a.B$C \n": "a.B$C"}, []string{"a b", "a/B"}},
		"mapred.local.dir":                  {map[string]any{" a, ,b c,\n": []string{"a", "b c"}, "": []string(nil)}, nil},
		"mapred.textoutputformat.separator": {map[string]any{` \t `: ` \t `}, nil},
		"mapred.tasktracker.map.tasks.maximum": {
			map[string]any{"-1": "-1", "2*CPUS < DISKS ? 2*CPUS : (MEM-0.5)/2": "2*CPUS < DISKS ? 2*CPUS : (MEM-0.5)/2"},
			[]string{"CORES", "CPUS +", "CPUS > 1", "len('a')", "CPUS ? 1 : 2"},
		},
	} {
		row := table().Find(name)
		for text, want := range test.good {
			if got, ok := parseValue(row, text); !ok || !cmp.Equal(got, want) {
				t.Errorf("%s=%q: got %v, %v; want %v", name, text, got, ok, want)
			}
		}
		for _, text := range test.bad {
			if got, ok := parseValue(row, text); ok {
				t.Errorf("%s=%q: accepted as %v", name, text, got)
			}
		}
	}
}

func TestEveryDefaultIsValid(t *testing.T) {
	s := define(t)
	for _, row := range table().Rows {
		r := s.resolve(row.Name)
		if _, ok := parseValue(row, r.value); r.hasValue() && !ok || r.undefined != "" || r.err != nil {
			t.Errorf("%s has the bad default %q", row.Name, r.value)
		}
	}
}

func TestNumbersRoundTrip(t *testing.T) {
	row := &catalog.Row{Type: catalog.Bytes, Min: math.MinInt64, Max: math.MaxInt64}
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64().Draw(t, "n")
		format := rapid.SampledFrom([]string{"%d", "%+d", "%025d", "%#x", "%#X", " %d\n"}).Draw(t, "format")
		if got, ok := parseValue(row, fmt.Sprintf(format, n)); !ok || got != n {
			t.Fatalf("got %v, %v", got, ok)
		}
		power := rapid.IntRange(1, 6).Draw(t, "power")
		want := n << (10 * power)
		got, ok := parseValue(row, fmt.Sprintf("%d%c", n, " kMgTpE"[power]))
		if fits := want>>(10*power) == n; ok != fits || ok && got != want {
			t.Fatalf("with a suffix: got %v, %v", got, ok)
		}
	})
}

// FuzzAnyValue checks that a value of any property is either accepted or
// refused by name, and never causes a panic.
func FuzzAnyValue(f *testing.F) {
	for _, seed := range []string{"", "auto", "-0x8000000000000000", "1e999999999", "u=rw,", "${", "${env.}", "${env.:-}", "\xff\x00", "1 ? 2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, row := range table().Rows {
			s := define(t, row.Name+"="+text)
			for _, finding := range s.Check() {
				if !strings.Contains(finding.Message, row.Name) {
					t.Errorf("%q does not name %s", finding.Message, row.Name)
				}
			}
			s.Describe(row.Name)
		}
	})
}

func TestFraction(t *testing.T) {
	row := table().Find(SlowStart.Name())
	for text, want := range map[string]float64{"0.8": 0.8, ".5": 0.5, "1.": 1, "1e-1": 0.1, " 0.8f ": 0.8, "0": 0, "00.10": 0.1} {
		if got, ok := parseValue(row, text); !ok || got.(Fraction).Float() != want {
			t.Errorf("%q: got %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"80%", "NaN", "Inf", "1/2", "0x1p-1", "0,5", "f", ".", "1.0000000000000000000001", "-0.1", "0.5ff"} {
		if _, ok := parseValue(row, text); ok {
			t.Errorf("%q is accepted", text)
		}
	}
	if _, ok := parseValue(table().Find("mapreduce.tasktracker.prefetch.maptasks"), "1.5"); !ok {
		t.Error("map prefetch may exceed 1")
	}
	if zero := (Fraction{}); zero.Float() != 0 || zero.CeilOf(5) != 0 {
		t.Error("the zero Fraction is not 0")
	}
}

func TestCeilOfIsExact(t *testing.T) {
	for percent := range 101 {
		fraction := SlowStart.Get(define(t, fmt.Sprintf("%s=%de-2", SlowStart.Name(), percent)))
		for n := range 201 {
			if got, want := fraction.CeilOf(n), (percent*n+99)/100; got != want {
				t.Fatalf("%d%% of %d = %d, want %d", percent, n, got, want)
			}
		}
	}
}

func TestUmask(t *testing.T) {
	for text, want := range map[string]fs.FileMode{"": 0o022, "077": 0o077, " 0027 ": 0o027, "u=rwx,g=rx,o=": 0o027, "a=rx, u+w": 0o022, "=rwx,o-w": 0o002} {
		s := define(t, "dfs.umaskmode="+text)
		if got, err := s.UmaskBits(), s.Validate(); got != want || err != nil {
			t.Errorf("%q: got %o, %v; want %o", text, got, err, want)
		}
	}
	for _, text := range []string{"18", "1022", "-22", "u=rwz", "q=r", "rwx"} {
		wantError(t, define(t, "dfs.umaskmode="+text).Validate(), "dfs.umaskmode", "octal")
	}
}
