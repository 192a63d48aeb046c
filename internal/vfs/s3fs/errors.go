package s3fs

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"syscall"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go"
)

func statusOf(err error) int {
	if response, ok := errors.AsType[*awshttp.ResponseError](err); ok {
		return response.HTTPStatusCode()
	}
	return 0
}

// fail words an error, which may be nil. It keeps a server's code and message, and none of the request.
func (f *FS) fail(op, name string, err error) error {
	if err == nil {
		return nil
	}
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		switch code, status := refusal.ErrorCode(), statusOf(err); {
		case code == "NoSuchBucket":
			err = fmt.Errorf("there is no bucket named %s", f.Bucket)
		case code == "NoSuchUpload":
			err = errNoUpload
		case status == http.StatusNotFound:
			err = syscall.ENOENT
		case status == http.StatusPreconditionFailed:
			err = syscall.EEXIST
		case status == http.StatusForbidden:
			err = refusedError(code + ": " + refusal.ErrorMessage())
		default:
			err = fmt.Errorf("S3 answered %d (%s: %s)", status, code, refusal.ErrorMessage())
		}
	}
	return &fs.PathError{Op: op, Path: f.URI(name), Err: err}
}

type refusedError string

func (e refusedError) Error() string {
	return "S3 refused the credentials or the request (" + string(e) + ")"
}

var errNoUpload = errors.New("its upload has been aborted")
