// Package admin_test runs real daemons, and treats them as operators and users do.
package admin_test

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// site is a cluster, and its creator as a user of it.
type site struct {
	*harness.Cluster
	*person
	settings []string
}

func start(t *testing.T, trackers int, settings ...string) *site {
	t.Parallel()
	s := &site{Cluster: harness.StartCluster(t, trackers, settings...), settings: settings}
	s.person = &person{t: t, cluster: s.Cluster, home: s.Dir, credential: filepath.Join(s.Dir, "state", "howdah", "credential")}
	s.write("in", "b\na\n")
	return s
}

// startShared starts a cluster whose users are accounts that every system has.
func startShared(t *testing.T, settings ...string) *site {
	if os.Geteuid() != 0 {
		t.Skip("only root can run tasks as other users")
	}
	return start(t, 1, append([]string{"min.user.id=1", "mapreduce.tasktracker.map.tasks.maximum=4"}, settings...)...)
}

// reconfigure adds to the site file.
func (s *site) reconfigure(settings ...string) {
	s.settings = append(s.settings, settings...)
	s.Configure(s.settings...)
}

// person runs commands under one account, with one credential.
type person struct {
	t          *testing.T
	cluster    *harness.Cluster
	account    *auth.Account // nil for this process's own
	home       string
	credential string
	env        []string
}

// admit gives a user a token and a home.
func (s *site) admit(name string) *person {
	s.t.Helper()
	account, err := auth.SystemAccount(name)
	if err != nil {
		s.t.Skipf("%s: %v", name, err)
	}
	p := &person{t: s.t, cluster: s.Cluster, account: &account, home: filepath.Join(s.Dir, name)}
	p.credential = filepath.Join(p.home, "credential")
	p.env = []string{"HOME=" + p.home, "XDG_STATE_HOME=" + p.home}
	harness.Check(s.t, os.Mkdir(p.home, 0o755))
	s.ok("token", "-issue", name, p.credential)
	for _, path := range []string{p.home, p.credential, p.write("in", "b\na\n")} {
		harness.Check(s.t, os.Chown(path, int(account.UID), int(account.GID)))
	}
	return p
}

func (p *person) write(name, text string) (path string) {
	path = filepath.Join(p.home, name)
	harness.Check(p.t, os.WriteFile(path+".new", []byte(text), 0o755), os.Rename(path+".new", path))
	return path
}

func (p *person) read(name string) string {
	return string(harness.Must(os.ReadFile(filepath.Join(p.home, name))))
}

// actingFor returns the same person as a proxy.
func (p person) actingFor(user string) *person {
	p.env = append([]string{"HADOOP_PROXY_USER=" + user}, p.env...)
	return &p
}

func (p *person) command(args ...string) *exec.Cmd {
	own := []string{args[0], "-D", "howdah.credential.file=" + p.credential, "-D", "hadoop.tmp.dir=" + filepath.Join(p.home, "tmp")}
	cmd := p.cluster.Command(append(own, args[1:]...)...)
	if cmd.Dir, cmd.Env = p.home, append(cmd.Env, p.env...); p.account != nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: p.account.UID, Gid: p.account.GID}}
	}
	return cmd
}

// ok returns the standard output of a command that must succeed.
func (p *person) ok(args ...string) string {
	p.t.Helper()
	var stderr strings.Builder
	cmd := p.command(args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		p.t.Fatalf("howdah %q: %v\n%s%s", args, err, stdout, &stderr)
	}
	return string(stdout)
}

// refused runs a command that must fail, and say this.
func (p *person) refused(reason string, args ...string) {
	p.t.Helper()
	cmd := p.command(args...)
	said, err := cmd.CombinedOutput()
	if err == nil || !bytes.Contains(said, []byte(reason)) || args[0] != "streaming" && cmd.ProcessState.ExitCode() != 255 {
		p.t.Errorf("howdah %q: got %v, want a refusal with %q:\n%s", args, err, reason, said)
	}
}

// job returns the arguments of a job that has one map.
func job(output, mapper string, options ...string) []string {
	return append([]string{"streaming", "-input", "in", "-output", output, "-mapper", mapper, "-numReduceTasks", "1"}, options...)
}

// heldJob is a job whose map waits to be let go.
type heldJob struct {
	id     string
	owner  *person
	output string
	client *exec.Cmd
}

func (p *person) hold(output string, options ...string) *heldJob {
	p.t.Helper()
	mark := filepath.Join(p.home, output)
	script := p.write(output+".sh", "#!/bin/sh\necho $mapreduce_job_id >"+mark+".id\nuntil [ -e "+mark+".go ]; do sleep 0.05; done\ncat\n")
	log := harness.Must(os.Create(mark + ".log"))
	h := &heldJob{owner: p, output: output, client: p.command(job(output, script, options...)...)}
	h.client.Stderr = log
	harness.Check(p.t, h.client.Start(), log.Close())
	p.t.Cleanup(func() {
		if _, _ = h.client.Process.Kill(), h.client.Wait(); p.t.Failed() {
			p.t.Logf("the client of %s said:\n%s", output, p.read(output+".log"))
		}
	})
	harness.Await(p.t, "the map to start", func() bool {
		text, _ := os.ReadFile(mark + ".id")
		h.id = strings.TrimSpace(string(text))
		return h.id != ""
	})
	return h
}

// finish lets the map go, and waits for the client.
func (h *heldJob) finish() error {
	h.owner.write(h.output+".go", "")
	return h.client.Wait()
}

func (p *person) token() string {
	return regexp.MustCompile(`(?m)^token: (.*)`).FindStringSubmatch(string(harness.Must(os.ReadFile(p.credential))))[1]
}

// request sends a daemon a request with this token, or with none.
func (s *site) request(d *harness.Daemon, token, method, path, contentType string, body []byte) (status int, answer string) {
	s.t.Helper()
	transport := &http.Transport{TLSClientConfig: harness.Must(auth.Load(s.credential)).ClientTLS(), ForceAttemptHTTP2: true}
	defer transport.CloseIdleConnections()
	request := harness.Must(http.NewRequestWithContext(s.t.Context(), method, "https://"+d.Address()+path, bytes.NewReader(body)))
	if request.Header.Set("Content-Type", contentType); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := (&http.Client{Transport: transport, Timeout: harness.Patience}).Do(request)
	harness.Check(s.t, err)
	text, err := io.ReadAll(response.Body)
	harness.Check(s.t, err, response.Body.Close())
	return response.StatusCode, string(text)
}

func (s *site) monitorToken() string {
	s.ok("token", "-monitor", "monitor")
	return strings.TrimSpace(s.read("monitor/token"))
}

func wantEqual[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%v\nwant:\n%v", got, want)
	}
}
