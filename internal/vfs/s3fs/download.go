package s3fs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/howdah-mr/howdah/internal/pause"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// download is a range of one version of an object, as it arrives. It goes on from
// where a connection dropped: the client itself retries only until an answer begins.
type download struct {
	fs        *FS
	object    vfs.Object
	next, end int64

	body      io.ReadCloser // nil while there is no connection
	cancel    context.CancelFunc
	fruitless int // connections since the last byte came
}

// fill reads the next len(p) bytes, which must be in the range. Every call takes the same ctx.
func (d *download) fill(ctx context.Context, p []byte) error {
	for {
		if d.body == nil {
			if err := d.connect(ctx); err != nil {
				d.disconnect()
				return err
			}
		}
		timeout := time.AfterFunc(patience, d.cancel)
		n, err := io.ReadFull(d.body, p)
		timeout.Stop()
		if d.next, p = d.next+int64(n), p[n:]; n > 0 {
			d.fruitless = 0
		}
		if err == nil {
			return nil
		}
		d.disconnect()
		// Not wrapped, or a parser might take it for the end of the file.
		err = d.fs.fail("read", d.object.Name, errors.New("the connection kept breaking: "+err.Error()))
		if d.fruitless > d.fs.retries {
			return err
		}
		delay, _ := backoff{}.BackoffDelay(d.fruitless, err)
		if pause.For(ctx, delay) != nil {
			return err
		}
	}
}

func (d *download) connect(ctx context.Context) error {
	f, name := d.fs, d.object.Name
	client, err := f.client()
	if err != nil {
		return err
	}
	ctx, d.cancel = context.WithCancel(ctx)
	wanted := fmt.Sprintf("%d-%d", d.next, d.end-1)
	answer, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &f.Bucket, Key: key(name), Range: new("bytes=" + wanted), IfMatch: &d.object.ETag})
	if status := statusOf(err); status == http.StatusPreconditionFailed || status == http.StatusRequestedRangeNotSatisfiable {
		return &vfs.ChangedError{URI: f.URI(name)}
	} else if err != nil {
		return f.fail("read", name, err)
	}
	d.body = answer.Body
	d.fruitless++
	// Not every store honours If-Match, nor every proxy Range.
	if answer.ETag != nil && !sameETag(*answer.ETag, d.object.ETag) {
		return &vfs.ChangedError{URI: f.URI(name)}
	}
	if d.next > 0 && !strings.HasPrefix(aws.ToString(answer.ContentRange), "bytes "+wanted) {
		return f.fail("read", name, errors.New("the server did not send the range that was asked for"))
	}
	return nil
}

func (d *download) disconnect() {
	if d.body != nil {
		_ = d.body.Close() // it was only read
	}
	if d.cancel != nil {
		d.cancel()
	}
	d.body, d.cancel = nil, nil
}

func sameETag(a, b string) bool { return strings.Trim(a, `"`) == strings.Trim(b, `"`) }
