package javaregexp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

type runeRange struct{ low, high rune }

// runeSet is a set of characters, as rising ranges that do not overlap. Classes
// are worked out as sets because Go's can be neither nested nor intersected.
type runeSet []runeRange

// ranges makes a set of the first and last character of each range.
func ranges(pairs string) (set runeSet) {
	for pair := range slices.Chunk([]rune(pairs), 2) {
		set = append(set, runeRange{pair[0], pair[1]})
	}
	return set
}

func tableSet(table *unicode.RangeTable) runeSet {
	var set runeSet
	add := func(low, high, stride rune) {
		if stride == 1 {
			set = append(set, runeRange{low, high})
			return
		}
		for r := low; r <= high; r += stride {
			set = append(set, runeRange{r, r})
		}
	}
	for _, r := range table.R16 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	for _, r := range table.R32 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	return set
}

// union allows other to be in any order.
func (s runeSet) union(other runeSet) runeSet {
	all := slices.Concat(s, other)
	slices.SortFunc(all, func(a, b runeRange) int { return cmp.Compare(a.low, b.low) })
	merged := runeSet{}
	for _, r := range all {
		if last := len(merged) - 1; last >= 0 && r.low <= merged[last].high+1 {
			merged[last].high = max(merged[last].high, r.high)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (s runeSet) negated() runeSet {
	gaps, next := runeSet{}, rune(0)
	for _, r := range s {
		if r.low > next {
			gaps = append(gaps, runeRange{next, r.low - 1})
		}
		next = r.high + 1
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, runeRange{next, unicode.MaxRune})
	}
	return gaps
}

func (s runeSet) intersection(other runeSet) runeSet {
	return s.negated().union(other.negated()).negated()
}

// String returns the set as a class in Go's syntax.
func (s runeSet) String() string {
	if len(s) == 0 {
		return `[^\s\S]`
	}
	var members strings.Builder
	for _, r := range s {
		fmt.Fprintf(&members, `\x{%x}-\x{%x}`, r.low, r.high)
	}
	return "[" + members.String() + "]"
}
