// Package bzblock finds and decodes single blocks of bzip2 data.
//
// Go's bzip2 libraries read only whole streams, do not tell where a block ends,
// and refuse the randomised blocks that Hadoop writes for repetitive data.
package bzblock

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sync"
)

const (
	maxBlockSize = 900_000
	maxCodes     = 6
	groupSize    = 50 // how many symbols one selector is for

	// MaxPackedSize allows the longest code for every symbol, and room for the tables.
	MaxPackedSize = maxBlockSize*maxCodeBits/8 + 64<<10
)

var (
	errTables   = errors.New("a block has invalid tables")
	errSymbols  = errors.New("a block has invalid data")
	errChecksum = errors.New("a block does not match its checksum")
)

// Block is a decoded block. It keeps its runs coded until they are read, as they
// can stand for fifty times their size.
type Block struct {
	Checksum uint32
	runReader
}

// decoder is the memory needed only while a block is decoded.
type decoder struct {
	bitReader
	alphabet  []byte // the byte values in use
	selectors []uint8
	codes     [maxCodes]code
	counts    [256]uint32
	unsorter  unsorter
	scratch   [16 << 10]byte
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// Decode decodes and checks the block whose magic starts at the given bit of
// data, and returns the bit after it. It reuses the memory of b.
func (b *Block) Decode(data []byte, bit int) (end int, err error) {
	d := decoders.Get().(*decoder)
	defer func() {
		d.data = nil
		decoders.Put(d)
	}()
	d.bitReader = bitReader{data, bit + MagicBits}
	b.Checksum = uint32(d.read(32))
	randomised, origin := d.read(1) == 1, d.read(24)
	runs := b.runs[:0]
	if err = d.readTables(); err == nil {
		runs, err = d.readSymbols(runs)
	}
	switch {
	case d.at > 8*len(data):
		return 0, io.ErrUnexpectedEOF
	case err != nil:
		return 0, err
	case origin >= len(runs):
		return 0, errSymbols
	}
	d.unsorter.unsort(runs, &d.counts, origin)
	if randomised {
		derandomise(runs)
	}
	if checksum(runs, d.scratch[:]) != b.Checksum {
		return 0, errChecksum
	}
	b.runReader = runReader{runs: runs}
	return d.at, nil
}

func (d *decoder) readTables() error {
	d.readAlphabet()
	codes, selectors := d.read(3), d.read(15)
	if len(d.alphabet) == 0 || codes < 2 || codes > maxCodes || !d.readSelectors(selectors, codes) {
		return errTables
	}
	for i := range codes {
		if !d.readCode(&d.codes[i]) {
			return errTables
		}
	}
	return nil
}

func (d *decoder) readAlphabet() {
	d.alphabet = d.alphabet[:0]
	rows := d.read(16)
	for row := range 16 {
		if rows&(0x8000>>row) == 0 {
			continue
		}
		columns := d.read(16)
		for column := range 16 {
			if columns&(0x8000>>column) != 0 {
				d.alphabet = append(d.alphabet, byte(16*row+column))
			}
		}
	}
}

func (d *decoder) readSelectors(count, codes int) (ok bool) {
	d.selectors = d.selectors[:0]
	recent := [maxCodes]uint8{0, 1, 2, 3, 4, 5}
	for range count {
		rank := 0
		for d.read(1) == 1 {
			if rank++; rank == codes {
				return false
			}
		}
		selector := recent[rank]
		copy(recent[1:], recent[:rank])
		recent[0] = selector
		d.selectors = append(d.selectors, selector)
	}
	return true
}

// readCode reads code lengths, each given as steps up or down from the last.
func (d *decoder) readCode(c *code) (ok bool) {
	var lengths [maxSymbols]uint8
	symbols, length := len(d.alphabet)+2, d.read(5)
	for i := 0; i < symbols; {
		switch {
		case length < 1 || length > maxCodeBits:
			return false
		case d.read(1) == 1:
			length += 1 - 2*d.read(1)
		default:
			lengths[i] = uint8(length)
			i++
		}
	}
	c.build(lengths[:symbols])
	return true
}

// readSymbols appends the last column of the block's sorted rotations to column.
// Symbols 0 and 1 are digits of how often the last byte repeats, the highest ends
// the block, and any other is one more than a byte's rank by recent use.
func (d *decoder) readSymbols(column []byte) ([]byte, error) {
	var recent [256]byte
	copy(recent[:], d.alphabet)
	clear(d.counts[:])
	data, at, endSymbol := d.data, d.at, len(d.alphabet)+1
	repeats, digit := 0, 1
	for _, selector := range d.selectors {
		code := &d.codes[selector]
		for range groupSize {
			bits := int(Bits(data, at, maxCodeBits))
			entry := code.quick[bits>>(maxCodeBits-quickBits)]
			if entry == 0 {
				entry = code.slow(bits)
			}
			at += int(entry & 31)
			if entry == 0 || len(column)+repeats > maxBlockSize {
				d.at = at
				return column, errSymbols
			}
			symbol := int(entry >> 5)
			if symbol < 2 {
				repeats, digit = repeats+digit<<symbol, digit<<1
				continue
			}
			if repeats > 0 {
				column = appendRun(column, recent[0], repeats)
				d.counts[recent[0]] += uint32(repeats)
				repeats, digit = 0, 1
			}
			if symbol == endSymbol {
				d.at = at
				return column, nil
			}
			b := moveToFront(&recent, uint8(symbol-1))
			column = append(column, b)
			d.counts[b]++
		}
	}
	d.at = at
	return column, errSymbols
}

func appendRun(data []byte, b byte, n int) []byte {
	end := len(data) + n
	data = slices.Grow(data, n+8)
	for at := len(data); at < end; at += 8 {
		binary.LittleEndian.PutUint64(data[at:at+8], uint64(b)*0x0101010101010101)
	}
	return data[:end]
}

func moveToFront(recent *[256]byte, rank uint8) byte {
	b := recent[rank]
	if rank < 8 { // most are, and one word holds them
		word, kept := binary.LittleEndian.Uint64(recent[:]), ^uint64(0xff)<<(8*rank)
		binary.LittleEndian.PutUint64(recent[:], word&kept|word<<8&^kept|uint64(b))
		return b
	}
	copy(recent[1:], recent[:rank])
	recent[0] = b
	return b
}
