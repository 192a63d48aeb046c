package bzblock

import (
	"hash/crc32"
	"math/bits"
)

// runReader expands data in which four equal bytes are followed by a count of more.
type runReader struct {
	runs    []byte
	at      int
	last    byte
	equal   int // how many times last has just been seen
	repeats int // how many more are due
}

// Read fills p as far as the data goes, and returns how far.
func (r *runReader) Read(p []byte) (n int) {
	for n < len(p) {
		switch {
		case r.repeats > 0:
			run := p[n:min(len(p), n+r.repeats)]
			for i := range run {
				run[i] = r.last
			}
			n, r.repeats = n+len(run), r.repeats-len(run)
		case r.at == len(r.runs):
			return n
		case r.equal == 4:
			r.repeats, r.equal = int(r.runs[r.at]), 0
			r.at++
		default:
			n += copy(p[n:], r.literals(len(p)-n))
		}
	}
	return n
}

// literals returns the next bytes that stand for themselves, up to most.
func (r *runReader) literals(most int) []byte {
	data := r.runs[r.at:min(len(r.runs), r.at+most)]
	last, equal := r.last, r.equal
	for i, b := range data {
		if b != last {
			equal = 0
		}
		last = b
		if equal++; equal == 4 {
			data = data[:i+1]
			break
		}
	}
	r.at, r.last, r.equal = r.at+len(data), last, equal
	return data
}

// checksum returns the CRC of the expanded runs. bzip2's is the mirror image of
// the usual one, which the processor can compute.
func checksum(runs, scratch []byte) (crc uint32) {
	r := runReader{runs: runs}
	for n := r.Read(scratch); n > 0; n = r.Read(scratch) {
		for i, b := range scratch[:n] {
			scratch[i] = bits.Reverse8(b)
		}
		crc = crc32.Update(crc, crc32.IEEETable, scratch[:n])
	}
	return bits.Reverse32(crc)
}
