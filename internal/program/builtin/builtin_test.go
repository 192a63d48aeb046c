package builtin

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/howdah-mr/howdah/internal/keys"
	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/record"
)

type pair struct{ key, value string }

// run feeds a program batches of the given size, spoiling each before the next.
func run(t *testing.T, p program.Program, in []pair, batchSize int) (out []pair, err error) {
	var batch record.Batch
	source := record.SourceFunc(func() (*record.Batch, error) {
		clear(batch.Data)
		if batch.Reset(); len(in) == 0 {
			return nil, io.EOF
		}
		for ; len(in) > 0 && batch.Len() < batchSize; in = in[1:] {
			batch.Append([]byte(in[0].key), []byte(in[0].value))
		}
		return &batch, nil
	})
	err = p.Run(t.Context(), nil, source, record.SinkFunc(func(b *record.Batch) error {
		for _, span := range b.Spans {
			out = append(out, pair{string(b.Key(span)), string(b.Value(span))})
		}
		return nil
	}))
	return out, err
}

func mustRun(t *testing.T, p program.Program, in []pair, batchSize int) []pair {
	t.Helper()
	out, err := run(t, p, in, batchSize)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// combineAtRandom runs a combiner on stretches of sorted records, again and again.
func combineAtRandom(t *testing.T, random *rand.Rand, combiner program.Program, records []pair) []pair {
	for range random.IntN(8) {
		from := random.IntN(len(records))
		to := from + 1 + random.IntN(len(records)-from)
		records = slices.Concat(records[:from], mustRun(t, combiner, records[from:to], 1+random.IntN(5)), records[to:])
	}
	return records
}

func randomLong(random *rand.Rand) int64 {
	return []int64{math.MaxInt64, math.MinInt64, -math.MaxInt64, 0, 1, -1, 7, 1 << 40, 3, 5}[random.IntN(10)]
}

func long(n int64) string { return string(record.AppendLong(nil, n)) }

func TestLongSumFailsExactlyWhenTheWholeSumIsTooLarge(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 1))
		in, want := []pair{{"", long(2)}}, new(big.Int)
		for range 1 + random.IntN(12) {
			n := randomLong(random)
			in = append(in, pair{"k", long(n)})
			want.Add(want, big.NewInt(n))
		}
		got, err := run(t, LongSum{}, combineAtRandom(t, random, LongSum{Combines: true}, in), 1+random.IntN(5))
		if _, failed := errors.AsType[*ValueError](err); failed == want.IsInt64() {
			t.Fatalf("seed %d: the sum is %s, and the error %v", seed, want, err)
		}
		if err == nil && !slices.Equal(got, []pair{in[0], {"k", long(want.Int64())}}) {
			t.Fatalf("seed %d: got %q, want %s", seed, got, want)
		}
	}
}

func TestAggregateDoesNotDependOnTheCombiner(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 2))
		kind := aggregator(random.IntN(len(aggregatorNames)))
		var in []pair
		for range 1 + random.IntN(20) {
			value := []string{"", "a", "b", "\xff", "\xfe", "\uff21", "\U0001f418", "x\ty"}[random.IntN(8)]
			switch kind {
			case longSum, longMax, longMin:
				value = fmt.Sprint(randomLong(random))
			case doubleSum:
				value = fmt.Sprint(random.NormFloat64() * math.Pow10(random.IntN(20)))
			case histogram:
				if value == "x\ty" || random.IntN(4) == 0 {
					value += fmt.Sprint("\t", randomLong(random))
				}
			}
			in = append(in, pair{fmt.Sprint(aggregatorNames[kind], ":", random.IntN(2)), value})
		}
		slices.SortStableFunc(in, func(a, b pair) int { return cmp.Compare(a.key, b.key) })
		reducer := Aggregate{MaxUnique: random.IntN(6)}
		combiner := Aggregate{MaxUnique: reducer.MaxUnique, Combines: true}
		want, wantErr := run(t, reducer, in, len(in))
		got, err := run(t, reducer, combineAtRandom(t, random, combiner, in), 1+random.IntN(5))
		if !slices.Equal(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("seed %d: %q gives %q (%v) combined, and otherwise %q (%v)", seed, in, got, err, want, wantErr)
		}
	}
}

func TestCombinerPassesOnAKeyWithVeryManyValues(t *testing.T) {
	const distinct = 100_000
	var in []pair
	for i := range 2 * distinct {
		in = append(in, pair{"ValueHistogram:k", strconv.Itoa(i % distinct)})
	}
	combined := mustRun(t, Aggregate{Combines: true}, in, 1000)
	if len(combined) == distinct {
		t.Error("the combiner held every value at once")
	}
	if got := mustRun(t, Aggregate{}, combined, 1000); !slices.Equal(got, []pair{{"k", "100000\t2\t2\t2\t2.0\t0.0"}}) {
		t.Errorf("got %q", got)
	}
}

func TestAggregators(t *testing.T) {
	for _, c := range []struct{ key, values, want string }{
		{"longvaluesum:a:b", "+1,-3", "-2"},
		{"LongValueMax:", "-9223372036854775808", "-9223372036854775808"},
		{"LongValueMin:x", "3,2,4", "2"},
		{"DoubleValueSum:x", " 1d ,.5F,0x1p1,1e1", "13.5"},
		{"DoubleValueSum:x", "1e999,-Infinity", "NaN"},
		{"DoubleValueSum:x", "-0", "0.0"},
		{"StringValueMin:x", "b,,a", ""},
		{"UniqValueCount:x", "\xff,\xfe,,\xff", "3"},
		{"ValueHistogram:x", "a\tb\t2,a,a\t3", "2\t2\t4\t4\t3.0\t1.0"},
		{"LongValueSum:x", " 1", "fails"}, {"LongValueMax:x", "", "fails"}, {"LongValueMin:x", "1_0", "fails"},
		{"DoubleValueSum:x", "inf", "fails"}, {"DoubleValueSum:x", "0x1_0p0", "fails"}, {"DoubleValueSum:x", "", "fails"},
		{"ValueHistogram:x", "a\tb", "fails"}, {"LongValueSum", "1", "fails"}, {":x", "1", "fails"}, {"", "1", "fails"},
	} {
		var in []pair
		for value := range strings.SplitSeq(c.values, ",") {
			in = append(in, pair{c.key, value})
		}
		got, err := run(t, Aggregate{}, in, 2)
		_, id, _ := strings.Cut(c.key, ":")
		if _, failed := errors.AsType[*ValueError](err); failed != (c.want == "fails") || !failed && !slices.Equal(got, []pair{{id, c.want}}) {
			t.Errorf("%q of %q: got %q, %v; want %q", c.key, c.values, got, err, c.want)
		}
	}
}

func TestStringsCompareAsUTF16(t *testing.T) {
	texts := []string{"", "a", "ab", "é", "\ud7ff", "\ue000", "a\uffff", "\uffff", "a\U00010000", "\U00010000", "\U0010ffff"}
	for _, a := range texts {
		for _, b := range texts {
			if got, want := compareUTF16([]byte(a), []byte(b)), slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b))); got != want {
				t.Errorf("%+q against %+q gives %d, want %d", a, b, got, want)
			}
		}
	}
}

func TestReducersNameAGroupByItsFirstKey(t *testing.T) {
	firstField := &keys.FieldOrder{Separator: []byte("."), Ranges: []keys.Range{{StartField: 1, StartChar: 1, EndField: 1}}}
	got := mustRun(t, LongSum{Grouping: firstField}, []pair{{"a.1", long(1)}, {"a.2", long(2)}, {"b.1", long(4)}}, 1)
	if !slices.Equal(got, []pair{{"a.1", long(3)}, {"b.1", long(4)}}) {
		t.Errorf("LongSum gives %q", got)
	}
	got = mustRun(t, Aggregate{Grouping: firstField}, []pair{{"LongValueMax:a.1", "1"}, {"LongValueMax:a.2", "2"}}, 1)
	if !slices.Equal(got, []pair{{"a.1", "2"}}) {
		t.Errorf("Aggregate gives %q", got)
	}
}

func naiveSelect(line, separator string, s Selection) string {
	fields := strings.Split(line, separator)
	for line != "" && len(fields) > 0 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	var chosen []string
	for _, r := range s.ranges {
		chosen = append(chosen, slices.Concat(fields, make([]string, r.last+1))[r.first:r.last+1]...)
	}
	if s.HasRest {
		chosen = append(chosen, fields[min(s.restFrom, len(fields)):]...)
	}
	return strings.Join(chosen, separator)
}

func TestFieldSelectionAgreesWithSplitAndJoin(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 3))
		pick := func(joiner string, parts ...string) string {
			picked := make([]string, random.IntN(6))
			for i := range picked {
				picked[i] = parts[random.IntN(len(parts))]
			}
			return strings.Join(picked, joiner)
		}
		selection := func() Selection {
			s, err := ParseSelection(pick(",", "", "0", "1", "4", "1-2", "0-5", "-1", "3-1", "2-", "-"))
			if err != nil {
				t.Fatal(err)
			}
			return s
		}
		separator := []string{"\t", "::", "."}[random.IntN(3)]
		f := FieldSelection{
			IgnoreKey: seed%2 == 0, Separator: []byte(separator), Key: selection(), Value: selection(), Limit: record.Limit{Bytes: 1000},
		}
		in := pair{pick("", separator, "k", ":"), pick("", separator, separator, "a", "bc", ":")}
		line := in.value
		if !f.IgnoreKey {
			line = in.key + separator + line
		}
		want := pair{naiveSelect(line, separator, f.Key), naiveSelect(line, separator, f.Value)}
		if got := mustRun(t, f, []pair{in, in}, 2); !slices.Equal(got, []pair{want, want}) {
			t.Fatalf("seed %d, %+v: %q gives %q, want %q", seed, f, line, got, want)
		}
	}
}

func TestBadSelectionsAreRefused(t *testing.T) {
	for _, list := range []string{"a", "1, 2", "1-2-3", "0-9999999", "1:2", "1--2"} {
		if _, err := ParseSelection(list); err == nil {
			t.Errorf("%q was accepted", list)
		}
	}
}

func TestClassesAllocateNothingPerRecord(t *testing.T) {
	const records = 2000
	for name, c := range map[string]struct {
		program    program.Program
		key, value string
	}{
		"inverse":   {Inverse{}, "", "v"},
		"tokens":    {TokenCount{}, "", "a b"},
		"long sum":  {LongSum{}, "", long(1)},
		"sum":       {Aggregate{}, "LongValueSum:", "12"},
		"double":    {Aggregate{}, "DoubleValueSum:", "1.5"},
		"histogram": {Aggregate{}, "ValueHistogram:", "v\t2"},
		"fields":    {FieldSelection{Separator: []byte(","), Value: Selection{HasRest: true}, Limit: record.Limit{Bytes: 99}}, "", "a,b"},
	} {
		var batch record.Batch
		for i := range records {
			batch.Append(fmt.Append(nil, c.key, i), []byte(c.value))
		}
		allocations := testing.AllocsPerRun(1, func() {
			var end error
			err := c.program.Run(t.Context(), nil, record.SourceFunc(func() (*record.Batch, error) {
				defer func() { end = io.EOF }()
				return &batch, end
			}), record.Discard)
			if err != nil {
				t.Error(err)
			}
		})
		if allocations > records/10 {
			t.Errorf("%s allocates %g times for %d records", name, allocations, records)
		}
	}
}

func TestASinksErrorEndsTheRun(t *testing.T) {
	var batch record.Batch
	batch.Append(nil, []byte("a b c"))
	endless := record.SourceFunc(func() (*record.Batch, error) { return &batch, nil })
	err := TokenCount{}.Run(t.Context(), nil, endless, record.SinkFunc(func(*record.Batch) error { return io.ErrClosedPipe }))
	if !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
