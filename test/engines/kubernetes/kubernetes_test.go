// Package kubernetes_test runs jobs on a real control plane and kubelet.
package kubernetes_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
	"github.com/howdah-mr/howdah/test/internal/netns"
)

func TestMain(m *testing.M) {
	netns.Isolate()
	m.Run()
}

const (
	failed      = 1
	interrupted = 130
)

func TestKubernetes(t *testing.T) {
	c := startCluster(t)
	for name, test := range map[string]func(*tenant){
		"streaming":           func(u *tenant) { succeeds(u, streamingJob) },
		"go":                  func(u *tenant) { succeeds(u, goJob) },
		"streaming-lost-pod":  func(u *tenant) { survivesLostPod(u, streamingJob, 2, "--force") },
		"go-lost-only-pod":    func(u *tenant) { survivesLostPod(u, goJob, 1) },
		"unknown-user":        runsAsUserWhomTheImageLacks,
		"inside":              runsFromInsideTheCluster,
		"certificate":         signsInWithCertificate,
		"plugin":              signsInWithPlugin,
		"missing-claim":       reportsMissingClaim,
		"some-pods":           startsWithThePodsThatFit,
		"kept":                keepsClusterUntilStopped,
		"secret":              hidesTheSecretFromTasks,
		"failure":             leavesNothingAfterFailure,
		"interrupt":           leavesNothingAfterInterrupt,
		"kill":                isCollectedAfterKill,
		"kill-while-pending":  isCollectedAfterKillWhilePending,
		"deleted-job":         failsWhenItsJobIsDeleted,
		"unschedulable":       reportsUnschedulablePod,
		"image-pull":          reportsFailedPull,
		"unreachable-client":  reportsPodThatCannotJoin,
		"missing-account":     reportsRefusedPod,
		"forbidden-namespace": reportsRefusedJob,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(c.newTenant(t, "restricted"))
		})
	}
	t.Run("root-on-host-volume", func(t *testing.T) {
		u := c.newTenant(t, "privileged")
		u.becomes(0)
		u.start(streamingJob(u, "out", u.onPods(1, setting("volumes", u.data+"=host:"+u.data)))).ends(0)
		u.matchesLocalRun(streamingJob)
	})
	t.Run("standing", func(t *testing.T) { runsStandingCluster(c.newTenant(t, "baseline")) })
}

func succeeds(u *tenant, j job) {
	u.start(j(u, "out", u.onPods(2))).ends(0)
	u.leftNothing()
	u.matchesLocalRun(j)
}

// The lease is shorter than the wait for a replacement, so this needs it renewed too.
func survivesLostPod(u *tenant, j job, pods int, how ...string) {
	client, index := u.startGated(j(u, "out", u.onPods(pods, setting("lease.seconds", "10"))))
	thatPod := "--selector=batch.kubernetes.io/job-completion-index=" + index
	u.admin(append([]string{"delete", "pod", thatPod}, how...)...)
	client.awaitPhrase("Lost the TaskTracker")
	u.await(u.t, "-n", u.namespace, "wait", "pod", thatPod, "--for=condition=Ready")
	u.openGate()
	client.ends(0)
	u.leftNothing()
	u.matchesLocalRun(j)
}

func runsAsUserWhomTheImageLacks(u *tenant) {
	u.becomes(4321)
	succeeds(u, streamingJob)
}

func runsFromInsideTheCluster(u *tenant) {
	u.apply(u.fill("testdata/client.yaml"))
	u.await(u.t, "-n", u.namespace, "wait", "pod/client", "--for=condition=Ready")
	// An image is enough to choose the launcher.
	options := slices.Concat([]string{"-c", "2"}, setting("image", image), setting("volumes", u.data+"=pvc:howdah-data"), setting("cpu", "100m"), setting("memory.mb", "512"))
	if said := u.admin(append([]string{"exec", "client", "--", "sh", "-c", `"$@" 2>&1`, "sh"}, streamingJob(u, "out", options)...)...); !strings.Contains(said, "in the namespace inside") {
		u.t.Errorf("the client did not use its pod's namespace:\n%s", said)
	}
	u.leftNothing()
	u.matchesLocalRun(streamingJob)
}

// signsInAs has kubectl add a user and a context to the kubeconfig, and runs a job in that context.
func (u *tenant) signsInAs(credentials ...string) {
	kubeconfig := "--kubeconfig=" + filepath.Join(u.home, "kubeconfig")
	run(u.t, exec.Command("kubectl", append([]string{kubeconfig, "config", "set-credentials", "other"}, credentials...)...))
	run(u.t, exec.Command("kubectl", kubeconfig, "config", "set-context", "other", "--cluster=test", "--user=other", "--namespace="+u.namespace))
	run(u.t, exec.Command("kubectl", kubeconfig, "config", "delete-user", "test"))
	u.becomes(user)
	u.start(streamingJob(u, "out", u.onPods(1, setting("context", "other")))).ends(0)
	u.leftNothing()
}

func signsInWithCertificate(u *tenant) {
	u.admin("create", "rolebinding", "person", "--role=howdah-launcher", "--user=person")
	u.signsInAs("--embed-certs", "--client-certificate="+u.path("person.crt"), "--client-key="+u.path("person.key"))
}

func signsInWithPlugin(u *tenant) {
	plugin := u.in("plugin")
	vfstest.Must(u.t, os.WriteFile(plugin, []byte(`#!/bin/sh
echo "{\"kind\": \"ExecCredential\", \"status\": {\"token\": \"$TOKEN\"}}"`), 0o755))
	u.signsInAs("--exec-command="+plugin, "--exec-api-version=client.authentication.k8s.io/v1", "--exec-interactive-mode=Never",
		"--exec-env=TOKEN="+u.admin("create", "token", "howdah-launcher"))
}

func startsWithThePodsThatFit(u *tenant) {
	u.admin("create", "quota", "few", "--hard=pods=1")
	u.await(u.t, "-n", u.namespace, "wait", "quota/few", "--for=jsonpath={.status.used.pods}=0")
	u.start(streamingJob(u, "out", u.onPods(2))).ends(0, "Starting with 1 of the 2", "exceeded quota")
	u.leftNothing()
}

func reportsMissingClaim(u *tenant) {
	u.doesNotStart([][]string{setting("volumes", "/data=pvc:absent"), setting("wait.seconds", "10")}, `persistentvolumeclaim "absent" not found`)
}

func keepsClusterUntilStopped(u *tenant) {
	u.start(append([]string{"howdah", "cluster", "start"}, u.onPods(2)...)).ends(0)
	stop := func() { u.start([]string{"howdah", "cluster", "stop"}).ends(0) }
	defer stop()
	status := u.start([]string{"howdah", "cluster", "status"})
	status.ends(0, "TaskTrackers: 2")
	address := regexp.MustCompile(apiAddress + `:\d+`).FindString(read(u.t, status.log))
	u.start(goJob(u, "out", append(u.ownScratch(), "-jt", address))).ends(0)
	stop()
	u.leftNothing()
	u.matchesLocalRun(goJob)
}

func hidesTheSecretFromTasks(u *tenant) {
	look := streamingWith("cat", `cat >/dev/null; find /run/howdah; ls /run/secrets /var/run/secrets; `+
		`for p in /proc/[0-9]*; do case $(xargs -0 <$p/cmdline) in 'howdah --howdah-pod') echo tracker; ls $p/fd || echo closed; esac; done`)
	u.start(look(u, "out", u.onPods(1, setting("service.account", "howdah-launcher")))).ends(0)
	if saw, want := strings.Join(strings.Fields(read(u.t, u.in("out", "part-00000"))), " "), "/run/howdah /run/howdah/hand-over tracker closed"; saw != want {
		u.t.Errorf("a task saw %q, want %q", saw, want)
	}
}

func leavesNothingAfterFailure(u *tenant) {
	u.start(streamingWith("echo no luck >&2; exit 3", "cat")(u, "out", u.onPods(2))).ends(failed, "no luck")
	u.leftNothing()
}

func leavesNothingAfterInterrupt(u *tenant) {
	client, _ := u.startGated(streamingJob(u, "out", u.onPods(2)))
	vfstest.Must(u.t, client.Process.Signal(syscall.SIGINT))
	client.ends(interrupted)
	u.leftNothing()
}

func isCollectedAfterKill(u *tenant) {
	client, _ := u.startGated(streamingJob(u, "out", u.onPods(2, setting("lease.seconds", "10"))))
	if objects := strings.Fields(u.admin("get", "jobs,pods,secrets", "-l", "app.kubernetes.io/name=howdah", "-o", "name")); len(objects) != 4 {
		u.t.Errorf("found %q, want a Job, two pods and a Secret", objects)
	}
	const size = `{"cpu":"100m","memory":"512Mi"}`
	if got := u.admin("get", "pods", "-o", "jsonpath={.items[0].spec.containers[0].resources}"); got != `{"limits":`+size+`,"requests":`+size+"}" {
		u.t.Errorf("a pod has the resources %s, want %s", got, size)
	}
	vfstest.Must(u.t, client.Process.Kill())
	u.isCollected()
}

func isCollectedAfterKillWhilePending(u *tenant) {
	client := u.start(streamingJob(u, "out", u.onPods(1, setting("cpu", "1000"), setting("lease.seconds", "10"))))
	client.awaitPhrase("Unschedulable")
	vfstest.Must(u.t, client.Process.Kill())
	u.isCollected()
}

func failsWhenItsJobIsDeleted(u *tenant) {
	client, _ := u.startGated(streamingJob(u, "out", u.onPods(1)))
	u.admin("delete", "jobs", "--all")
	client.ends(failed, "has been deleted")
	u.isCollected()
}

func (u *tenant) doesNotStart(settings [][]string, phrases ...string) {
	u.t.Helper()
	u.start(streamingJob(u, "out", u.onPods(2, settings...))).ends(failed, phrases...)
	u.leftNothing()
}

func reportsUnschedulablePod(u *tenant) {
	u.doesNotStart([][]string{setting("cpu", "1000"), setting("wait.seconds", "10")}, "Unschedulable", "Insufficient cpu", "howdah.kubernetes.wait.seconds")
}

func reportsFailedPull(u *tenant) {
	registry := httptest.NewServer(http.NotFoundHandler())
	defer registry.Close()
	absent := registry.Listener.Addr().String() + "/absent:1"
	u.doesNotStart([][]string{setting("image", absent)}, "cannot pull the image "+absent, "not found")
}

func reportsPodThatCannotJoin(u *tenant) {
	u.doesNotStart([][]string{setting("client.host", "127.0.0.1")}, "a pod ended with status 1", "connection refused")
}

func reportsRefusedPod(u *tenant) {
	u.doesNotStart([][]string{setting("service.account", "absent"), setting("wait.seconds", "10")}, `serviceaccount "absent" not found`)
}

func reportsRefusedJob(u *tenant) {
	u.doesNotStart([][]string{setting("namespace", "default")}, "cannot create a Job in the Kubernetes namespace default", "forbidden")
}

// runsStandingCluster follows docs/kubernetes.md.
func runsStandingCluster(u *tenant) {
	t, overlay, disk := u.t, u.t.TempDir(), u.path("disk")
	vfstest.Must(t, os.Mkdir(disk, 0o755))
	vfstest.Must(t, os.CopyFS(filepath.Join(overlay, "standing"), os.DirFS(root+"/deploy/kubernetes/standing")))
	vfstest.Must(t, os.WriteFile(filepath.Join(overlay, "kustomization.yaml"), []byte(u.fill("testdata/standing.yaml")), 0o644))
	vfstest.Must(t, os.WriteFile(filepath.Join(overlay, "state.yaml"), []byte(u.fill("testdata/state.yaml", "${DISK}", disk)), 0o644))
	u.apply(u.admin("kustomize", overlay))
	const jobTracker = "howdah-jobtracker-0"
	awaitJobTracker := func() { u.await(t, "-n", u.namespace, "wait", "pod", jobTracker, "--for=condition=Ready") }
	awaitJobTracker()
	credential := filepath.Join(u.home, "credential")
	vfstest.Must(t, os.WriteFile(credential, []byte(u.admin("exec", jobTracker, "--", "cat", "/var/lib/howdah/state/credential")+"\n"), 0o600))
	vfstest.Must(t, os.Chown(credential, user, user))
	u.admin("create", "secret", "generic", "howdah-credential", "--from-file="+credential)

	// The credential must hold good for the next pod.
	u.admin("delete", "pod", jobTracker)
	awaitJobTracker()
	// This cluster has neither DNS nor Service addresses.
	address := u.admin("get", "pod", jobTracker, "-o", "jsonpath={.status.podIP}")
	u.await(t, "-n", u.namespace, "wait", "endpointslices", "-l", "kubernetes.io/service-name=howdah-jobtracker", "--for=jsonpath={.endpoints[0].addresses[0]}="+address)
	u.admin("patch", "deployment", "howdah-tasktracker", "-p",
		fmt.Sprintf(`{"spec": {"template": {"spec": {"hostAliases": [{"ip": %q, "hostnames": ["howdah-jobtracker"]}]}}}}`, address))
	u.admin("rollout", "status", "deployment/howdah-tasktracker", "--timeout", "2m")

	options := append(u.ownScratch(), "-jt", address+":9001", "-D", "howdah.credential.file="+credential)
	for _, j := range []job{streamingJob, goJob} {
		u.start(j(u, "out", options)).ends(0)
		u.matchesLocalRun(j)
		vfstest.Must(t, os.RemoveAll(u.in("out")))
		vfstest.Must(t, os.RemoveAll(u.in("local")))
	}
	u.start(streamingWith("cat", "cat >/dev/null; id -u; stat -c %a /tmp; cat /etc/howdah/credential 2>&1; true")(u, "out", options)).ends(0)
	if saw := read(t, u.in("out", "part-00000")); !strings.HasPrefix(saw, fmt.Sprint(user, "\t\n1777")) || !strings.Contains(saw, "Permission denied") {
		t.Errorf("a task saw %q, want the owner's uid, a sticky /tmp and no credential", saw)
	}
}
