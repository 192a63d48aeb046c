// Package codec recognises and decodes compressed files.
package codec

import (
	"bufio"
	"fmt"
	"io"
	"path"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
)

// Codec is one of Hadoop's compression formats.
type Codec struct {
	Name      string
	Extension string
	decode    func(io.Reader) (io.Reader, error) // nil if not built yet
}

var codecs = []*Codec{
	{Name: "gzip", Extension: ".gz", decode: func(r io.Reader) (io.Reader, error) {
		return gzip.NewReader(bufio.NewReaderSize(r, 64<<10))
	}},
	{Name: "deflate", Extension: ".deflate"},
	{Name: "bzip2", Extension: ".bz2"},
	{Name: "Snappy", Extension: ".snappy"},
	{Name: "LZ4", Extension: ".lz4"},
	{Name: "Zstandard", Extension: ".zst"},
}

// ForFile returns the codec that a file's name calls for, or nil for none.
func ForFile(name string) (*Codec, error) {
	for _, c := range codecs {
		if !strings.EqualFold(path.Ext(name), c.Extension) {
			continue
		}
		if c.decode == nil {
			return nil, fmt.Errorf("%s: reading %s files is not built yet; decompress it, or use gzip", name, c.Name)
		}
		return c, nil
	}
	return nil, nil
}

// DamageError reports compressed data that cannot be decoded.
type DamageError struct {
	Codec  string
	Offset int64 // how many bytes had been decoded
	Err    error
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("the file is cut short, damaged or not %s: %v, after %d bytes of data", e.Codec, e.Err, e.Offset)
}

func (e *DamageError) Unwrap() error { return e.Err }

// NewReader decodes compressed. Its errors are those of compressed, or a *DamageError.
func (c *Codec) NewReader(compressed io.Reader) io.Reader {
	r := &reader{codec: c, source: source{Reader: compressed}}
	r.decoder = sync.OnceValues(func() (io.Reader, error) { return c.decode(&r.source) })
	return r
}

type reader struct {
	codec   *Codec
	source  source
	decoder func() (io.Reader, error)
	offset  int64
}

// source remembers its error, to tell a failing disk from damaged data.
type source struct {
	io.Reader
	err error
}

func (s *source) Read(p []byte) (n int, err error) {
	if n, err = s.Reader.Read(p); err != io.EOF && err != nil {
		s.err = err
	}
	return n, err
}

func (r *reader) Read(p []byte) (n int, err error) {
	decoder, err := r.decoder()
	if err == nil {
		n, err = decoder.Read(p)
	} else if err == io.EOF {
		err = io.ErrUnexpectedEOF // even no data has a header
	}
	r.offset += int64(n)
	switch {
	case r.source.err != nil:
		return n, r.source.err
	case err != nil && err != io.EOF:
		return n, &DamageError{r.codec.Name, r.offset, err}
	}
	return n, err
}
