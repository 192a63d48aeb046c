package bzblock

const (
	maxCodeBits = 20
	quickBits   = 10
	maxSymbols  = 258
)

// code decodes a canonical Huffman code.
type code struct {
	// quick maps the next quickBits to symbol<<5 | length, or to 0 for a longer code.
	quick [1 << quickBits]uint16
	// Padded to maxCodeBits, the codes of length n lie from limit[n-1] up to
	// limit[n]. Their symbols are in sorted, from first[n] on.
	limit, first [maxCodeBits + 2]int
	sorted       [maxSymbols]uint16
}

// build makes the code. If the lengths fit no code it decodes nothing, since a
// block may carry such a table without using it.
func (c *code) build(lengths []uint8) {
	*c = code{}
	var counts [maxCodeBits + 1]int
	for _, n := range lengths {
		counts[n]++
	}
	for n := 1; n <= maxCodeBits; n++ {
		c.limit[n] = c.limit[n-1] + counts[n]<<(maxCodeBits-n)
		c.first[n+1] = c.first[n] + counts[n]
	}
	if c.limit[maxCodeBits] > 1<<maxCodeBits {
		*c = code{}
		return
	}
	next := c.first
	for symbol, n := range lengths {
		c.sorted[next[n]] = uint16(symbol)
		if n <= quickBits {
			width := 1 << (quickBits - n)
			from := c.limit[n-1]>>(maxCodeBits-quickBits) + (next[n]-c.first[n])*width
			for i := range width {
				c.quick[from+i] = uint16(symbol)<<5 | uint16(n)
			}
		}
		next[n]++
	}
}

// slow is like an entry of quick, for a long code at the top of maxCodeBits bits.
func (c *code) slow(bits int) uint16 {
	for n := quickBits + 1; n <= maxCodeBits; n++ {
		if bits < c.limit[n] {
			return c.sorted[c.first[n]+(bits-c.limit[n-1])>>(maxCodeBits-n)]<<5 | uint16(n)
		}
	}
	return 0
}
