package codec

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"math/bits"
	"sync"

	"github.com/howdah-mr/howdah/internal/codec/bzblock"
)

const (
	bzip2Name       = "bzip2"
	bzip2HeaderSize = len("BZh9")
	wholeFile       = math.MaxInt64 / 16 // an offset that can still be counted in bits
)

var (
	errBzip2Header   = errors.New("invalid header")
	errBzip2Magic    = errors.New("no block starts where the last one ended")
	errBzip2Checksum = errors.New("a stream does not match its checksum")
	errSplitEnd      = errors.New("the next block is another split's")
)

// SplitReader decodes the blocks of a bzip2 file that start in a range of bytes.
//
// A block starts with a magic number, at any bit, and nothing says where it ends.
// So the reader decodes in parallel from each magic that it sees ahead, but only
// uses a result that starts where the block before it ended. A magic that is mere
// data does no harm.
//
// In the middle of a file there is no block before, and the reader starts at the
// first magic that decodes to its checksum. That may pass over a damaged block,
// which the split before will meet, provided that it reads on after ReadBeyond.
type SplitReader struct {
	window window
	end    int64 // no block from this byte on is the split's own
	beyond bool

	at       int64 // the bit at which to go on
	adrift   bool  // at is not known to be the start of anything
	atHeader bool
	checksum uint32 // of the stream so far
	checking bool   // the stream was read from its start

	current *candidate
	ahead   []*candidate // in order, with none left out
	err     error
}

// candidate is an attempt to decode a block at a magic number.
type candidate struct {
	bzblock.Block
	start, end int64 // in bits
	err        error
	done       sync.WaitGroup
}

var candidates = sync.Pool{New: func() any { return new(candidate) }}

func (c *candidate) release() {
	c.done.Wait()
	candidates.Put(c)
}

// NewSplitReader reads the bytes from start to end of a bzip2 file. The file is
// positioned at start, and may be read past end.
func NewSplitReader(file io.Reader, start, end int64) *SplitReader {
	// As in Hadoop, the first block is the first split's, however short that is.
	const afterFirstMagic = int64(bzip2HeaderSize) + 1
	r := &SplitReader{window: window{file: file, base: start}, end: max(end, afterFirstMagic), atHeader: start == 0}
	if start > 0 {
		r.at, r.adrift = 8*max(start, afterFirstMagic), true
	}
	return r
}

func newMemorySplitReader(file []byte) *SplitReader {
	return &SplitReader{window: window{data: file, err: io.EOF}, end: wholeFile, atHeader: true}
}

// Read returns io.EOF after the split's last block.
func (r *SplitReader) Read(p []byte) (int, error) {
	for r.err == nil && len(p) > 0 {
		if r.current != nil {
			if n := r.current.Read(p); n > 0 {
				return n, nil
			}
			r.current.release()
			r.current = nil
		}
		if r.adrift {
			r.err = r.findBlock()
		} else {
			r.err = r.nextBlock()
		}
		if failure := r.window.err; failure != nil && failure != io.EOF {
			r.err = failure
		}
	}
	if errors.Is(r.err, errSplitEnd) {
		return 0, io.EOF
	}
	return 0, r.err
}

// ReadBeyond lets Read go on after io.EOF, to finish a record in the blocks of
// later splits. A split in which no block starts has nothing to finish.
func (r *SplitReader) ReadBeyond() {
	if r.beyond = true; errors.Is(r.err, errSplitEnd) {
		r.err = nil
	}
}

// Close waits for the blocks being decoded. It does not close the file.
func (r *SplitReader) Close() error {
	r.release()
	return nil
}

func (r *SplitReader) release() {
	if r.current != nil {
		r.current.release()
	}
	for _, c := range r.ahead {
		c.release()
	}
	*r = SplitReader{err: fs.ErrClosed}
}

// findBlock moves to the first sound block of the split.
func (r *SplitReader) findBlock() error {
	for r.at < 8*r.end && len(r.window.bytes(r.at/8, 1)) > 0 {
		r.window.dropBefore(r.at / 8)
		var found bool
		if r.at, found = r.window.findMagic(r.at, 8*r.end); !found {
			continue
		}
		if r.decodeBlock() == nil {
			r.adrift = false
			return nil
		}
		r.at++
	}
	return io.EOF
}

// nextBlock moves to the block that follows, over the ends and starts of streams.
func (r *SplitReader) nextBlock() error {
	for {
		r.window.dropBefore(r.at / 8)
		if r.atHeader {
			if err := r.readHeader(); err != nil {
				return err
			}
		}
		mark, bit := r.window.bytes(r.at/8, bzblock.MarkBits/8+1), int(r.at%8)
		if 8*len(mark) < bit+bzblock.MarkBits {
			return r.damage(io.ErrUnexpectedEOF)
		}
		switch bzblock.Bits(mark, bit, bzblock.MagicBits) {
		case bzblock.Magic:
			if r.at/8 >= r.end && !r.beyond {
				return errSplitEnd
			}
			return r.decodeBlock()
		case bzblock.EndMagic:
			if r.checking && uint32(bzblock.Bits(mark, bit+bzblock.MagicBits, 32)) != r.checksum {
				return r.damage(errBzip2Checksum)
			}
			r.at, r.atHeader = (r.at+bzblock.MarkBits+7)&^7, true
		default:
			return r.damage(errBzip2Magic)
		}
	}
}

func (r *SplitReader) readHeader() error {
	switch header := r.window.bytes(r.at/8, bzip2HeaderSize); {
	case len(header) == 0 && r.at > 0:
		return io.EOF
	case len(header) < bzip2HeaderSize:
		return r.damage(io.ErrUnexpectedEOF)
	case string(header[:3]) != "BZh" || header[3] < '1' || header[3] > '9':
		return r.damage(errBzip2Header)
	}
	r.at += 8 * int64(bzip2HeaderSize)
	r.atHeader, r.checksum, r.checking = false, 0, true
	return nil
}

// decodeBlock makes the block whose magic is at r.at the current one.
func (r *SplitReader) decodeBlock() error {
	for len(r.ahead) > 0 && r.ahead[0].start < r.at {
		r.ahead[0].release()
		r.ahead = r.ahead[1:]
	}
	if len(r.ahead) == 0 {
		r.startCandidate(r.at)
	}
	r.lookAhead()
	c := r.ahead[0]
	r.ahead = r.ahead[1:]
	if c.done.Wait(); c.err != nil {
		defer c.release()
		return r.damage(c.err)
	}
	r.current, r.at, r.checksum = c, c.end, bits.RotateLeft32(r.checksum, 1)^c.Checksum
	return nil
}

// lookAhead starts more candidates, up to the first that is past the split.
func (r *SplitReader) lookAhead() {
	for len(r.ahead) < blocksInFlight() {
		last := r.ahead[len(r.ahead)-1].start
		if last/8 >= r.end {
			return
		}
		next, found := r.window.findMagic(last+1, math.MaxInt64)
		if !found {
			return
		}
		r.startCandidate(next)
	}
}

func (r *SplitReader) startCandidate(start int64) {
	c := candidates.Get().(*candidate)
	c.start = start
	data := r.window.bytes(start/8, bzblock.MaxPackedSize)
	onSpareCore(&c.done, func() {
		end, err := c.Decode(data, int(start%8))
		c.end, c.err = start&^7+int64(end), err
	})
	r.ahead = append(r.ahead, c)
}

func (r *SplitReader) damage(err error) error { return &DamageError{bzip2Name, r.at / 8, err} }
