package task

import (
	"bytes"

	"github.com/howdah-mr/howdah/internal/keys"
	"github.com/howdah-mr/howdah/internal/record"
)

// groupCounter is a record.Source that counts the runs of equal keys in another.
type groupCounter struct {
	source   record.Source
	grouping keys.Order // nil compares the keys' bytes
	count    int64

	sortKeys record.Batch
	lastKey  []byte
}

func (g *groupCounter) Next() (*record.Batch, error) {
	batch, err := g.source.Next()
	if err != nil {
		return nil, err
	}
	b := batch
	if g.grouping != nil {
		g.grouping.Encode(&g.sortKeys, batch)
		b = &g.sortKeys
	}
	last := b.Spans[0]
	if g.count == 0 || !bytes.Equal(g.lastKey, b.Key(last)) {
		g.count++
	}
	for _, span := range b.Spans[1:] {
		// The values of one key often share its very bytes.
		if (span.Key != last.Key || span.KeyEnd != last.KeyEnd) && !bytes.Equal(b.Key(span), b.Key(last)) {
			g.count++
		}
		last = span
	}
	g.lastKey = append(g.lastKey[:0], b.Key(last)...)
	return batch, nil
}
