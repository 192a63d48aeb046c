package diskio

import (
	"errors"
	"io"
	"io/fs"
	"syscall"
)

// Reader streams a range of a Writer's file, reading one chunk ahead. Several
// may run at once, also while the Writer appends.
type Reader struct {
	source     *Writer
	next, end  int64 // the range not yet asked of the disk
	ready      []byte
	idle, busy []byte
	reading    chan chunk // non-nil while busy is being filled
}

type chunk struct {
	data []byte
	err  error
}

// NewReader starts to read size flushed bytes from offset. It owns buffer,
// which is page-aligned and a multiple of twice Alignment, until Close.
func (w *Writer) NewReader(offset, size int64, buffer []byte) *Reader {
	half := len(buffer) / 2
	r := &Reader{source: w, next: offset, end: offset + size, idle: buffer[:half], busy: buffer[half:]}
	r.readAhead()
	return r
}

func (r *Reader) readAhead() {
	if r.next == r.end {
		return
	}
	r.idle, r.busy = r.busy, r.idle
	from := r.next &^ (Alignment - 1)
	skip, need := int(r.next-from), int(min(r.end-from, int64(len(r.busy))))
	into, done := r.busy[:(need+Alignment-1)&^(Alignment-1)], make(chan chunk, 1)
	r.next, r.reading = from+int64(need), done
	go func() {
		err := r.source.orCached(func() error { return r.source.readAtLeast(into, from, need) })
		done <- chunk{into[skip:need], err}
	}()
}

// readAtLeast differs from ReadAt in stopping once it has enough: asking
// again at the unaligned end of a file is an error under direct I/O.
func (w *Writer) readAtLeast(into []byte, offset int64, need int) error {
	for got := 0; got < need; {
		n, err := syscall.Pread(int(w.file.Fd()), into[got:], offset+int64(got))
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if n == 0 {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return &fs.PathError{Op: "read", Path: w.file.Name(), Err: err}
		}
		got += n
	}
	return nil
}

// Read implements io.Reader.
func (r *Reader) Read(p []byte) (int, error) {
	if len(r.ready) == 0 {
		if r.reading == nil {
			return 0, io.EOF
		}
		got := <-r.reading
		if r.reading = nil; got.err != nil {
			return 0, got.err
		}
		r.ready = got.data
		r.readAhead()
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

// Close waits until the buffer is no longer in use.
func (r *Reader) Close() {
	if r.reading != nil {
		<-r.reading
		r.reading = nil
	}
}
