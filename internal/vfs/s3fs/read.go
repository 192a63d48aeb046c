package s3fs

import (
	"context"
	"io"
	"io/fs"
	"sync"
	"syscall"

	"github.com/howdah-mr/howdah/internal/vfs"
)

const (
	// The first range is short, since many readers want only a header or the end of a line.
	// A long one is a usual part, and ends where parts do, as S3 advises.
	shortRange, longRange = 128 << 10, 8 << 20
	// A split's last range also has the end of its last line.
	longestRange = longRange + shortRange
	rangesAhead  = 4
)

var rangeBuffers = sync.Pool{New: func() any { return new([longestRange]byte) }}

// Open implements [vfs.FS].
func (f *FS) Open(name string) (vfs.File, error) {
	info, err := f.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, f.fail("open", name, syscall.EISDIR)
	}
	return &reader{fs: f, Object: objectOf(name, info), until: info.Size()}, nil
}

// OpenInput implements [vfs.Remote].
func (f *FS) OpenInput(file vfs.Input, until int64) (vfs.File, error) {
	if file.Version == "" {
		return f.Open(file.Path.Name)
	}
	return &reader{fs: f, Name: file.Path.Name, ETag: file.Version, Size: file.Size, until: min(min(until, file.Size)+shortRange, file.Size), isSplit: true}, nil
}

// reader reads one version of an object, in ranges that are fetched side by side.
type reader struct {
	fs *FS
	vfs.Object
	until int64 // nothing past it is read ahead; a split's allows for its last line
	// isSplit says that a reader who leaves the header means to read on.
	isSplit bool

	position int64
	ranges   []*byteRange // consecutive; the first holds position
	// sequential says that ranges are worth fetching ahead.
	sequential bool
}

// byteRange is fetched into memory in the background, unless it is long and wanted at
// once. Then it is streamed, which saves a copy and the wait for its last byte.
type byteRange struct {
	download
	start int64
	ctx   context.Context
	stop  context.CancelFunc

	data    []byte // nil if the range is streamed
	fetched sync.WaitGroup
	err     error
}

// readAt fills p, which must lie in the range.
func (b *byteRange) readAt(p []byte, offset int64) error {
	switch b.fetched.Wait(); {
	case b.err != nil:
	case b.data != nil:
		copy(p, b.data[offset-b.start:])
	default:
		if offset != b.next {
			b.disconnect()
			b.next = offset
		}
		b.err = b.fill(b.ctx, p)
	}
	return b.err
}

func (b *byteRange) release() {
	b.stop()
	b.fetched.Wait()
	b.disconnect()
	if cap(b.data) == longestRange {
		rangeBuffers.Put((*[longestRange]byte)(b.data[:longestRange]))
	}
}

func (r *reader) Read(p []byte) (int, error) {
	if r.position >= r.Size {
		return 0, io.EOF
	}
	r.request()
	first := r.ranges[0]
	p = p[:min(int64(len(p)), first.end-r.position)]
	if err := first.readAt(p, r.position); err != nil {
		return 0, err
	}
	if r.position += int64(len(p)); r.position == first.end {
		first.release()
		r.ranges, r.sequential = r.ranges[1:], true
	}
	return len(p), nil
}

func (r *reader) request() {
	if len(r.ranges) == 0 && (!r.sequential || r.position >= r.until) {
		// The farther a reader has gone past until, the farther it is likely to go.
		r.start(r.position, min(r.Size-r.position, longRange, max(shortRange, r.position-r.until)))
	}
	for r.sequential && len(r.ranges) < rangesAhead {
		next := r.position
		if len(r.ranges) > 0 {
			next = r.ranges[len(r.ranges)-1].end
		}
		if next >= r.until {
			return
		}
		length := longRange - next%longRange
		if rest := r.until - next; rest <= length+shortRange {
			length = rest
		}
		r.start(next, length)
	}
}

func (r *reader) start(offset, length int64) {
	b := &byteRange{fs: r.fs, object: r.Object, start: offset, next: offset, end: offset + length}
	b.ctx, b.stop = context.WithCancel(context.Background())
	r.ranges = append(r.ranges, b)
	switch {
	case length <= shortRange:
		b.data = make([]byte, length)
	case offset == r.position:
		return
	default:
		b.data = rangeBuffers.Get().(*[longestRange]byte)[:length]
	}
	b.fetched.Go(func() {
		defer b.disconnect()
		b.err = b.fill(b.ctx, b.data)
	})
}

func (r *reader) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += r.position
	case io.SeekEnd:
		offset += r.Size
	}
	if offset < 0 {
		return 0, r.fs.fail("seek", r.Name, fs.ErrInvalid)
	}
	for offset != r.position && len(r.ranges) > 0 && (offset < r.ranges[0].start || offset >= r.ranges[0].end) {
		r.ranges[0].release()
		r.ranges = r.ranges[1:]
	}
	r.sequential = r.isSplit && offset > 0 || r.sequential && (offset == r.position || len(r.ranges) > 0)
	r.position = offset
	return offset, nil
}

func (r *reader) Close() error {
	for _, b := range r.ranges {
		b.release()
	}
	r.ranges = nil
	return nil
}
