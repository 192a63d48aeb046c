package builtin

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/howdah-mr/howdah/internal/keys"
	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/record"
)

// Aggregate is ValueAggregatorReducer, which -reducer aggregate stands for, or
// its combiner. It reads Text, with keys of the form TYPE:ID.
//
// The reducer's result is the same however often the combiner ran, and on what.
type Aggregate struct {
	Grouping keys.Order // nil goes by the keys' bytes
	Combines bool
	// MaxUnique, if positive, stops UniqValueCount at one more than itself.
	MaxUnique int
}

type aggregator int

const (
	longSum aggregator = iota
	longMax
	longMin
	doubleSum
	stringMax
	stringMin
	uniqueCount
	histogram
)

var aggregatorNames = [...]string{
	longSum: "LongValueSum", longMax: "LongValueMax", longMin: "LongValueMin", doubleSum: "DoubleValueSum",
	stringMax: "StringValueMax", stringMin: "StringValueMin", uniqueCount: "UniqValueCount", histogram: "ValueHistogram",
}

// combinerTallyBytes is the size at which a combiner passes on a key's distinct
// values so far, and starts again.
const combinerTallyBytes = 4 << 20

// Schema implements program.Program.
func (Aggregate) Schema() record.Schema { return record.Schema{} }

// Run implements program.Program.
func (a Aggregate) Run(_ context.Context, _ *program.Attempt, in record.Source, sink record.Sink) error {
	g := aggregation{Aggregate: a, out: output{sink: sink}}
	return g.out.reduce(in, a.Grouping, &g)
}

// aggregation is one run of an Aggregate.
type aggregation struct {
	Aggregate
	out output

	key     []byte // the group's first, or empty before any group
	idStart int
	kind    aggregator
	values  int // seen in the group

	sum      total
	extreme  int64
	double   float64
	text     []byte
	distinct tally

	result []byte
	counts []int64
}

func (g *aggregation) fail(format string, args ...any) {
	if g.out.err == nil {
		g.out.fail(&ValueError{string(g.key), fmt.Sprintf(format, args...)})
	}
}

func (g *aggregation) startGroup(key []byte) {
	sameKind := g.idStart > 0 && bytes.HasPrefix(key, g.key[:g.idStart])
	g.key = append(g.key[:0], key...)
	g.values, g.sum, g.double = 0, total{}, 0
	g.distinct.reset()
	if sameKind {
		return
	}
	name, _, hasID := bytes.Cut(key, []byte(":"))
	kind := slices.IndexFunc(aggregatorNames[:], func(known string) bool { return bytes.EqualFold(name, []byte(known)) })
	if !hasID || kind < 0 {
		g.idStart = 0
		g.fail("is not of the form TYPE:ID that aggregate needs, where TYPE is one of %s", aggregatorNames)
		return
	}
	g.kind, g.idStart = aggregator(kind), len(name)+1
}

func (g *aggregation) add(b *record.Batch, spans []record.Span) {
	for _, span := range spans {
		switch value, first := b.Value(span), g.values == 0; g.kind {
		case longSum:
			g.sum.add(g.parseLong(value))
		case longMax, longMin:
			if n := g.parseLong(value); first || (n > g.extreme) == (g.kind == longMax) {
				g.extreme = n
			}
		case stringMax, stringMin:
			if first || (compareUTF16(value, g.text) > 0) == (g.kind == stringMax) {
				g.text = append(g.text[:0], value...)
			}
		case doubleSum:
			g.addDouble(value)
		case uniqueCount:
			if g.MaxUnique <= 0 || len(g.distinct.entries) <= g.MaxUnique {
				g.addDistinct(value, 1)
			}
		case histogram:
			if tab := bytes.LastIndexByte(value, '\t'); tab >= 0 {
				g.addDistinct(value[:tab], g.parseLong(value[tab+1:]))
			} else {
				g.addDistinct(value, 1)
			}
		}
		g.values++
	}
}

func (g *aggregation) parseLong(text []byte) int64 {
	n, err := strconv.ParseInt(string(text), 10, 64)
	if err != nil {
		g.fail("has the value %.100q, which is not a whole number of 64 bits", text)
	}
	return n
}

// addDouble leaves the adding to the reducer, since partial sums would each be rounded.
func (g *aggregation) addDouble(text []byte) {
	if g.Combines {
		g.out.add(g.key, text)
	} else if x, ok := parseDouble(text); ok {
		g.double += x
	} else {
		g.fail("has the value %.100q, which is not a number", text)
	}
}

func (g *aggregation) addDistinct(value []byte, count int64) {
	if g.distinct.add(value, count); g.Combines && g.distinct.size() > combinerTallyBytes {
		g.passOn()
		g.distinct.reset()
	}
}

func (g *aggregation) endGroup() {
	switch {
	case g.values == 0 || g.out.err != nil:
	case g.Combines:
		g.passOn()
	default:
		g.result = g.appendResult(g.result[:0])
		g.out.add(g.key[g.idStart:], g.result)
	}
}

// passOn writes values that the reducer will take as it would those seen so far.
func (g *aggregation) passOn() {
	switch g.kind {
	case doubleSum:
	case longSum:
		g.result = g.result[:0]
		g.passOnTerms(g.sum)
	case uniqueCount:
		for i := range g.distinct.entries {
			g.out.add(g.key, g.distinct.value(&g.distinct.entries[i]))
		}
	case histogram:
		for i := range g.distinct.entries {
			entry := &g.distinct.entries[i]
			g.result = append(append(g.result[:0], g.distinct.value(entry)...), '\t')
			g.passOnTerms(entry.count)
		}
	default:
		g.result = g.appendResult(g.result[:0])
		g.out.add(g.key, g.result)
	}
}

// passOnTerms writes each term of sum after what g.result holds.
func (g *aggregation) passOnTerms(sum total) {
	for prefix, more := len(g.result), true; more; {
		var term int64
		term, more = sum.takeTerm()
		g.result = strconv.AppendInt(g.result[:prefix], term, 10)
		g.out.add(g.key, g.result)
	}
}

func (g *aggregation) appendResult(to []byte) []byte {
	switch g.kind {
	case longSum:
		return strconv.AppendInt(to, g.final(g.sum), 10)
	case longMax, longMin:
		return strconv.AppendInt(to, g.extreme, 10)
	case doubleSum:
		return record.AppendJavaFloat(to, g.double, 64)
	case uniqueCount:
		return strconv.AppendInt(to, int64(len(g.distinct.entries)), 10)
	case histogram:
		return g.appendHistogram(to)
	default:
		return append(to, g.text...)
	}
}

func (g *aggregation) final(sum total) int64 {
	n, fits := sum.value()
	if !fits {
		g.fail(sumTooLarge)
	}
	return n
}

// appendHistogram appends the number of distinct values, and the least, median,
// greatest, mean and standard deviation of their counts.
func (g *aggregation) appendHistogram(to []byte) []byte {
	counts, sum := g.counts[:0], total{}
	for i := range g.distinct.entries {
		counts = append(counts, g.final(g.distinct.entries[i].count))
		sum.add(counts[i])
	}
	g.counts = counts
	slices.Sort(counts)
	n := len(counts)
	mean, squares := float64(g.final(sum))/float64(n), 0.0
	for _, count := range counts {
		gap := float64(count) - mean
		squares += float64(gap * gap) // the conversion forbids a fused multiply-add, which Java lacks
	}
	for _, figure := range [...]int64{int64(n), counts[0], counts[n/2], counts[n-1]} {
		to = append(strconv.AppendInt(to, figure, 10), '\t')
	}
	to = append(record.AppendJavaFloat(to, mean, 64), '\t')
	return record.AppendJavaFloat(to, math.Sqrt(squares/float64(n)), 64)
}
