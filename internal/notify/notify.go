// Package notify tells a URL that a job has ended.
package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/pause"
)

// Notice says whom to tell, and how hard to try.
type Notice struct {
	URL      string // with $jobId and $jobStatus to fill in; empty tells no one
	Retries  int
	Interval time.Duration
	Timeout  time.Duration // of each try
}

// From returns the notice that a job's settings ask for.
func From(s *conf.Settings) Notice {
	return Notice{
		URL: strings.TrimSpace(conf.NotifyURL.Get(s)), Retries: conf.NotifyRetries.Get(s),
		Interval: conf.NotifyInterval.Get(s), Timeout: conf.NotifyTimeout.Get(s),
	}
}

// Check refuses a URL that could never be called. Like every error here, it leaves out the URL, which is often a secret.
func Check(s *conf.Settings) error {
	n := From(s)
	if n.URL == "" {
		return nil
	}
	_, err := n.target("job", "status")
	return err
}

// CheckHost refuses a URL that a daemon's operator has not listed, as HOST or HOST:PORT.
func (n Notice) CheckHost(listed []string) error {
	if n.URL == "" {
		return nil
	}
	target, err := n.target("job", "status")
	if err != nil {
		return err
	}
	// What is filled in must not choose the host.
	other, err := n.target("other", "other")
	host, port := target.Hostname(), cmp.Or(target.Port(), map[string]string{"http": "80", "https": "443"}[target.Scheme])
	if err == nil && other.Host == target.Host && slices.ContainsFunc(listed, func(entry string) bool {
		return strings.EqualFold(strings.Trim(entry, "[]"), host) || strings.EqualFold(entry, net.JoinHostPort(host, port))
	}) {
		return nil
	}
	return fmt.Errorf("its %s does not list %s", conf.NotifyHosts.Name(), target.Host)
}

func (n Notice) target(job, state string) (*url.URL, error) {
	target, err := url.Parse(strings.NewReplacer("$jobId", job, "$jobStatus", state).Replace(n.URL))
	if err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "" {
		return nil, fmt.Errorf("%s must be a URL such as https://HOST/PATH?id=$jobId&status=$jobStatus", conf.NotifyURL.Name())
	}
	return target, nil
}

// Send calls the URL until it answers 200 or the retries run out. Call it once the
// outcome is durable. Ending ctx stops only the retries, since a killed job notifies too.
func (n Notice) Send(ctx context.Context, job, state string) error {
	if n.URL == "" {
		return nil
	}
	target, err := n.target(job, state)
	if err != nil {
		return err
	}
	for tries := 1; ; tries++ {
		if err = n.try(context.WithoutCancel(ctx), target); err == nil {
			return nil
		}
		if tries > n.Retries || pause.For(ctx, n.Interval) != nil {
			return fmt.Errorf("could not tell %s that the job has ended (try %d of %d): %w", target.Host, tries, n.Retries+1, err)
		}
	}
}

func (n Notice) try(ctx context.Context, target *url.URL) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return withoutURL(err)
	}
	request.Close = true
	client := http.Client{
		Timeout:       n.Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if failure, found := errors.AsType[*url.Error](err); found && failure.Timeout() {
		return fmt.Errorf("no answer within %v (%s)", n.Timeout, conf.NotifyTimeout.Name())
	} else if err != nil {
		return withoutURL(err)
	}
	_ = response.Body.Close() // only the status matters
	switch code := response.StatusCode; {
	case code == http.StatusOK:
		return nil
	case code/100 == 3:
		return fmt.Errorf("it answered %d, and redirects are not followed", code)
	default:
		return fmt.Errorf("it answered %d, not 200", code)
	}
}

func withoutURL(err error) error {
	if failure, found := errors.AsType[*url.Error](err); found {
		return failure.Err
	}
	return err
}
