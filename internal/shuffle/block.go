// Package shuffle carries records from maps to reduces in key order.
//
// A map adds records to a buffer. A full buffer is sorted and becomes a run:
// an immutable sequence of blocks, indexed by partition, that a Store keeps in
// memory while the budget lasts and on disk after that. A reduce merges its
// partition of every run by cutting the key space into windows that fit in the
// processor's cache and sorting each window, on as many cores as there are.
//
// Only bytes are compared. The rule for equal keys is that they keep their
// order: within a run the order of emission, and between runs the order in
// which the runs are given.
package shuffle

import "encoding/binary"

// A block is a header and then items. The first item is always a head.
//
//	header    payload length, checksum (on disk only)
//	head      value length, key length, key, value
//	follower  followerFlag + value length, value     another value of the last key
//	repeat    repeatFlag + count                     the last record, count more times
//
// Every number is a little-endian uint32. Keys lack the prefix of their run.
// When the job has a keys.Order, the key
// is the sort key and the value is the real key's length as a varint, that key and
// the value.
const (
	wordSize   = 4
	headerSize = 2 * wordSize
	headSize   = 2 * wordSize

	followerFlag = 1 << 31
	repeatFlag   = 1 << 30
	flagMask     = followerFlag | repeatFlag
	lengthMask   = repeatFlag - 1

	// blockSize is the payload at which a block ends. A merge takes whole blocks
	// unread and searches one per run, so they are small.
	blockSize = 4 << 10
)

func word(data []byte, at int) int { return int(binary.LittleEndian.Uint32(data[at : at+wordSize])) }

func putWord(data []byte, at, n int) { binary.LittleEndian.PutUint32(data[at:at+wordSize], uint32(n)) }

func appendWord(data []byte, n int) []byte { return binary.LittleEndian.AppendUint32(data, uint32(n)) }

// headKey returns the key of the head at the start of items.
func headKey(items []byte) []byte { return items[headSize : headSize+word(items, wordSize)] }

// itemEnd returns where the item that starts at the given position ends.
func itemEnd(items []byte, at int) int {
	switch tag := word(items, at); tag & flagMask {
	case 0:
		return headEnd(items, at)
	case followerFlag:
		return at + wordSize + tag&lengthMask
	default:
		return at + wordSize
	}
}

func headEnd(items []byte, at int) int {
	lengths := binary.LittleEndian.Uint64(items[at : at+headSize])
	return at + headSize + int(uint32(lengths)) + int(lengths>>32)
}

// groupEnd returns where the head at the given position and its followers end.
func groupEnd(items []byte, at int) int {
	at = headEnd(items, at)
	for at < len(items) && word(items, at)&flagMask != 0 {
		at = itemEnd(items, at)
	}
	return at
}

// firstBlock returns the payload of the first of blocks, and the other blocks.
func firstBlock(blocks []byte) (payload, rest []byte) {
	end := headerSize + word(blocks, 0)
	return blocks[headerSize:end], blocks[end:]
}

func countRecords(items []byte) (records int64) {
	for at := 0; at < len(items); at = itemEnd(items, at) {
		if tag := word(items, at); tag&repeatFlag != 0 {
			records += int64(tag & lengthMask)
		} else {
			records++
		}
	}
	return records
}

// blockSource yields blocks in order, several at a time.
type blockSource interface {
	// nextBlocks returns whole blocks, valid until the next call, or io.EOF.
	nextBlocks() ([]byte, error)
}
