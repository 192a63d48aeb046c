package s3fs

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"golang.org/x/sync/errgroup"

	"github.com/howdah-mr/howdah/internal/vfs"
)

// S3 takes up to 10,000 parts, of 5 MiB to 5 GiB except for the last.
const (
	mostParts     = 10_000
	firstPartSize = 8 << 20
	partsInFlight = 3
)

// partSize doubles every thousand parts, so that a stream of unknown length needs
// little memory and can still pass 5 TiB. Parts count from 0.
func partSize(part int) int64 { return firstPartSize << (part / 1000) }

// copyPartSize is the size of the parts in which the server copies an object.
func copyPartSize(size int64) int64 { return max(256<<20, (size+mostParts-1)/mostParts) }

func (f *FS) begin(u *vfs.Upload) error {
	request := &s3.CreateMultipartUploadInput{Bucket: &f.Bucket, Key: key(u.Name), Metadata: map[string]string{writerKey: u.Writer}}
	request.ServerSideEncryption, request.SSEKMSKeyId = f.encrypted()
	answer, err := f.call("write", u.Name, (*s3.Client).CreateMultipartUpload, request)
	if err == nil {
		u.ID = aws.ToString(answer.UploadId)
	}
	return err
}

// Complete makes an upload visible, in place of any object of its name. It may be repeated.
func (f *FS) Complete(u vfs.Upload) error { return f.complete(u, false) }

func (f *FS) complete(u vfs.Upload, exclusive bool) error {
	if u.ID == "" {
		return f.unlessWritten(u.Name, u.Writer, f.put(u.Name, u.Writer, nil, exclusive))
	}
	parts := make([]types.CompletedPart, len(u.Parts))
	for i := range parts {
		parts[i] = types.CompletedPart{PartNumber: new(int32(i + 1)), ETag: &u.Parts[i]}
	}
	_, err := f.call("write", u.Name, (*s3.Client).CompleteMultipartUpload, &s3.CompleteMultipartUploadInput{
		Bucket: &f.Bucket, Key: key(u.Name), UploadId: &u.ID,
		MultipartUpload: &types.CompletedMultipartUpload{Parts: parts}, IfNoneMatch: ifAbsent(exclusive),
	})
	return f.unlessWritten(u.Name, u.Writer, err)
}

// Abort frees an upload's parts. It leaves a completed one alone.
func (f *FS) Abort(u vfs.Upload) error {
	if u.ID == "" {
		return nil
	}
	_, err := f.call("abort", u.Name, (*s3.Client).AbortMultipartUpload, &s3.AbortMultipartUploadInput{Bucket: &f.Bucket, Key: key(u.Name), UploadId: &u.ID})
	if errors.Is(err, errNoUpload) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// UploadCopy has the server copy source into an upload, of which begun is told
// before it has parts. The upload is returned with an error too.
func (f *FS) UploadCopy(source vfs.Object, name, writer string, begun func(vfs.Upload) error) (vfs.Upload, error) {
	u := vfs.Upload{Name: name, Writer: writer}
	if source.Size == 0 {
		return u, nil
	}
	if err := f.begin(&u); err != nil {
		return u, err
	}
	if err := begun(u); err != nil {
		return u, err
	}
	from := strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(f.Bucket + source.Name))
	for start, size := int64(0), copyPartSize(source.Size); start < source.Size; start += size {
		request := &s3.UploadPartCopyInput{
			Bucket: &f.Bucket, Key: key(name), UploadId: &u.ID, PartNumber: new(int32(len(u.Parts) + 1)), CopySource: &from,
		}
		if source.Size > size { // S3 refuses a range of a small object
			request.CopySourceRange = new(fmt.Sprintf("bytes=%d-%d", start, min(start+size, source.Size)-1))
		}
		answer, err := f.call("copy", source.Name, (*s3.Client).UploadPartCopy, request)
		if err != nil {
			return u, err
		} else if answer.CopyPartResult == nil {
			return u, f.fail("copy", source.Name, errors.ErrUnsupported)
		}
		u.Parts = append(u.Parts, aws.ToString(answer.CopyPartResult.ETag))
	}
	// SeaweedFS fails a copy's If-Match for any object that was itself made from parts.
	head, err := f.head(source.Name)
	if err == nil && !sameETag(aws.ToString(head.ETag), source.ETag) {
		err = &vfs.ChangedError{URI: f.URI(source.Name)}
	}
	return u, err
}

// Create implements [vfs.FS]. The object appears when it is closed.
func (f *FS) Create(name string) (io.WriteCloser, error) {
	if err := f.checkFree("create", name); err != nil {
		return nil, err
	}
	w := f.newWriter(name, rand.Text(), func(u vfs.Upload) error {
		f.creating.Store(u.ID, u)
		return nil
	}, func(u vfs.Upload) error { return f.complete(u, true) })
	w.whole = func(data []byte) error { return f.PutNew(name, w.upload.Writer, data) }
	return w, nil
}

// CreatePending writes an upload, and leaves it to be completed. It tells begun
// of the upload before that has parts, and written once it has them all.
func (f *FS) CreatePending(name, writer string, begun, written func(vfs.Upload) error) io.WriteCloser {
	return f.newWriter(name, writer, begun, written)
}

func (f *FS) newWriter(name, by string, begun, written func(vfs.Upload) error) *writer {
	w := &writer{fs: f, upload: vfs.Upload{Name: name, Writer: by}, begun: begun, written: written, spare: make(chan []byte, partsInFlight)}
	w.sending, w.failed = errgroup.WithContext(context.Background())
	w.sending.SetLimit(partsInFlight)
	return w
}

// writer sends parts while the next is being filled.
type writer struct {
	fs             *FS
	upload         vfs.Upload
	begun, written func(vfs.Upload) error
	// whole, if not nil, takes an object of less than a part in one request.
	whole func([]byte) error

	buffer  []byte
	spare   chan []byte
	etags   []*string
	sending *errgroup.Group
	failed  context.Context
	err     error
}

func (w *writer) Write(p []byte) (written int, err error) {
	for w.err == nil && written < len(p) {
		room := int(partSize(len(w.etags))) - len(w.buffer)
		n := min(room, len(p)-written)
		w.buffer = append(w.buffer, p[written:written+n]...)
		if written += n; n == room {
			w.err = w.send()
		}
	}
	return written, w.err
}

func (w *writer) send() error {
	if err := context.Cause(w.failed); err != nil {
		return err
	}
	if len(w.etags) == mostParts {
		return w.fs.fail("write", w.upload.Name, errors.New("the file is too large for S3"))
	}
	if w.upload.ID == "" {
		if err := w.fs.begin(&w.upload); err != nil {
			return err
		}
		if err := w.begun(w.upload); err != nil {
			return err
		}
	}
	data, etag := w.buffer, new(string)
	w.etags = append(w.etags, etag)
	request := &s3.UploadPartInput{
		Bucket: &w.fs.Bucket, Key: key(w.upload.Name), UploadId: &w.upload.ID, PartNumber: new(int32(len(w.etags))), Body: bytes.NewReader(data),
	}
	w.sending.Go(func() error {
		request.ContentMD5 = checksum(data)
		answer, err := w.fs.call("write", w.upload.Name, (*s3.Client).UploadPart, request)
		if err != nil {
			return err
		}
		*etag = aws.ToString(answer.ETag)
		select {
		case w.spare <- data[:0]:
		default:
		}
		return nil
	})
	select {
	case w.buffer = <-w.spare:
	default:
		w.buffer = nil
	}
	return nil
}

func (w *writer) Close() error {
	if errors.Is(w.err, fs.ErrClosed) {
		return w.err
	}
	err := w.finish()
	if err != nil {
		_ = w.fs.Abort(w.upload) // the cause is what to report
	}
	w.fs.creating.Delete(w.upload.ID)
	w.err, w.buffer, w.spare = fs.ErrClosed, nil, nil
	return err
}

func (w *writer) finish() error {
	if w.err == nil && w.upload.ID == "" && w.whole != nil {
		return w.whole(w.buffer)
	}
	if w.err == nil && len(w.buffer) > 0 {
		w.err = w.send()
	}
	if err := cmp.Or(w.sending.Wait(), w.err); err != nil {
		return err
	}
	for _, etag := range w.etags {
		w.upload.Parts = append(w.upload.Parts, *etag)
	}
	return w.written(w.upload)
}
