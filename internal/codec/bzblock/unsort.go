package bzblock

import "slices"

const (
	lanes       = 8
	segmentRows = 512
)

// unsorter undoes the Burrows-Wheeler transform.
//
// The link of each sorted rotation holds its first byte and the row of the rotation
// that starts one byte later. Following the links spells the data, but each step
// waits for a cache miss. So the chain is cut into segments, one starting at every
// row that is a multiple of segmentRows. Several lanes follow a segment each, so
// that their misses overlap, and then the segments are put in order.
type unsorter struct {
	links    []uint32 // row<<8 | byte
	segments []segment
	woven    []byte // a byte from each lane in turn
}

type segment struct {
	first, last int    // in woven
	nextRow     uint32 // where the segment after it starts
}

// unsort turns the last column of the sorted rotations into the rotation in row
// origin. counts says how often each byte occurs.
func (u *unsorter) unsort(column []byte, counts *[256]uint32, origin int) {
	u.link(column, counts)
	u.followSegments()
	row, n := uint32(origin), 0
	for ; n < len(column) && row%segmentRows != 0; n++ {
		column[n], row = byte(u.links[row]), u.links[row]>>8
	}
	for woven := u.woven; n < len(column); {
		s := u.segments[row/segmentRows]
		for at := s.first; at <= s.last && n < len(column); at += lanes {
			column[n] = woven[at]
			n++
		}
		row = s.nextRow
	}
}

func (u *unsorter) link(column []byte, counts *[256]uint32) {
	var next [256]uint32
	for b := 1; b < len(next); b++ {
		next[b] = next[b-1] + counts[b-1]
	}
	links := resize(u.links, len(column))
	for row, b := range column {
		links[next[b]] = uint32(row)<<8 | uint32(b)
		next[b]++
	}
	u.links = links
}

// followSegments ends on any input, because the links are a permutation.
func (u *unsorter) followSegments() {
	links, woven := u.links, u.woven[:0]
	segments := resize(u.segments, (len(links)+segmentRows-1)/segmentRows)
	var rows [lanes]uint32
	var following [lanes]*segment
	for started, finished := 0, 0; finished < len(segments); {
		at := len(woven)
		woven = append(woven, make([]byte, lanes)...)
		for lane := range lanes {
			if following[lane] == nil {
				if started == len(segments) {
					continue
				}
				rows[lane], following[lane] = uint32(started*segmentRows), &segments[started]
				following[lane].first = at + lane
				started++
			}
			link := links[rows[lane]]
			woven[at+lane], rows[lane] = byte(link), link>>8
			if rows[lane]%segmentRows == 0 {
				following[lane].last, following[lane].nextRow = at+lane, rows[lane]
				following[lane] = nil
				finished++
			}
		}
	}
	u.segments, u.woven = segments, woven
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
