package codec

import (
	"cmp"
	"io"
	"math/bits"
	"sync"

	"github.com/dsnet/compress/bzip2"

	"github.com/howdah-mr/howdah/internal/codec/bzblock"
)

func bzip2Level(l Levels) int { return cmp.Or(l.Bzip2, bzip2.BestCompression) }

type bzip2Encoder struct {
	*bzip2.Writer
	out appender
}

var bzip2Encoders [bzip2.BestCompression + 1]sync.Pool

func compressBzip2(dst, src []byte, l Levels) []byte {
	dst, _ = appendBzip2(dst, src, bzip2Level(l))
	return dst
}

// appendBzip2 appends a whole stream, and reports whether src overflowed a block.
func appendBzip2(dst, src []byte, level int) (_ []byte, overflowed bool) {
	pool := &bzip2Encoders[level]
	e, ok := pool.Get().(*bzip2Encoder)
	if !ok {
		e = &bzip2Encoder{Writer: must(bzip2.NewWriter(nil, &bzip2.WriterConfig{Level: level}))}
	}
	defer pool.Put(e)
	e.out = dst
	check(e.Reset(&e.out))
	must(e.Write(src))
	overflowed = e.OutputOffset > 0
	check(e.Close())
	return e.out.take(), overflowed
}

func newBzip2Writer(out io.Writer, l Levels) io.WriteCloser {
	// bzip2 first codes runs, which can make data longer by up to a quarter. With
	// a little slack a second block is rare, and there is never a third.
	level := bzip2Level(l)
	return newBlockWriter(out, &bzip2Framing{level: level}, level*98_000, 0)
}

// bzip2Framing splices the blocks of many streams into one, bit by bit, because
// some readers silently stop at the end of the first stream.
type bzip2Framing struct {
	level    int
	checksum uint32
	out      []byte
	pending  uint64 // its low pendingN bits do not fill a byte yet
	pendingN int
}

func (f *bzip2Framing) pack(b *block) {
	var overflowed bool
	b.packed, overflowed = appendBzip2(b.packed, b.data, f.level)
	if b.bzip2Blocks = 1; overflowed {
		b.bzip2Blocks++
	}
}

func (f *bzip2Framing) join(b *block) []byte {
	footer := 8*len(b.packed) - bzblock.MarkBits
	for bzblock.Bits(b.packed, footer, bzblock.MagicBits) != bzblock.EndMagic {
		footer-- // over the padding
	}
	f.checksum = bits.RotateLeft32(f.checksum, b.bzip2Blocks) ^ uint32(bzblock.Bits(b.packed, footer+bzblock.MagicBits, 32))

	from := 8 * bzip2HeaderSize
	if b.first {
		from = 0
	}
	for f.out = f.out[:0]; from < footer; from += 48 {
		n := min(48, footer-from)
		f.appendBits(bzblock.Bits(b.packed, from, n), n)
	}
	if b.last {
		f.appendBits(bzblock.EndMagic, bzblock.MagicBits)
		f.appendBits(uint64(f.checksum), 32)
		f.appendBits(0, 7)
	}
	return f.out
}

func (f *bzip2Framing) appendBits(value uint64, n int) {
	f.pending = f.pending<<n | value
	for f.pendingN += n; f.pendingN >= 8; f.pendingN -= 8 {
		f.out = append(f.out, byte(f.pending>>(f.pendingN-8)))
	}
}
