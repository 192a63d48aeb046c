package main

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// A codec is one of Hadoop's, as Howdah's library for it runs on one thread at
// the default level. It shares no code with Howdah.
type codec struct {
	name, class, extension string
	newWriter              func(io.Writer) (io.WriteCloser, error)
	newReader              func(io.Reader) (io.Reader, error)
}

var codecs = []codec{
	{
		"gzip", "GzipCodec", ".gz",
		func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
		func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	},
	{
		"deflate", "DefaultCodec", ".deflate",
		func(w io.Writer) (io.WriteCloser, error) { return zlib.NewWriter(w), nil },
		func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) },
	},
	{
		"bzip2", "BZip2Codec", ".bz2",
		func(w io.Writer) (io.WriteCloser, error) {
			return bzip2.NewWriter(w, &bzip2.WriterConfig{Level: bzip2.BestCompression})
		},
		func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r, nil) },
	},
	blockCodec("snappy", "SnappyCodec",
		func(dst, src []byte) (int, error) { return len(s2.EncodeSnappy(dst, src)), nil },
		func(dst, src []byte) (int, error) {
			block, err := s2.Decode(dst, src)
			return len(block), err
		}),
	blockCodec("lz4", "Lz4Codec",
		func(dst, src []byte) (int, error) { return lz4.CompressBlock(src, dst, nil) },
		func(dst, src []byte) (int, error) { return lz4.UncompressBlock(src, dst) }),
	{
		"zstd", "ZStandardCodec", ".zst",
		func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)) },
		func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) },
	},
}

// A blockFunc fills dst from src, and returns how far.
type blockFunc func(dst, src []byte) (int, error)

// Hadoop frames a block with its two lengths, and reads none above 256 KiB.
const blockBytes, blockHeaderBytes = 192 << 10, 8

func blockCodec(name, class string, encode, decode blockFunc) codec {
	return codec{
		name, class, "." + name,
		func(w io.Writer) (io.WriteCloser, error) {
			return &blockWriter{w, encode, make([]byte, 2*blockBytes)}, nil
		},
		func(r io.Reader) (io.Reader, error) {
			return &blockReader{r: r, decode: decode, packed: make([]byte, 2*blockBytes), plain: make([]byte, blockBytes)}, nil
		},
	}
}

type blockWriter struct {
	w      io.Writer
	encode blockFunc
	packed []byte
}

func (b *blockWriter) Write(data []byte) (int, error) {
	for block := range slices.Chunk(data, blockBytes) {
		size, err := b.encode(b.packed[blockHeaderBytes:], block)
		if err != nil {
			return 0, err
		}
		binary.BigEndian.PutUint64(b.packed, uint64(len(block))<<32|uint64(size))
		if _, err := b.w.Write(b.packed[:blockHeaderBytes+size]); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

func (*blockWriter) Close() error { return nil }

// A blockReader reads only what a blockWriter wrote.
type blockReader struct {
	r                     io.Reader
	decode                blockFunc
	packed, plain, unread []byte
}

func (b *blockReader) Read(into []byte) (int, error) {
	if len(b.unread) == 0 {
		if _, err := io.ReadFull(b.r, b.packed[:blockHeaderBytes]); err != nil {
			return 0, err
		}
		packed := b.packed[:binary.BigEndian.Uint32(b.packed[4:])]
		if _, err := io.ReadFull(b.r, packed); err != nil {
			return 0, err
		}
		size, err := b.decode(b.plain, packed)
		if err != nil {
			return 0, err
		}
		b.unread = b.plain[:size]
	}
	n := copy(into, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

func (c codec) compressFile(from, to string) error {
	return convertFile(from, to, func(out io.Writer, in io.Reader) error {
		w, err := c.newWriter(out)
		if err != nil {
			return err
		}
		// Hiding WriteTo keeps the writes as large as the buffer.
		_, err = io.CopyBuffer(w, struct{ io.Reader }{in}, make([]byte, blockBytes))
		return errors.Join(err, w.Close())
	})
}

// countFile writes the number of lines and bytes in a compressed file.
func (c codec) countFile(from, to string) error {
	return convertFile(from, to, func(out io.Writer, in io.Reader) error {
		r, err := c.newReader(bufio.NewReaderSize(in, blockBytes))
		if err != nil {
			return err
		}
		var lines lineCounter
		size, err := io.Copy(&lines, r)
		if err == nil {
			_, err = fmt.Fprintf(out, "%d\t%d\n", lines, size)
		}
		return err
	})
}

type lineCounter int

func (c *lineCounter) Write(text []byte) (int, error) {
	*c += lineCounter(bytes.Count(text, []byte{'\n'}))
	return len(text), nil
}

func convertFile(from, to string, convert func(io.Writer, io.Reader) error) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(out, 64<<10)
	return errors.Join(convert(buffered, in), buffered.Flush(), out.Close())
}

// libraryCommand is how this program runs itself as a peer:
//
//	bench library compress|count CODEC FILE
const libraryCommand = "library"

func runLibrary(args []string) error {
	for _, c := range codecs {
		part := filepath.Join(outputPath, "part-00000")
		switch {
		case len(args) != 3 || args[1] != c.name:
		case args[0] == "compress":
			return c.compressFile(args[2], part+c.extension)
		case args[0] == "count":
			return c.countFile(args[2], part)
		}
	}
	return fmt.Errorf("%s takes compress or count, a codec and a file", libraryCommand)
}

func libraryPeer(settings) contender {
	c := contender{name: libraryName, version: "each codec's Go library, on one thread"}
	var self string
	self, c.missing = os.Executable()
	c.command = func(w workload) []string {
		if w.library == nil {
			return nil
		}
		return slices.Concat([]string{self, libraryCommand}, w.library, []string{w.input.path})
	}
	return c
}
