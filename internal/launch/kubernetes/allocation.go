package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/pause"
)

// Allocation is a Job that has been created.
type Allocation struct {
	*Launcher
	name  string
	count int
	began time.Time
	ended chan error

	stop     context.CancelFunc
	watchers sync.WaitGroup
}

// job is what is read of one.
type job struct {
	Metadata metadata
	Status   struct {
		Ready      int
		Conditions []condition
	}
}

// deadline is when the lease ends if it is renewed now. Kubernetes counts it from
// the Job's start, so the two clocks need not agree.
func (a *Allocation) deadline() int64 { return int64((time.Since(a.began) + a.lease).Seconds()) }

func (a *Allocation) keepLease(ctx context.Context) {
	for pause.For(ctx, a.lease/8) == nil {
		// If none gets through, watch sees the Job end.
		_ = a.do(ctx, call{method: http.MethodPatch, resource: jobs, name: a.name, body: object{"spec": object{"activeDeadlineSeconds": a.deadline()}}}, nil)
	}
}

// Ended gives the reason once no pod runs, or is likely to, and then closes.
func (a *Allocation) Ended() <-chan error { return a.ended }

const watchInterval = time.Second

// watch outlasts an API server that is away, since the pods run on without it.
func (a *Allocation) watch(ctx context.Context) {
	defer close(a.ended)
	var trouble string
	for lastRunning := time.Now(); pause.For(ctx, watchInterval) == nil; {
		var j job
		err := a.do(ctx, call{method: http.MethodGet, resource: jobs, name: a.name}, &j)
		switch failure := holding(j.Status.Conditions, "FailureTarget", "Failed"); {
		case codeOf(err) == http.StatusNotFound || j.Metadata.DeletionTimestamp != "":
			a.end("has been deleted", trouble)
		case failure != nil && failure.Reason == "DeadlineExceeded":
			a.end(fmt.Sprintf("has expired, since this process did not reach the API server within %s (%v)", conf.KubernetesLease.Name(), a.lease), "")
		case failure != nil:
			a.end("has failed: "+failure.Message, trouble)
		case err != nil:
			continue
		case j.Status.Ready > 0:
			lastRunning, trouble = time.Now(), ""
			continue
		default:
			if d, err := a.diagnose(ctx); err == nil {
				trouble = cmp.Or(d.reason, trouble)
			}
			if time.Since(lastRunning) < a.patience {
				continue
			}
			a.end(fmt.Sprintf("has had no running pod for %v, which is %s", a.patience, conf.KubernetesWait.Name()), trouble)
		}
		return
	}
}

func (a *Allocation) end(what, trouble string) {
	if trouble != "" {
		what += "\n" + trouble
	}
	a.ended <- fmt.Errorf("the Kubernetes Job %s %s", a.name, what)
}

// Waiting says why pods are not running. It fails if waiting is of no use.
func (a *Allocation) Waiting(ctx context.Context) (string, error) {
	d, err := a.diagnose(ctx)
	switch code := codeOf(err); {
	case code == http.StatusForbidden || code == http.StatusUnauthorized:
		return "", fmt.Errorf("cannot follow the pods: %w", err)
	case err != nil && ctx.Err() == nil:
		return fmt.Sprint("Waiting for the Kubernetes API server: ", err), nil
	case d.hopeless:
		return "", errors.New(d.reason)
	case d.reason != "":
		return "Waiting for Kubernetes: " + d.reason, nil
	}
	return "", nil
}

const (
	// gracePeriod is longer than a TaskTracker gives its jobs' processes.
	gracePeriod     = 15 * time.Second
	releasePatience = 2 * gracePeriod
)

// Release deletes the Job, and waits until its pods are gone.
func (a *Allocation) Release() {
	a.stop()
	a.watchers.Wait()
	ctx, cancel := context.WithTimeoutCause(context.Background(), releasePatience, errors.New("its pods are slow to end"))
	defer cancel()
	// In the foreground, the Job stays for as long as any of its pods.
	err := a.do(ctx, call{method: http.MethodDelete, resource: jobs, name: a.name, body: object{"propagationPolicy": "Foreground"}}, nil)
	for delay := 50 * time.Millisecond; err == nil; delay = min(delay+delay/4, watchInterval) {
		if err = pause.For(ctx, delay); err == nil {
			err = a.do(ctx, call{method: http.MethodGet, resource: jobs, name: a.name}, nil)
		}
	}
	if codeOf(err) != http.StatusNotFound {
		a.say(fmt.Sprintf("Leaving the Job %s for Kubernetes to collect: %v", a.name, err))
	}
}
