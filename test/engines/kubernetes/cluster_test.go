package kubernetes_test

import (
	"archive/tar"
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
	"github.com/howdah-mr/howdah/test/internal/netns"
)

const (
	image = "localhost/howdah:test"
	// apiAddress is the one that pods are told, which spares the tests a kube-proxy.
	apiAddress = "10.96.0.1"
	// user is the account "howdah" of the image, which also runs the clients.
	user = 1000
	root = "../../.."
)

// cluster is a real control plane with one real node.
type cluster struct{ dir string }

func (c cluster) path(elements ...string) string {
	return filepath.Join(append([]string{c.dir}, elements...)...)
}

func startCluster(t *testing.T) cluster {
	for _, program := range []string{
		"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kubectl", "containerd", "ctr", "runc", "busybox", "openssl", "/usr/lib/cni/bridge",
	} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("see docs/kubernetes.md for what to install: %v", err)
		}
	}
	dir, err := os.MkdirTemp("", "kubernetes-") //nolint:usetesting // sockets need a short path, and another user must enter it
	vfstest.Must(t, err)
	t.Cleanup(func() { vfstest.Must(t, os.RemoveAll(dir)) })
	vfstest.Must(t, os.Chmod(dir, 0o755))
	c := cluster{dir}
	build := exec.Command("go", "build", "-o", c.path("bin")+"/", root+"/cmd/howdah", "./testdata/gated")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	run(t, build)
	c.writeImage(t)

	network := exec.Command("ip", "-batch", "-")
	network.Stdin = strings.NewReader("link add cni0 address 02:00:00:00:00:01 type bridge\naddress add 10.88.0.1/24 dev cni0\n" +
		"link set cni0 up\naddress add " + apiAddress + "/32 dev lo\n")
	run(t, network)
	c.startControlPlane(t)
	c.startNode(t)
	return c
}

func (c cluster) command(line string) *exec.Cmd {
	words := strings.Fields(line)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = c.dir
	return cmd
}

func (c cluster) startControlPlane(t *testing.T) {
	run(t, c.command("openssl genrsa -out accounts.key 2048"))
	run(t, c.command("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=person -keyout person.key -out person.crt"))
	token := rand.Text()
	vfstest.Must(t, os.WriteFile(c.path("tokens.csv"), []byte(token+",admin,1,system:masters\n"), 0o600))
	c.writeKubeconfig(t, c.path("admin.kubeconfig"), "default", token)

	netns.Start(t, c.command(`etcd --data-dir etcd --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379
		--listen-peer-urls http://127.0.0.1:2380`))
	server := netns.Start(t, c.command(`kube-apiserver --etcd-servers=http://127.0.0.1:2379 --secure-port=443 --endpoint-reconciler-type=none
		--bind-address=`+apiAddress+` --advertise-address=`+apiAddress+` --service-cluster-ip-range=10.96.0.0/24 --cert-dir=certs
		--token-auth-file=tokens.csv --client-ca-file=person.crt --authorization-mode=RBAC --enable-admission-plugins=OwnerReferencesPermissionEnforcement
		--service-account-issuer=test --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key
		--kubelet-preferred-address-types=InternalIP`))
	t.Cleanup(server.Kill)
	c.await(t, "get", "--raw", "/readyz")
	vfstest.Must(t, errors.Join(os.Chmod(c.path("certs"), 0o755), os.Chmod(c.path("certs", "apiserver.crt"), 0o644)))
	const component = " --kubeconfig=admin.kubeconfig --secure-port=0 --leader-elect=false"
	netns.Start(t, c.command("kube-scheduler"+component))
	netns.Start(t, c.command("kube-controller-manager"+component+` --service-account-private-key-file=accounts.key
		--root-ca-file=certs/apiserver.crt --flex-volume-plugin-dir=volume-plugins --pvclaimbinder-sync-period=1s`))
}

func (c cluster) writeKubeconfig(t *testing.T, path, namespace, token string) {
	vfstest.Must(t, os.WriteFile(path, fmt.Appendf(nil, `
apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: "https://%s", certificate-authority: %q}}]
users: [{name: test, user: {token: %q}}]
contexts: [{name: test, context: {cluster: test, user: test, namespace: %s}}]
`, apiAddress, c.path("certs", "apiserver.crt"), token, namespace), 0o600))
}

// startNode keeps the kubelet from the machine's sysctls, mounts and cgroups. Killing its one process ends every pod.
func (c cluster) startNode(t *testing.T) {
	sysctls := func() string {
		return run(t, c.command("cat /proc/sys/vm/overcommit_memory /proc/sys/vm/panic_on_oom /proc/sys/kernel/panic /proc/sys/kernel/panic_on_oops"))
	}
	before := sysctls()
	cgroup := filepath.Join(run(t, c.command("findmnt --first-only --noheadings --types cgroup2 --output TARGET")), filepath.Base(c.dir))
	vfstest.Must(t, os.Mkdir(cgroup, 0o755))
	t.Cleanup(func() {
		netns.Await(t, "the node's processes to end", func() error { return exec.Command("find", cgroup, "-depth", "-type", "d", "-delete").Run() })
		if after := sysctls(); after != before {
			t.Errorf("the machine's sysctls went from %q to %q", before, after)
		}
	})
	script, err := filepath.Abs("testdata/node.sh")
	vfstest.Must(t, err)
	node := exec.Command("sh", "-c", `echo $$ >"$0/cgroup.procs" && exec unshare --mount --pid --fork --kill-child --mount-proc --cgroup --uts --ipc sh "$1"`, cgroup, script)
	node.Dir, node.Env = c.dir, append(os.Environ(), "IMAGE="+image)
	t.Cleanup(netns.Start(t, node).Kill)
	c.await(t, "wait", "node/node", "--for=condition=Ready")
}

// writeImage makes busybox and howdah into an image, which also serves as the pause container's.
func (c cluster) writeImage(t *testing.T) {
	busybox, err := exec.LookPath("busybox")
	vfstest.Must(t, err)
	layer := archive(t, func(w *tar.Writer) {
		for dir, mode := range map[string]int64{"bin/": 0o755, "etc/": 0o755, "tmp/": 0o1777} {
			vfstest.Must(t, w.WriteHeader(&tar.Header{Name: dir, Mode: mode}))
		}
		add(t, w, "bin/busybox", read(t, busybox))
		add(t, w, "bin/howdah", read(t, c.path("bin", "howdah")))
		add(t, w, "etc/passwd", fmt.Sprintf("root:x:0:0::/root:/bin/sh\nhowdah:x:%d:%[1]d::/tmp:/bin/sh\n", user))
		add(t, w, "etc/group", fmt.Sprintf("root:x:0:\nhowdah:x:%d:\n", user))
		for applet := range strings.FieldsSeq(run(t, exec.Command(busybox, "--list"))) {
			if applet != "busybox" {
				vfstest.Must(t, w.WriteHeader(&tar.Header{Name: "bin/" + applet, Typeflag: tar.TypeSymlink, Linkname: "busybox"}))
			}
		}
	})
	vfstest.Must(t, os.WriteFile(c.path("image.tar"), archive(t, func(w *tar.Writer) {
		add(t, w, "layer.tar", string(layer))
		add(t, w, "config.json", fmt.Sprintf(`{"architecture": %q, "os": "linux", "config": {"Cmd": ["sleep", "86400"], "Env": ["PATH=/bin"]},
			"rootfs": {"type": "layers", "diff_ids": ["sha256:%x"]}}`, runtime.GOARCH, sha256.Sum256(layer)))
		add(t, w, "manifest.json", fmt.Sprintf(`[{"Config": "config.json", "RepoTags": [%q], "Layers": ["layer.tar"]}]`, image))
	}), 0o600))
}

func archive(t *testing.T, fill func(*tar.Writer)) []byte {
	var buffer bytes.Buffer
	w := tar.NewWriter(&buffer)
	fill(w)
	vfstest.Must(t, w.Close())
	return buffer.Bytes()
}

func add(t *testing.T, w *tar.Writer, name, contents string) {
	vfstest.Must(t, w.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(contents))}))
	_, err := w.Write([]byte(contents))
	vfstest.Must(t, err)
}

// kubectl acts as the administrator.
func (c cluster) kubectl(args ...string) *exec.Cmd {
	return exec.Command("kubectl", append([]string{"--kubeconfig", c.path("admin.kubeconfig"), "--cache-dir", c.path("cache")}, args...)...)
}

// await runs kubectl until it succeeds.
func (c cluster) await(t *testing.T, args ...string) {
	t.Helper()
	netns.Await(t, fmt.Sprint("kubectl ", args), func() error {
		_, err := output(c.kubectl(args...))
		return err
	})
}

func output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", cmd, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout)), err
}

func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	stdout, err := output(cmd)
	vfstest.Must(t, err)
	return stdout
}

func read(t *testing.T, path string) string {
	t.Helper()
	contents, err := os.ReadFile(path)
	vfstest.Must(t, err)
	return string(contents)
}
