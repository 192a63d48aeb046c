package builtin

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// maxField keeps a range from padding each record with gigabytes of empty fields.
const maxField = 1<<20 - 1

// Selection is the fields that make a key or a value. They count from 0.
type Selection struct {
	ranges []fieldRange
	// After the ranges come the fields that a record has from restFrom on, if HasRest.
	HasRest  bool
	restFrom int
}

type fieldRange struct{ first, last int }

// IsEmpty reports whether no field is selected.
func (s Selection) IsEmpty() bool { return len(s.ranges) == 0 && !s.HasRest }

// ParseSelection reads a comma list of N, N-M, -M and N-, as Hadoop does: a
// range that runs backwards is empty, and the last open one wins.
func ParseSelection(list string) (s Selection, err error) {
	for item := range strings.SplitSeq(list, ",") {
		if item == "" {
			continue
		}
		from, to, isRange := strings.Cut(item, "-")
		from = cmp.Or(from, "0")
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(cmp.Or(to, from))
		switch {
		case firstErr != nil || lastErr != nil || last < 0 || max(first, last) > maxField:
			return s, fmt.Errorf("%q is not of the form N, N-M or N-, with numbers from 0 to %d", item, maxField)
		case isRange && to == "":
			s.HasRest, s.restFrom = true, first
		case first <= last:
			s.ranges = append(s.ranges, fieldRange{first, last})
		}
	}
	return s, nil
}
