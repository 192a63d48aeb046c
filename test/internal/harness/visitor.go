package harness

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
)

// Visitor sends the console requests as a browser would, but with any headers.
type Visitor struct {
	Origin string
	Header http.Header
	// TLS is for a console that serves HTTPS.
	TLS *tls.Config

	t testing.TB
}

// Stranger returns a visitor to a link's console who has not used the link.
func Stranger(t testing.TB, link string) *Visitor {
	origin, _, _ := strings.Cut(link, "/sign-in")
	return &Visitor{Origin: origin, Header: http.Header{}, t: t}
}

// SignIn returns a visitor who has.
func SignIn(t testing.TB, link string) *Visitor {
	t.Helper()
	v := Stranger(t, link)
	if answer := v.Follow(link); answer.Status != http.StatusOK {
		t.Fatalf("cannot sign in: %+v", answer)
	}
	return v
}

// Follow uses a sign-in link, and keeps the cookie and key that it gives.
func (v *Visitor) Follow(link string) Answer {
	v.t.Helper()
	_, code, _ := strings.Cut(link, "#")
	answer := v.Send(http.MethodPost, "/sign-in", url.Values{"code": {code}})
	if answer.Status == http.StatusOK {
		var given struct{ Key string }
		vfstest.Must(v.t, json.Unmarshal([]byte(answer.Body), &given))
		cookie, _, _ := strings.Cut(answer.Header.Get("Set-Cookie"), ";")
		v.Header.Set("Cookie", cookie)
		v.Header.Set("X-Howdah-Key", given.Key)
	}
	return answer
}

// With returns the same visitor with other headers, given as names and values.
func (v Visitor) With(pairs ...string) *Visitor {
	v.Header = v.Header.Clone()
	for i := 0; i < len(pairs); i += 2 {
		v.Header.Set(pairs[i], pairs[i+1])
	}
	return &v
}

// Answer is the console's.
type Answer struct {
	Status int
	Header http.Header
	Body   string
}

// Send makes one request, and follows no redirect.
func (v *Visitor) Send(method, path string, form url.Values) Answer {
	v.t.Helper()
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.Origin+path, strings.NewReader(form.Encode()))
	vfstest.Must(v.t, err)
	request.Header, request.Host = v.With("Content-Type", "application/x-www-form-urlencoded").Header, v.Header.Get("Host")
	response, err := (&http.Transport{DisableKeepAlives: true, TLSClientConfig: v.TLS, ResponseHeaderTimeout: Patience}).RoundTrip(request)
	vfstest.Must(v.t, err)
	body, err := io.ReadAll(response.Body)
	vfstest.Must(v.t, errors.Join(err, response.Body.Close()))
	return Answer{response.StatusCode, response.Header, string(body)}
}

// Want returns the body of an answer that must have this status. With a form, the request is a POST.
func (v *Visitor) Want(status int, path string, form url.Values) string {
	v.t.Helper()
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	answer := v.Send(method, path, form)
	if answer.Status != status {
		v.t.Errorf("%s %s: want %d, got %d:\n%s", method, path, status, answer.Status, answer.Body)
	}
	return answer.Body
}

// Get returns a page that must be there.
func (v *Visitor) Get(path string) string {
	v.t.Helper()
	return v.Want(http.StatusOK, path, nil)
}
