package kubernetes

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
)

// These tests cover what a real cluster, in test/engines/kubernetes, will not do when asked.

// launcherFor returns a launcher of a server with that handler, and with settings of the form NAME=VALUE.
func launcherFor(t *testing.T, handler http.HandlerFunc, settings ...string) (*Launcher, error) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	kubeconfig := filepath.Join(t.TempDir(), "config")
	text := fmt.Sprintf("{current-context: c, contexts: [{name: c, context: {cluster: k}}], clusters: [{name: k, cluster: {server: %q}}]}", server.URL)
	if err := os.WriteFile(kubeconfig, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("KUBECONFIG", kubeconfig)
	s := conf.Snapshot{}.Restore()
	for _, setting := range append([]string{"image=i"}, settings...) {
		name, value, _ := strings.Cut(setting, "=")
		s.Force("howdah.kubernetes."+name, value)
	}
	return New(s, func(note string) { t.Log(note) })
}

func TestBadSettingsAreNamed(t *testing.T) {
	for setting, want := range map[string]string{
		"image= ": "howdah.kubernetes.image=IMAGE", "context=absent": `no context is named "absent"`,
		"cpu=two": "positive number", "cpu=0.0": "positive number", "cpu=-1": "positive number",
		"user=1000": "two numbers", "user=me:us": "two numbers", "client.host=h:80": "no port", "namespace=../x": "not the name of",
		"volumes=claim": "is not /PATH=", "volumes=data=pvc:c": "is not /PATH=", "volumes=/d=pvc:": "is not /PATH=",
		"volumes=/d=host:x": "is not /PATH=", "volumes=/d=nfs:server": "is not /PATH=", "volumes=/d=disk:x": "is not /PATH=",
	} {
		if _, err := launcherFor(t, nil, setting); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", setting, err, want)
		}
	}
}

func TestVolumes(t *testing.T) {
	l, err := launcherFor(t, nil, "volumes=/data/ = nfs:files:/export/a:b , /tmp=pvc:fast")
	if err != nil {
		t.Fatal(err)
	}
	got, err := json.Marshal([]any{l.template.mounts, l.template.volumes})
	const want = `[[{"mountPath":"/tmp","name":"volume-0"},{"mountPath":"/data","name":"volume-1"}],` +
		`[{"name":"volume-0","persistentVolumeClaim":{"claimName":"fast"}},{"name":"volume-1","nfs":{"path":"/export/a:b","server":"files"}}]]`
	if string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestLoopbackIsNotOfferedToPods(t *testing.T) {
	l, err := launcherFor(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	overLoopback := func(context.Context, string) (net.IP, error) { return net.IPv6loopback, nil }
	if host, err := l.Host(t.Context(), overLoopback); err == nil || !strings.Contains(err.Error(), "howdah.kubernetes.client.host") {
		t.Errorf("got %q, %v", host, err)
	}
}

// script returns a handler that expects the calls in turn, each as "METHOD RESOURCE STATUS".
func script(t *testing.T, calls ...string) http.HandlerFunc {
	var mutex sync.Mutex
	t.Cleanup(func() {
		if len(calls) > 0 {
			t.Errorf("never called: %q", calls)
		}
	})
	return func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		var method, plural string
		var status int
		if len(calls) > 0 {
			_, _ = fmt.Sscan(calls[0], &method, &plural, &status)
		}
		if r.Method != method || !strings.Contains(r.URL.Path, "/namespaces/default/"+plural) {
			http.Error(w, "unexpected", http.StatusTeapot) // which the watchers pass over
			return
		}
		if body, _ := io.ReadAll(r.Body); plural == "secrets" && !strings.Contains(string(body), `"uid":"u"`) {
			t.Errorf("the Job does not own %s", body)
		}
		calls = calls[1:]
		w.WriteHeader(status)
		_, _ = io.WriteString(w, `{"metadata": {"uid": "u"}, "message": "no"}`)
	}
}

func TestStartOutlastsLostAnswersAndThrottling(t *testing.T) {
	l, err := launcherFor(t, script(t, "POST jobs 504", "POST jobs 409", "GET jobs 200", "POST secrets 429", "POST secrets 201", "DELETE jobs 200", "GET jobs 404"))
	if err != nil {
		t.Fatal(err)
	}
	a, err := l.Start(t.Context(), 1, []byte("input"))
	if err != nil {
		t.Fatal(err)
	}
	a.Release()
}

func TestTheEndOfAJobIsHeardMoreThanOnce(t *testing.T) {
	l, err := launcherFor(t, script(t, "POST jobs 201", "POST secrets 201", "GET jobs 404", "DELETE jobs 404"))
	if err != nil {
		t.Fatal(err)
	}
	a, err := l.Start(t.Context(), 1, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer a.Release()
	if err := <-a.Ended(); err == nil || !strings.Contains(err.Error(), "has been deleted") {
		t.Errorf("got %v", err)
	}
	select {
	case <-a.Ended(): //nolint:errcheck // That it is closed is what counts.
	case <-time.After(10 * time.Second):
		t.Error("a cluster that lingers would wait out its time with no pods")
	}
}

func TestJobGoesIfItsSecretIsRefused(t *testing.T) {
	l, err := launcherFor(t, script(t, "POST jobs 201", "POST secrets 403", "DELETE jobs 200", "GET jobs 404"))
	if err != nil {
		t.Fatal(err)
	}
	const want = "cannot create a Secret in the Kubernetes namespace default: no (403 Forbidden)"
	if _, err := l.Start(t.Context(), 1, nil); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestWaitingIsHopelessOnlyIfNoPodIsOnItsWay(t *testing.T) {
	const (
		starting = `{"status": {"phase": "Pending", "containerStatuses": [{"state": {"waiting": {"reason": "PodInitializing"}}}]}}`
		unplaced = `{"status": {"conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}]}}`
		unpulled = `{"status": {"initContainerStatuses": [{"state": {"waiting": {"reason": "ImagePullBackOff"}}}]}}`
		evicted  = `{"status": {"conditions": [{"type": "DisruptionTarget", "status": "True"}], "containerStatuses": [{"state": {"terminated": {"exitCode": 1}}}]}}`
		starved  = `{"status": {"containerStatuses": [{"state": {"terminated": {"exitCode": 137, "reason": "OOMKilled"}}}]}}`
	)
	for pods, want := range map[string]diagnosis{
		unplaced: {"Unschedulable", false}, evicted: {"evicted", false}, starved: {"137 (OOMKilled)", true},
		unpulled + "," + starting: {"ImagePullBackOff", false}, unplaced + "," + unpulled: {"ImagePullBackOff", true},
	} {
		var all []pod
		if err := json.Unmarshal([]byte("["+pods+"]"), &all); err != nil {
			t.Fatal(err)
		}
		if got := sumUp(all); !strings.Contains(got.reason, want.reason) || got.hopeless != want.hopeless {
			t.Errorf("%s: got %v, want %v", pods, got, want)
		}
	}
}
