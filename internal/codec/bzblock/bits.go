package bzblock

import "encoding/binary"

// Each block starts with a mark, and so does the end of a stream: a magic number
// and a 32-bit checksum.
const (
	Magic     = 0x314159265359
	EndMagic  = 0x177245385090
	MagicBits = 48
	MarkBits  = MagicBits + 32
)

// Bits returns n bits of data, up to 57, from the given bit. Zeros follow the data.
func Bits(data []byte, bit, n int) uint64 {
	if at := bit >> 3; at+8 <= len(data) {
		return binary.BigEndian.Uint64(data[at:]) << (bit & 7) >> (64 - n)
	}
	var tail [8]byte
	copy(tail[:], data[min(bit>>3, len(data)):])
	return binary.BigEndian.Uint64(tail[:]) << (bit & 7) >> (64 - n)
}

// Find returns the first bit from the given one at which Magic starts, or -1.
func Find(data []byte, from int) int {
	// However Magic is shifted, it fills its second byte, which tells the shift.
	var shiftPlusOne [256]uint8
	for shift := range uint8(8) {
		shiftPlusOne[byte(uint64(Magic)>>(32+shift))] = shift + 1
	}
	for i := from/8 + 1; i < len(data); i++ {
		if s := shiftPlusOne[data[i]]; s != 0 {
			if bit := 8*(i-1) + int(s-1); bit >= from && Bits(data, bit, MagicBits) == Magic {
				return bit
			}
		}
	}
	return -1
}

type bitReader struct {
	data []byte
	at   int
}

func (r *bitReader) read(n int) int {
	r.at += n
	return int(Bits(r.data, r.at-n, n))
}
