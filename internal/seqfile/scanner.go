package seqfile

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/howdah-mr/howdah/internal/record"
)

// scanner cuts a split into chunks. It checks sync marks and outer sizes, and
// leaves the contents to a decoder.
type scanner struct {
	header
	in    *record.Window
	end   int64 // a mark from here on belongs to another split
	limit record.Limit
}

// blockAllowance is how far a block may outgrow the limit on a record, since it
// holds others too: twice the usual size of a block.
const blockAllowance = 2 * defaultBlockSize

// findMark moves to the next sync mark, or beyond the split if it has none.
func (s *scanner) findMark() error {
	for s.in.Offset() < s.end {
		data, err := s.in.Peek(markSize)
		if err != nil {
			return err
		}
		if at := bytes.Index(data, s.mark); at >= 0 {
			s.in.Skip(at)
			break
		}
		if s.in.Ended() {
			s.in.Skip(len(data))
			break
		}
		s.in.Skip(len(data) - markSize + 1)
	}
	return nil
}

// next fills c, or returns io.EOF.
func (s *scanner) next(c *chunk) error {
	for {
		data, err := s.in.Peek(markSize)
		switch {
		case err != nil:
			return err
		case len(data) == 0:
			return io.EOF
		case !s.block && !bytes.HasPrefix(data, []byte(syncEscape)):
			return s.frames(c)
		case !bytes.HasPrefix(data, s.mark):
			// Checked even beyond the split, whose neighbour would not find it.
			return damage(s.in.Offset(), "a sync mark is wrong or incomplete")
		case s.in.Offset() >= s.end:
			return io.EOF
		case s.block:
			return s.oneBlock(c)
		}
		s.in.Skip(markSize)
	}
}

func (s *scanner) need(size int, what string) ([]byte, error) {
	data, err := s.in.Peek(size)
	if err == nil && len(data) < size {
		err = damage(s.in.Offset(), "the SequenceFile ends inside this %s", what)
	}
	return data, err
}

// frames takes one frame, and those after it that are buffered and well-formed.
func (s *scanner) frames(c *chunk) error {
	data, err := s.need(frameHead, "record")
	if err != nil {
		return err
	}
	longest := s.limit.Bytes + 2*maxVarint
	size, keySize := frameSizes(data)
	if keySize < 0 || keySize > size {
		return damage(s.in.Offset(), "a record of %d bytes has a key of %d", size, keySize)
	}
	if size > longest {
		return &record.TooLongError{Offset: s.in.Offset(), Limit: s.limit}
	}
	if data, err = s.need(frameHead+size, "record"); err != nil {
		return err
	}
	taken := frameHead + size
	for taken < chunkSize && taken+frameHead <= len(data) {
		size, keySize = frameSizes(data[taken:])
		if keySize < 0 || keySize > size || size > min(longest, len(data)-taken-frameHead) {
			break
		}
		taken += frameHead + size
	}
	s.take(c, data[:taken])
	return nil
}

func frameSizes(frame []byte) (size, keySize int) {
	both := binary.BigEndian.Uint64(frame)
	return int(int32(both >> 32)), int(int32(both))
}

func (s *scanner) oneBlock(c *chunk) error {
	taken := markSize
	varint := func() (int64, error) {
		data, err := s.need(taken+1, "block")
		if err == nil {
			data, err = s.need(taken+record.VarintWidth(data[taken]), "block")
		}
		if err != nil {
			return 0, err
		}
		n, width := record.Varint(data[taken:])
		if taken += width; n < 0 {
			return 0, damage(s.in.Offset(), "a block gives %d as a size", n)
		}
		return n, nil
	}
	var err error
	if c.records, err = varint(); err != nil {
		return err
	}
	for i := range c.sections {
		size, err := varint()
		if err != nil {
			return err
		}
		if size > int64(s.limit.Bytes+blockAllowance-taken) {
			return &record.TooLongError{Offset: s.in.Offset(), Limit: s.limit}
		}
		c.sections[i] = extent{taken, taken + int(size)}
		taken += int(size)
	}
	data, err := s.need(taken, "block")
	if err == nil {
		s.take(c, data[:taken])
	}
	return err
}

func (s *scanner) take(c *chunk, data []byte) {
	c.offset, c.stored = s.in.Offset(), append(c.stored[:0], data...)
	s.in.Skip(len(data))
}
