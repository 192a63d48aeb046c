package gofunc

import (
	"errors"
	"io"

	"github.com/howdah-mr/howdah/internal/keys"
	"github.com/howdah-mr/howdah/internal/record"
)

// Cursor steps through a call's input: all of a mapper's records, or those of
// one group after another.
type Cursor struct {
	data  []byte
	spans []record.Span
	at    int // the current record
	end   int // where the batch, or the group within it, ends

	call   *Call
	source record.Source
	ended  bool

	grouped bool
	groups  keys.Groups
	bounds  []int  // where the batch's later groups begin, and then its end
	key     []byte // of the current group
	// Describe, if not nil, words the key of a group for a report.
	Describe func(key []byte) string
	inGroup  bool
}

// Next moves to the next record, of the group if there are groups.
func (c *Cursor) Next() bool {
	c.at++
	return c.at < c.end && !c.call.poked.Load() || c.advance()
}

func (c *Cursor) advance() bool {
	if c.call.counts && !c.grouped {
		c.call.taken.Add(1)
	}
	c.call.Beat()
	if c.at < c.end {
		return true
	}
	if c.end == len(c.spans) {
		c.load()
	}
	if c.at < c.end {
		return true
	}
	c.at = c.end - 1
	return false
}

// load moves to the start of the next batch.
func (c *Cursor) load() {
	c.data, c.spans, c.at, c.end = nil, nil, 0, 0
	if c.ended {
		return
	}
	var batch *record.Batch
	err := c.call.fenced(func() (err error) {
		batch, err = c.source.Next()
		return err
	})
	if c.ended = err != nil; errors.Is(err, io.EOF) {
		return
	} else if err != nil {
		c.call.exit(err)
	}
	c.data, c.spans, c.end = batch.Data, batch.Spans, len(batch.Spans)
	if c.grouped {
		bounds := c.groups.Bounds(batch)
		c.end, c.bounds = bounds[0], bounds[1:]
	}
}

// NextGroup passes what is left of the group, and moves to just before the next.
func (c *Cursor) NextGroup() bool {
	c.inGroup = false
	if c.call.poked.Load() {
		if c.call.counts {
			c.call.taken.Add(1)
		}
		c.call.Beat()
	}
	for c.end == len(c.spans) {
		if c.load(); c.ended {
			c.at = -1
			return false
		}
	}
	first := c.spans[c.end]
	c.key = append(c.key[:0], c.data[first.Key:first.KeyEnd]...)
	c.at, c.end, c.bounds, c.inGroup = c.end-1, c.bounds[0], c.bounds[1:], true
	return true
}

// GroupKey returns the key of the group's first record. It is valid until NextGroup.
func (c *Cursor) GroupKey() []byte { return c.key }

// Key returns the current record's key. It is valid until Next.
func (c *Cursor) Key() []byte { return c.data[c.spans[c.at].Key:c.spans[c.at].KeyEnd] }

// Value returns the current record's value. It is valid until Next.
func (c *Cursor) Value() []byte { return c.data[c.spans[c.at].Value:c.spans[c.at].ValueEnd] }

func (c *Cursor) onRecord() bool { return 0 <= c.at && c.at < c.end }
