package shuffle

import (
	"encoding/binary"
	"slices"

	"github.com/howdah-mr/howdah/internal/record"
)

// decoder is a record.Source of the records in a blockSource. Its batches point
// into the blocks.
type decoder struct {
	from    blockSource
	wrapped bool // values hold the real keys: see block.go

	batch        record.Batch // Data is the current blocks
	at, blockEnd int
	last         record.Span
	repeats      int // of last, still to be returned
}

func newDecoder(from blockSource, wrapped bool) *decoder {
	return &decoder{from: from, wrapped: wrapped}
}

func (d *decoder) Next() (*record.Batch, error) {
	for d.at == len(d.batch.Data) && d.repeats == 0 {
		blocks, err := d.from.nextBlocks()
		if err != nil {
			return nil, err
		}
		d.batch.Data, d.at, d.blockEnd = blocks, 0, 0
	}
	if d.batch.Spans == nil {
		d.batch.Spans = make([]record.Span, record.BatchRecords)
	}
	d.batch.Spans = d.batch.Spans[:d.decode(d.batch.Spans[:record.BatchRecords])]
	if d.wrapped {
		for i := range d.batch.Spans {
			s := &d.batch.Spans[i]
			length, width := binary.Uvarint(d.batch.Data[s.Value:])
			s.Key = s.Value + uint32(width)
			s.KeyEnd = s.Key + uint32(length)
			s.Value = s.KeyEnd
		}
	}
	return &d.batch, nil
}

// decode fills spans as far as the current blocks go, and returns how far.
func (d *decoder) decode(spans []record.Span) int {
	data, at, blockEnd, last, repeats := d.batch.Data, d.at, d.blockEnd, d.last, d.repeats
	n := 0
	for ; n < len(spans); n++ {
		if repeats > 0 {
			spans[n] = last
			repeats--
			continue
		}
		if at == blockEnd {
			if at == len(data) {
				break
			}
			blockEnd = at + headerSize + word(data, at)
			at += headerSize
		}
		switch tag := word(data, at); tag & flagMask {
		case 0:
			key := at + headSize
			value := key + word(data, at+wordSize)
			at = value + tag
			last = record.Span{Key: uint32(key), KeyEnd: uint32(value), Value: uint32(value), ValueEnd: uint32(at)}
		case followerFlag:
			last.Value = uint32(at + wordSize)
			at += wordSize + tag&lengthMask
			last.ValueEnd = uint32(at)
		default:
			repeats = tag&lengthMask - 1
			at += wordSize
		}
		spans[n] = last
	}
	d.at, d.blockEnd, d.last, d.repeats = at, blockEnd, last, repeats
	return n
}

// wrap makes sortKeys, fresh from a keys.Order, carry b's records as its values.
func wrap(sortKeys, b *record.Batch) {
	need := len(sortKeys.Data) + record.ShortCopy
	for _, s := range b.Spans {
		need += binary.MaxVarintLen32 + spanSize(s)
	}
	at := len(sortKeys.Data)
	data := slices.Grow(sortKeys.Data, need-at)[:need]
	for i, s := range b.Spans {
		sortKeys.Spans[i].Value = uint32(at)
		at += binary.PutUvarint(data[at:], uint64(s.KeyEnd-s.Key))
		at = record.Move(data, at, b.Data, int(s.Key), int(s.KeyEnd))
		at = record.Move(data, at, b.Data, int(s.Value), int(s.ValueEnd))
		sortKeys.Spans[i].ValueEnd = uint32(at)
	}
	sortKeys.Data = data
}
