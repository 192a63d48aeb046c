package shuffle

import "context"

// A crumb is a segment of a few blocks, such as a small file gives. Each of its blocks spans
// much of the key space, so a merge of many crumbs gets most of their records in one window.
const (
	crumbBytes     = 4 * blockSize
	mostCrumbBytes = 16 << 20
	// sweptBytes is how much of them is merged at a time, within the processor's cache.
	sweptBytes = 1 << 20
)

func (p *mergePlan) windowRoom() int64 { return max(leastWindow, p.memory/2/windowCost) }

func (p *mergePlan) hasManyCrumbs(segments []segment) bool {
	var total int64
	for i := range segments {
		if size := segments[i].bytes(); size <= crumbBytes {
			total += size
		}
	}
	return total > min(mostCrumbBytes, p.windowRoom())
}

// sweep is a pass that merges neighbouring crumbs, and leaves other segments as they are.
func (p *mergePlan) sweep(ctx context.Context, segments []segment, file *spillFile) (swept []segment, err error) {
	for len(segments) > 0 {
		n, l, room := 0, load{}, min(sweptBytes, p.windowRoom())
		for ; n < len(segments) && room > 0 && segments[n].bytes() <= crumbBytes && p.fits(l.plus(&segments[n])); n++ {
			l, room = l.plus(&segments[n]), room-segments[n].bytes()
		}
		result := segments[0]
		if n > 1 {
			if result, err = p.mergeInto(ctx, file, segments[:n]); err != nil {
				return nil, err
			}
		}
		swept, segments = append(swept, result), segments[max(1, n):]
	}
	return swept, file.failed("write", file.Park())
}
