package builtin

import (
	"github.com/howdah-mr/howdah/internal/keys"
	"github.com/howdah-mr/howdah/internal/record"
)

// groupReducer takes one group of records after another.
type groupReducer interface {
	startGroup(key []byte)
	// add is given the group's records in one or more pieces, which may be empty.
	add(b *record.Batch, spans []record.Span)
	// endGroup is also called before the first group.
	endGroup()
}

// reduce passes the groups of in, which may span batches, to r.
func (o *output) reduce(in record.Source, grouping keys.Order, r groupReducer) error {
	groups := keys.Groups{Order: grouping}
	return o.transform(in, func(b *record.Batch) {
		bounds := groups.Bounds(b)
		r.add(b, b.Spans[:bounds[0]])
		for i, start := range bounds[:len(bounds)-1] {
			r.endGroup()
			r.startGroup(b.Key(b.Spans[start]))
			r.add(b, b.Spans[start:bounds[i+1]])
		}
	}, r.endGroup)
}
