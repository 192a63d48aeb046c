package builtin

import (
	"math"
	"math/bits"
)

// total adds 64-bit integers in 128 bits. Only a final sum can then be too
// large, whatever the order of its terms and wherever a combiner cut them.
type total struct {
	high int64
	low  uint64
}

func (t *total) add(n int64) {
	var carry uint64
	t.low, carry = bits.Add64(t.low, uint64(n), 0)
	t.high += n>>63 + int64(carry)
}

// value returns the sum, and whether it fits.
func (t total) value() (int64, bool) { return int64(t.low), t.high == int64(t.low)>>63 }

// takeTerm removes as much of the sum as fits in 64 bits, and reports whether
// any is left. It is how a combiner passes on a sum that may yet come back in range.
func (t *total) takeTerm() (term int64, more bool) {
	term, fits := t.value()
	if fits {
		*t = total{}
		return term, false
	}
	term = math.MaxInt64
	if t.high < 0 {
		term = -term
	}
	t.add(-term)
	return term, true
}
