package format

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/howdah-mr/howdah/internal/codec"
	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// splitFile follows the reading of a split's file.
type splitFile struct {
	vfs.File
	split    Split
	position atomic.Int64
}

func (f *splitFile) Read(p []byte) (int, error) {
	n, err := f.File.Read(p)
	if at := f.position.Add(int64(n)); err == io.EOF && at < f.split.Start+f.split.Length {
		err = fmt.Errorf("the file had %d bytes when the job started, but now ends at %d", f.split.File.Size, at)
	}
	return n, err
}

func (f *splitFile) seek(offset int64) error {
	f.position.Store(offset)
	_, err := f.Seek(offset, io.SeekStart)
	return err
}

func (f *splitFile) place(offset int64) record.Place {
	return record.Place{File: f.split.File.Path.String(), Offset: offset}
}

// consumed is how many of the split's own bytes have been read.
func (f *splitFile) consumed() int64 {
	return min(f.split.Length, max(0, f.position.Load()-f.split.Start))
}

// fileReader is a Reader of what some parser finds in one split.
type fileReader struct {
	record.Source
	offset      func(index int) int64 // of a record of the current batch
	schema      record.Schema
	file        splitFile
	decoder     io.ReadCloser      // nil unless the file is being decompressed
	closeSource func(*counter.Set) // may be nil
}

// openFile opens a split's file, and lets start set the source, offset and schema.
func openFile(split Split, start func(*fileReader) error) (Reader, error) {
	file, err := split.open()
	if err != nil {
		return nil, err
	}
	r := &fileReader{file: splitFile{File: file, split: split}}
	if err := start(r); err != nil {
		return nil, errors.Join(err, r.Close(&counter.Set{}))
	}
	return r, nil
}

func isPlain(path vfs.Path) bool { return codec.ForFile(path.Name) == nil }

// Read implements io.Reader for the file's bytes as they are stored.
func (r *fileReader) Read(p []byte) (int, error) { return r.file.Read(p) }

// Seek implements io.Seeker, from the start only.
func (r *fileReader) Seek(offset int64, _ int) (int64, error) { return offset, r.file.seek(offset) }

// windowAt reads on from offset, which is 0 in a compressed file.
func (r *fileReader) windowAt(offset int64, limit record.Limit) (*record.Window, error) {
	if compression := codec.ForFile(r.file.split.File.Path.Name); compression != nil {
		r.decoder = compression.NewReader(r, limit)
		return record.NewWindow(r.decoder, 0), nil
	}
	return record.NewWindow(r, offset), r.file.seek(offset)
}

// dataEnd is the offset before which the split's records start.
func dataEnd(split Split) int64 {
	if isPlain(split.File.Path) {
		return split.end()
	}
	return 1 << 62
}

func (r *fileReader) Schema() record.Schema { return r.schema }

func (r *fileReader) Locate(index int) record.Place { return r.file.place(r.offset(index)) }

func (r *fileReader) Progress() float64 {
	return float64(r.file.consumed()) / float64(max(1, r.file.split.Length))
}

func (r *fileReader) Close(counters *counter.Set) (err error) {
	if r.closeSource != nil {
		r.closeSource(counters)
	}
	if r.decoder != nil {
		err = r.decoder.Close()
	}
	counters.Add(counter.BytesRead, r.file.consumed())
	return errors.Join(err, r.file.Close())
}
