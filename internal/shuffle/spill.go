package shuffle

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/howdah-mr/howdah/internal/codec"
	"github.com/howdah-mr/howdah/internal/diskio"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// compressedFlag marks the length of a block that is stored compressed.
const compressedFlag = 1 << 31

var errDamaged = errors.New("a block does not match its checksum")

func checksum(payload []byte) int {
	return int(crc32.Checksum(payload, crc32.MakeTable(crc32.Castagnoli)))
}

// spillFile is an append-only file of blocks that has no name, so that it
// cannot outlive the process. It has one writer at a time and many readers.
type spillFile struct {
	*diskio.Writer
	dir    string
	codec  *codec.Codec // nil for none
	levels codec.Levels
	packed []byte
}

// append writes blocks, filling in their checksums, and counts their records.
func (f *spillFile) append(blocks []byte) (records int64, err error) {
	f.packed = f.packed[:0]
	for rest := blocks; len(rest) > 0; {
		block := rest
		var payload []byte
		payload, rest = firstBlock(block)
		records += countRecords(payload)
		if f.codec != nil {
			f.pack(payload)
		} else {
			putWord(block, wordSize, checksum(payload))
		}
	}
	if f.codec != nil {
		blocks = f.packed
	}
	_, err = f.Write(blocks)
	return records, f.failed("write", err)
}

func (f *spillFile) pack(payload []byte) {
	header := len(f.packed)
	f.packed = f.codec.Compress(append(f.packed, make([]byte, headerSize)...), payload, f.levels)
	stored := f.packed[header+headerSize:]
	putWord(f.packed, header, compressedFlag|len(stored))
	putWord(f.packed, header+wordSize, checksum(stored))
}

func (f *spillFile) failed(action string, err error) error {
	if err == nil {
		return nil
	}
	return &DiskError{Action: action, Dir: f.dir, Err: err}
}

// DiskError reports a failure to keep map output in a scratch directory.
type DiskError struct {
	Action, Dir string
	Err         error
}

func (e *DiskError) Error() string {
	return fmt.Sprintf("cannot %s spilled map output in %s: %v", e.Action, e.Dir, vfs.WithoutPath(e.Err)) // the file has no name any more
}

func (e *DiskError) Unwrap() error { return e.Err }

// spillReader reads and checks the blocks of one extent of a spill file.
type spillReader struct {
	file   *spillFile
	stream *diskio.Reader
	left   int64
	header [headerSize]byte
	packed []byte
}

// readBlock returns the next payload, reusing the memory of into.
func (r *spillReader) readBlock(into []byte) (payload []byte, err error) {
	defer func() { err = r.file.failed("read", err) }()
	if _, err := io.ReadFull(r.stream, r.header[:]); err != nil {
		return nil, err
	}
	length := word(r.header[:], 0)
	compressed := length&compressedFlag != 0
	length &^= compressedFlag
	if r.left -= int64(headerSize + length); r.left < 0 || length == 0 || compressed != (r.file.codec != nil) {
		return nil, errDamaged
	}
	stored := into
	if compressed {
		stored = r.packed
	}
	stored = slices.Grow(stored[:0], max(length, blockSize))[:length]
	if _, err := io.ReadFull(r.stream, stored); err != nil {
		return nil, err
	}
	if checksum(stored) != word(r.header[:], wordSize) {
		return nil, errDamaged
	}
	if !compressed {
		return stored, nil
	}
	r.packed = stored
	return r.file.codec.Decompress(into[:0], stored, math.MaxInt32)
}
