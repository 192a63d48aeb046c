package protocol

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"connectrpc.com/connect"

	"github.com/howdah-mr/howdah/internal/auth"
)

const (
	service = "/howdah.JobTracker/"

	// CallTimeout bounds each call at both ends.
	CallTimeout = time.Minute
	// LargestMessage bounds what a peer that holds a credential may send at once.
	LargestMessage = 1 << 30
	// LargestBlob bounds a shipped file.
	LargestBlob = 64 << 30
)

// Procedure is a call that takes one message and gives another.
type Procedure[Request, Answer any] struct{ name string }

// Path returns the procedure's route.
func (p Procedure[Request, Answer]) Path() string { return service + p.name }

// Handler serves the procedure to requests of at most limit bytes.
func (p Procedure[Request, Answer]) Handler(limit int, serve func(context.Context, *Request) (*Answer, error)) http.Handler {
	handler := connect.NewUnaryHandlerSimple(p.Path(), serve, connect.WithCodec(Codec{}), connect.WithReadMaxBytes(limit), uncompressed())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), CallTimeout)
		defer cancel()
		control, deadline := http.NewResponseController(w), time.Now().Add(CallTimeout)
		_, _ = control.SetReadDeadline(deadline), control.SetWriteDeadline(deadline) // a test's recorder has none
		handler.ServeHTTP(w, r.WithContext(ctx))
	})
}

// uncompressed spares each small message a gzip stream.
func uncompressed() connect.HandlerOption { return connect.WithCompression("gzip", nil, nil) }

// Call makes the call once.
func (p Procedure[Request, Answer]) Call(ctx context.Context, c *Client, request *Request) (*Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, CallTimeout)
	defer cancel()
	answer, err := connect.NewClient[Request, Answer](c.http, c.url(p.Path()), clientOptions()...).CallUnary(ctx, connect.NewRequest(request))
	if err != nil {
		return nil, c.describe(err)
	}
	return answer.Msg, nil
}

func clientOptions() []connect.ClientOption {
	return []connect.ClientOption{connect.WithCodec(Codec{}), connect.WithReadMaxBytes(LargestMessage), connect.WithAcceptCompression("gzip", nil, nil)}
}

// Client reaches one JobTracker.
type Client struct {
	Address    string
	credential *auth.Credential
	http       *http.Client
}

// NewClient returns a client that presents a credential.
func NewClient(address string, credential *auth.Credential) *Client {
	return &Client{Address: address, credential: credential, http: &http.Client{Transport: credential.Transport()}}
}

// At returns a client of another of the cluster's daemons, which shares this one's connections.
func (c *Client) At(address string) *Client {
	return &Client{Address: address, credential: c.credential, http: c.http}
}

// Close drops the client's idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

func (c *Client) url(path string) string { return "https://" + c.Address + path }

// Refusal is a daemon's answer that trying again cannot change.
type Refusal struct {
	Code   connect.Code
	Reason string
}

func (r *Refusal) Error() string { return r.Reason }

// Refuse returns the error with which a handler gives a Refusal.
func Refuse(code connect.Code, format string, args ...any) error {
	return connect.NewError(code, fmt.Errorf(format, args...))
}

// UnreachableError says that a call may not have arrived, or its answer was lost.
type UnreachableError struct {
	Address string
	Err     error
}

func (e *UnreachableError) Error() string {
	return fmt.Sprintf("cannot reach the JobTracker at %s: %v", e.Address, e.Err)
}

func (e *UnreachableError) Unwrap() error { return e.Err }

func (c *Client) describe(err error) error {
	failure, found := errors.AsType[*connect.Error](err)
	switch {
	case !found:
	case failure.Code() == connect.CodeUnauthenticated:
		return c.unauthenticated()
	case connect.IsWireError(err) && failure.Code() != connect.CodeUnavailable &&
		failure.Code() != connect.CodeDeadlineExceeded && failure.Code() != connect.CodeCanceled:
		return &Refusal{failure.Code(), failure.Message()}
	default:
		err = failure.Unwrap()
	}
	if inner, found := errors.AsType[*url.Error](err); found {
		err = inner.Err
	}
	return &UnreachableError{c.Address, err}
}

func (c *Client) unauthenticated() error {
	return &Refusal{connect.CodeUnauthenticated, fmt.Sprintf("the JobTracker at %s does not accept this credential; it may have been revoked", c.Address)}
}

// refusalIn closes the response.
func refusalIn(response *http.Response) error {
	reason, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10))
	_ = response.Body.Close()
	return &Refusal{connect.CodeUnknown, strings.TrimSpace(string(reason))}
}

// PutBlob uploads a user's blob.
func (c *Client) PutBlob(ctx context.Context, user string, blob Blob, content io.Reader) error {
	body, err := c.blob(ctx, http.MethodPut, user, blob, content)
	if err != nil {
		return err
	}
	return body.Close()
}

// GetBlob downloads a user's blob.
func (c *Client) GetBlob(ctx context.Context, user string, blob Blob) (io.ReadCloser, error) {
	return c.blob(ctx, http.MethodGet, user, blob, nil)
}

func (c *Client) blob(ctx context.Context, method, user string, blob Blob, content io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url(BlobPath+blob.Digest.String()+"?"+url.Values{"user": {user}}.Encode()), content)
	if err != nil {
		return nil, err
	}
	if content != nil && blob.Size == 0 { // which a request would take for a length that is unknown
		request.Body = http.NoBody
	} else if content != nil {
		request.ContentLength = blob.Size
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.describe(err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, refusalIn(response)
	}
	return response.Body, nil
}

// BlobTimeout is how long a blob may take to move, on the slowest network worth waiting for.
func BlobTimeout(size int64) time.Duration {
	const bytesPerSecond = 100 << 10
	return CallTimeout + time.Duration(size/bytesPerSecond)*time.Second
}
