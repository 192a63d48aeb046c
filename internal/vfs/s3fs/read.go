package s3fs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/howdah-mr/howdah/internal/vfs"
)

const (
	// The first range is short, since many readers want only a header or the end of a line.
	// A long one is a usual part, and ends where parts do, as S3 advises.
	shortRange, longRange = 128 << 10, 8 << 20
	rangesAhead           = 4
)

var rangeBuffers = sync.Pool{New: func() any { return new([longRange]byte) }}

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

type byteRange struct {
	start  int64
	data   []byte
	err    error
	done   chan struct{}
	cancel context.CancelFunc
}

func (b *byteRange) end() int64 { return b.start + int64(len(b.data)) }

func (b *byteRange) release() {
	b.cancel()
	if <-b.done; cap(b.data) == longRange {
		rangeBuffers.Put((*[longRange]byte)(b.data[:longRange]))
	}
}

func (r *reader) Read(p []byte) (int, error) {
	if r.position >= r.Size {
		return 0, io.EOF
	}
	r.request()
	first := r.ranges[0]
	if <-first.done; first.err != nil {
		return 0, first.err
	}
	n := copy(p, first.data[r.position-first.start:])
	if r.position += int64(n); r.position == first.end() {
		first.release()
		r.ranges, r.sequential = r.ranges[1:], true
	}
	return n, nil
}

func (r *reader) request() {
	if len(r.ranges) == 0 && (!r.sequential || r.position >= r.until) {
		// The farther a reader has gone past until, the farther it is likely to go.
		r.start(r.position, min(r.Size-r.position, longRange, max(shortRange, r.position-r.until)))
	}
	for r.sequential && len(r.ranges) < rangesAhead {
		next := r.position
		if len(r.ranges) > 0 {
			next = r.ranges[len(r.ranges)-1].end()
		}
		if next >= r.until {
			return
		}
		r.start(next, min(longRange-next%longRange, r.until-next))
	}
}

func (r *reader) start(offset, length int64) {
	ctx, cancel := context.WithCancel(context.Background())
	b := &byteRange{start: offset, done: make(chan struct{}), cancel: cancel}
	if length > shortRange {
		b.data = rangeBuffers.Get().(*[longRange]byte)[:length]
	} else {
		b.data = make([]byte, length)
	}
	r.ranges = append(r.ranges, b)
	go func() {
		defer close(b.done)
		b.err = r.fetch(ctx, offset, b.data)
	}()
}

// fetch goes on from where a connection dropped. The client itself retries only until an answer begins.
func (r *reader) fetch(ctx context.Context, offset int64, into []byte) error {
	for fruitless := 0; ; {
		n, dropped, err := r.fetchOnce(ctx, offset, into)
		if offset, into, fruitless = offset+int64(n), into[n:], fruitless+1; n > 0 {
			fruitless = 0
		}
		if !dropped || fruitless > r.fs.retries {
			return err
		}
		pause, _ := backoff{}.BackoffDelay(fruitless, err)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return err
		}
	}
}

func (r *reader) fetchOnce(ctx context.Context, offset int64, into []byte) (n int, dropped bool, err error) {
	client, err := r.fs.client()
	if err != nil {
		return 0, false, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	wanted := fmt.Sprintf("%d-%d", offset, offset+int64(len(into))-1)
	answer, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &r.fs.Bucket, Key: key(r.Name), Range: new("bytes=" + wanted), IfMatch: &r.ETag})
	if status := statusOf(err); status == http.StatusPreconditionFailed || status == http.StatusRequestedRangeNotSatisfiable {
		return 0, false, &vfs.ChangedError{URI: r.fs.URI(r.Name)}
	} else if err != nil {
		return 0, false, r.fs.fail("read", r.Name, err)
	}
	defer func() { _ = answer.Body.Close() }()
	// Not every store honours If-Match, nor every proxy Range.
	if answer.ETag != nil && !sameETag(*answer.ETag, r.ETag) {
		return 0, false, &vfs.ChangedError{URI: r.fs.URI(r.Name)}
	}
	if offset > 0 && !strings.HasPrefix(aws.ToString(answer.ContentRange), "bytes "+wanted) {
		return 0, false, r.fs.fail("read", r.Name, errors.New("the server did not send the range that was asked for"))
	}
	defer time.AfterFunc(patience, cancel).Stop()
	if n, err = io.ReadFull(answer.Body, into); err != nil {
		// Not wrapped, or a parser might take it for the end of the file.
		return n, true, r.fs.fail("read", r.Name, errors.New("the connection kept breaking: "+err.Error()))
	}
	return n, false, nil
}

func sameETag(a, b string) bool { return strings.Trim(a, `"`) == strings.Trim(b, `"`) }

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
	for offset != r.position && len(r.ranges) > 0 && (offset < r.ranges[0].start || offset >= r.ranges[0].end()) {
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
