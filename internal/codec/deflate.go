package codec

import (
	"bufio"
	"encoding/binary"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
)

const (
	deflateBlockSize = 512 << 10
	deflateWindow    = 32 << 10
)

// wrapper is what gzip or zlib puts around deflate data.
type wrapper struct {
	header        string
	checksum      func([]byte) uint32
	newHash       func() hash.Hash32
	appendTrailer func(dst []byte, checksum, size uint32) []byte
}

var gzipWrapper = &wrapper{
	header:   "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff", // no name, time or system
	checksum: crc32.ChecksumIEEE, newHash: crc32.NewIEEE,
	appendTrailer: func(dst []byte, checksum, size uint32) []byte {
		return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(dst, checksum), size)
	},
}

var zlibWrapper = &wrapper{
	header:   "\x78\x9c",
	checksum: adler32.Checksum, newHash: adler32.New,
	appendTrailer: func(dst []byte, checksum, _ uint32) []byte { return binary.BigEndian.AppendUint32(dst, checksum) },
}

func (w *wrapper) compress(dst, src []byte, l Levels) []byte {
	dst = appendDeflated(append(dst, w.header...), nil, src, l, true)
	return w.appendTrailer(dst, w.checksum(src), uint32(len(src)))
}

func (w *wrapper) newWriter(out io.Writer, l Levels) io.WriteCloser {
	return newBlockWriter(out, &deflateFraming{wrapper: w, levels: l, hash: w.newHash()}, deflateBlockSize, deflateWindow)
}

// deflateFraming writes one member, as pigz does: each block may refer to the
// one before, and is padded to a whole byte so that the next can follow it.
type deflateFraming struct {
	*wrapper
	levels Levels
	hash   hash.Hash32
	size   uint32
}

func (f *deflateFraming) pack(b *block) {
	if b.first {
		b.packed = append(b.packed, f.header...)
	}
	b.packed = appendDeflated(b.packed, b.history, b.data, f.levels, b.last)
}

func (f *deflateFraming) join(b *block) []byte {
	f.size += uint32(must(f.hash.Write(b.data)))
	if b.last {
		return f.appendTrailer(b.packed, f.hash.Sum32(), f.size)
	}
	return b.packed
}

type deflater struct {
	*flate.Writer
	out appender
}

var deflaters [flate.BestCompression - NoCompression + 1]sync.Pool

func appendDeflated(dst, history, src []byte, l Levels, last bool) []byte {
	pool := &deflaters[l.Zlib-NoCompression]
	d, ok := pool.Get().(*deflater)
	if !ok {
		d = &deflater{Writer: must(flate.NewWriter(nil, flateLevel(l)))}
	}
	defer pool.Put(d)
	d.out = dst
	d.ResetDict(&d.out, history)
	must(d.Write(src))
	if last {
		check(d.Close())
	} else {
		check(d.Flush())
	}
	return d.out.take()
}

func flateLevel(l Levels) int {
	switch l.Zlib {
	case 0:
		return flate.DefaultCompression
	case NoCompression:
		return flate.NoCompression
	}
	return l.Zlib
}

// memberDecoder reads one or more gzip or zlib streams that follow each other.
type memberDecoder struct {
	open       func(*bufio.Reader) (io.Reader, error)
	compressed *bufio.Reader
	member     io.Reader // nil between members
}

func newGzipDecoder() decoder {
	member := new(gzip.Reader)
	return &memberDecoder{open: func(r *bufio.Reader) (io.Reader, error) {
		err := member.Reset(r)
		member.Multistream(false)
		return member, err
	}}
}

func newZlibDecoder() decoder {
	var member io.Reader
	return &memberDecoder{open: func(r *bufio.Reader) (_ io.Reader, err error) {
		if used, ok := member.(zlib.Resetter); ok {
			return member, used.Reset(r, nil)
		}
		member, err = zlib.NewReader(r)
		return member, err
	}}
}

func (d *memberDecoder) reset(compressed *bufio.Reader, _ int) {
	d.compressed, d.member = compressed, nil
}

func (d *memberDecoder) next(dst []byte, _ int) (_ []byte, err error) {
	if d.member == nil {
		if d.member, err = d.open(d.compressed); err != nil {
			return dst, unexpected(err) // even no data has a header
		}
	}
	if dst, err = appendRead(dst, d.member); err == io.EOF {
		d.member = nil
		_, err = d.compressed.Peek(1)
	}
	return dst, err
}
