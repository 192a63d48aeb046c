package kubernetes

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/launch/kubernetes/kubeconfig"
	"github.com/howdah-mr/howdah/internal/pause"
)

// api calls an API server, about one namespace.
type api struct{ *kubeconfig.Client }

func newAPI(s *conf.Settings) (a api, err error) {
	if a.Client, err = kubeconfig.Open(unlessAuto(s, conf.KubernetesContext)); err != nil {
		return a, err
	}
	a.Namespace = cmp.Or(unlessAuto(s, conf.KubernetesNamespace), a.Namespace)
	if !regexp.MustCompile(`^[-a-z0-9]+$`).MatchString(a.Namespace) {
		return a, fmt.Errorf("%q is not the name of a Kubernetes namespace, which has only lower-case letters, digits and -", a.Namespace)
	}
	return a, nil
}

// resource is a kind of object.
type resource struct{ group, plural string }

var (
	jobs    = resource{"apis/batch/v1", "jobs"}
	pods    = resource{"api/v1", "pods"}
	secrets = resource{"api/v1", "secrets"}
	events  = resource{"api/v1", "events"}
)

// call is one request. With no name, it is about the whole collection.
type call struct {
	method string
	resource
	name  string
	query url.Values
	body  any
}

// refusal is an answer that is not a success.
type refusal struct {
	Code    int    `json:"-"`
	Message string `json:"message"`
}

func (r *refusal) Error() string {
	return fmt.Sprintf("%s (%d %s)", r.Message, r.Code, http.StatusText(r.Code))
}

// codeOf returns the status of a refusal, or else 0.
func codeOf(err error) int {
	if r, refused := errors.AsType[*refusal](err); refused {
		return r.Code
	}
	return 0
}

// isBusy reports whether the server asked to be called again.
func isBusy(err error) bool {
	code := codeOf(err)
	return code == http.StatusTooManyRequests || code >= http.StatusInternalServerError
}

const (
	callTimeout  = 20 * time.Second
	callAttempts = 5
	firstPause   = 250 * time.Millisecond
)

// do decodes the answer, unless that is nil. Every call that Howdah makes is safe to repeat.
func (a api) do(ctx context.Context, c call, answer any) error {
	for attempt, delay := 1, firstPause; ; attempt, delay = attempt+1, 2*delay {
		err := a.doOnce(ctx, c, answer)
		staleToken := codeOf(err) == http.StatusUnauthorized && attempt == 1
		if !isBusy(err) && !staleToken || attempt == callAttempts {
			return err
		}
		if err := pause.For(ctx, delay); err != nil {
			return err
		}
	}
}

func (a api) doOnce(ctx context.Context, c call, answer any) error {
	session, err := a.SignIn(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var body []byte
	if c.body != nil {
		if body, err = json.Marshal(c.body); err != nil {
			return err
		}
	}
	target := a.Server.JoinPath(c.group, "namespaces", a.Namespace, c.plural, c.name)
	target.RawQuery = c.query.Encode()
	request, err := http.NewRequestWithContext(ctx, c.method, target.String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", "howdah")
	request.Header.Set("Accept", "application/json")
	if request.Header.Set("Content-Type", "application/json"); c.method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := session.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode >= http.StatusMultipleChoices:
		r := &refusal{Code: response.StatusCode}
		if json.Unmarshal(text, r) != nil || r.Message == "" { // a proxy's page
			r.Message = fmt.Sprintf("%.200q", bytes.TrimSpace(text))
		}
		return r
	case answer == nil:
		return nil
	}
	return json.Unmarshal(text, answer)
}
