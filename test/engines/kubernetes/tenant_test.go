package kubernetes_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
	"github.com/howdah-mr/howdah/test/internal/netns"
)

// tenant is an ordinary user with a namespace, a shared volume, and only the rights that launcher.yaml gives.
type tenant struct {
	cluster
	t                     *testing.T
	namespace, home, data string
	uid                   uint32
}

// newTenant holds the namespace to a Pod Security Standard.
func (c cluster) newTenant(t *testing.T, policy string) *tenant {
	namespace := strings.ToLower(filepath.Base(t.Name()))
	u := &tenant{cluster: c, t: t, namespace: namespace, home: c.path(namespace, "home"), data: c.path(namespace, "data")}
	for _, dir := range []string{u.home, u.in("input"), u.in("gate")} {
		vfstest.Must(t, os.MkdirAll(dir, 0o755))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 6 {
		var text []byte
		for range 2000 {
			text = fmt.Appendf(text, "w%d x%d\n", random.IntN(300), random.IntN(300))
		}
		vfstest.Must(t, os.WriteFile(u.in("input", fmt.Sprint(i)), text, 0o600))
	}
	u.apply(u.fill("testdata/namespace.yaml", "${POLICY}", policy))
	u.apply(read(t, root+"/deploy/kubernetes/launcher.yaml"))
	u.await(t, "-n", namespace, "get", "serviceaccount", "default")
	u.await(t, "-n", namespace, "wait", "pvc/howdah-data", "--for=jsonpath={.status.phase}=Bound")
	c.writeKubeconfig(t, filepath.Join(u.home, "kubeconfig"), namespace, u.admin("create", "token", "howdah-launcher"))
	u.becomes(user)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(u.admin("get", "all,secrets,events"))
			logs, err := output(u.kubectl("-n", namespace, "logs", "--all-containers", "-l", "app.kubernetes.io/name=howdah"))
			t.Log(logs, err)
		}
		u.admin("delete", "namespace", namespace, "--wait=false")
	})
	return u
}

func (u *tenant) becomes(uid uint32) {
	u.uid = uid
	run(u.t, exec.Command("chown", "-R", fmt.Sprint(uid, ":", uid), u.path(u.namespace)))
}

// in returns a path on the shared volume.
func (u *tenant) in(elements ...string) string {
	return filepath.Join(append([]string{u.data}, elements...)...)
}

func (u *tenant) fill(path string, more ...string) string {
	return strings.NewReplacer(append(more, "${NAMESPACE}", u.namespace, "${DATA}", u.data, "${IMAGE}", image)...).Replace(read(u.t, path))
}

func (u *tenant) admin(args ...string) string {
	u.t.Helper()
	return run(u.t, u.kubectl(append([]string{"-n", u.namespace}, args...)...))
}

func (u *tenant) apply(manifest string) {
	u.t.Helper()
	cmd := u.kubectl("-n", u.namespace, "apply", "--validate=strict", "--warnings-as-errors", "-f", "-")
	cmd.Stdin = strings.NewReader(manifest)
	run(u.t, cmd)
}

func setting(name, value string) []string {
	return []string{"-D", "howdah.kubernetes." + name + "=" + value}
}

// ownScratch keeps the client out of the machine's usual scratch directory. Each pod has a /tmp of its own.
func (u *tenant) ownScratch() []string {
	dir := "/tmp/" + filepath.Base(u.dir) + "-" + u.namespace
	u.t.Cleanup(func() { vfstest.Must(u.t, os.RemoveAll(dir)) })
	return []string{"-D", "hadoop.tmp.dir=" + dir}
}

// onPods returns the options that run a job on so many pods.
func (u *tenant) onPods(count int, more ...[]string) []string {
	return slices.Concat(u.ownScratch(), []string{"-c", fmt.Sprint(count), "-D", "howdah.launcher=kubernetes"}, setting("image", image),
		setting("cpu", "100m"), setting("memory.mb", "512"), setting("volumes", u.data+"=pvc:howdah-data"), slices.Concat(more...))
}

// A job returns a command line that writes to an output on the shared volume.
type job func(u *tenant, output string, options []string) []string

func streamingWith(mapper, reducer string) job {
	return func(u *tenant, output string, options []string) []string {
		return slices.Concat([]string{"howdah", "streaming"}, options, []string{
			"-numReduceTasks", "3", "-input", u.in("input"), "-output", u.in(output), "-cmdenv", "GATE=" + u.in("gate"),
			"-mapper", `sh -c "` + mapper + `"`, "-reducer", `sh -c "` + reducer + `"`,
		})
	}
}

var streamingJob = streamingWith("tr ' ' '\n'", `while [ -e $GATE/shut ]; do touch $GATE/at-$(hostname); sleep 0.1; done; uniq -c | awk '{print $2, $1}'`)

func goJob(u *tenant, output string, options []string) []string {
	return slices.Concat([]string{"gated", "-r", "3"}, options, []string{u.in("input"), u.in("gate"), u.in(output)})
}

// client is a command that the tenant has started.
type client struct {
	*exec.Cmd
	t   *testing.T
	log string
}

func (u *tenant) start(line []string) *client {
	log, err := os.CreateTemp(u.home, "log")
	vfstest.Must(u.t, err)
	defer func() { _ = log.Close() }()
	cmd := exec.CommandContext(u.t.Context(), u.path("bin", line[0]), line[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = u.data, log, log
	cmd.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=C", "USER=howdah", "HOME=" + u.home, "XDG_STATE_HOME=" + u.home,
		"KUBECONFIG=" + filepath.Join(u.home, "kubeconfig")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: u.uid, Gid: u.uid}}
	vfstest.Must(u.t, cmd.Start())
	u.t.Cleanup(func() {
		if _ = cmd.Wait(); u.t.Failed() { // the test's end has killed it
			u.t.Logf("%s said:\n%s", cmd, read(u.t, log.Name()))
		}
	})
	return &client{cmd, u.t, log.Name()}
}

// ends waits for the command, and checks its status and what it said.
func (c *client) ends(status int, phrases ...string) {
	c.t.Helper()
	if err := c.Wait(); c.ProcessState.ExitCode() != status {
		c.t.Fatalf("the client ended with %v, want status %d", err, status)
	}
	for _, phrase := range phrases {
		if !strings.Contains(read(c.t, c.log), phrase) {
			c.t.Errorf("the client did not say %q", phrase)
		}
	}
}

func (c *client) awaitPhrase(phrase string) {
	c.t.Helper()
	netns.Await(c.t, "the client to say "+phrase, func() error {
		if !strings.Contains(read(c.t, c.log), phrase) {
			return errors.New("it has not")
		}
		return nil
	})
}

// startGated returns once a reducer is waiting at the gate, with the index of its pod.
func (u *tenant) startGated(line []string) (c *client, index string) {
	u.t.Helper()
	vfstest.Must(u.t, os.WriteFile(u.in("gate", "shut"), nil, 0o644))
	c = u.start(line)
	netns.Await(u.t, "a reducer to begin", func() error {
		marks, _ := filepath.Glob(u.in("gate", "at-*"))
		if len(marks) == 0 {
			return errors.New("none has")
		}
		index = marks[0][strings.LastIndex(marks[0], "-")+1:]
		return nil
	})
	return c, index
}

func (u *tenant) openGate() { vfstest.Must(u.t, os.Remove(u.in("gate", "shut"))) }

// matchesLocalRun checks the output "out" against a run of the same job in one process.
func (u *tenant) matchesLocalRun(j job) {
	u.t.Helper()
	u.start(j(u, "local", u.ownScratch())).ends(0)
	files := func(output string) map[string]string {
		entries, err := os.ReadDir(u.in(output))
		vfstest.Must(u.t, err)
		contents := map[string]string{}
		for _, entry := range entries {
			contents[entry.Name()] = read(u.t, u.in(output, entry.Name()))
		}
		return contents
	}
	want := files("local")
	if want["part-00002"]+want["part-r-00002"] == "" {
		u.t.Fatalf("the local run wrote only %q", want)
	}
	if diff := cmp.Diff(want, files("out")); diff != "" {
		u.t.Errorf("the output differs (-local +pods):\n%s", diff)
	}
}

// leftNothing checks that no pod runs now, and waits for Kubernetes to collect the rest.
func (u *tenant) leftNothing() {
	u.t.Helper()
	if left := u.admin("get", "jobs,pods", "-l", "app.kubernetes.io/name=howdah", "-o", "name"); left != "" {
		u.t.Errorf("the client left %s", left)
	}
	u.isCollected()
	if staged, _ := filepath.Glob(u.in(".howdah-*")); staged != nil {
		u.t.Errorf("the client left %s", staged)
	}
}

func (u *tenant) isCollected() {
	u.t.Helper()
	netns.Await(u.t, "everything to be collected", func() error {
		if left := u.admin("get", "jobs,pods,secrets", "-l", "app.kubernetes.io/name=howdah", "-o", "name"); left != "" {
			return errors.New(left)
		}
		return nil
	})
}
