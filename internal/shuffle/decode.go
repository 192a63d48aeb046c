package shuffle

import (
	"encoding/binary"
	"slices"

	"github.com/howdah-mr/howdah/internal/record"
)

// decoder makes batches of blocks, pointing into them.
type decoder struct {
	wrapped bool // values hold the real keys: see block.go

	batch        record.Batch // Data is the current blocks
	at, blockEnd int
	last         record.Span
	repeats      int // of last, still to be returned
}

// decodeAll returns the records of a blockSource.
func decodeAll(from blockSource, wrapped bool) record.Source {
	d := &decoder{wrapped: wrapped}
	return record.SourceFunc(func() (*record.Batch, error) {
		for d.spent() {
			blocks, err := from.nextBlocks()
			if err != nil {
				return nil, err
			}
			d.load(blocks)
		}
		return d.next(), nil
	})
}

func (d *decoder) load(blocks []byte) { d.batch.Data, d.at, d.blockEnd = blocks, 0, 0 }

func (d *decoder) spent() bool { return d.at == len(d.batch.Data) && d.repeats == 0 }

func (d *decoder) next() *record.Batch {
	if d.batch.Spans == nil {
		d.batch.Spans = make([]record.Span, record.BatchRecords)
	}
	d.batch.Spans = d.batch.Spans[:d.decode(d.batch.Spans[:record.BatchRecords])]
	if d.wrapped {
		for i := range d.batch.Spans {
			s := &d.batch.Spans[i]
			key, value := unwrapKey(d.batch.Data, int(s.Value))
			s.Key, s.KeyEnd, s.Value = uint32(key), uint32(value), uint32(value)
		}
	}
	return &d.batch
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

// unwrapKey returns where the real key lies in the wrapped value at the given position.
func unwrapKey(data []byte, at int) (start, end int) {
	length, width := binary.Uvarint(data[at:])
	return at + width, at + width + int(length)
}
