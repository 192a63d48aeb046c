package admin_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/dirlock"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/test/internal/harness"
)

const sharedAccount = "mapreduce.tasktracker.taskcontroller=org.apache.hadoop.mapred.DefaultTaskController"

func TestTokens(t *testing.T) {
	s := startShared(t)
	kept, revoked := s.admit("daemon"), s.admit("nobody")
	wantEqual(t, harness.Must(os.Stat(kept.credential)).Mode().Perm(), 0o600)
	s.refused("exists already", "token", "-issue", "daemon", s.credential)
	s.refused("is not a user name", "token", "-issue", "../x", "new")
	s.refused("needs USER and FILE", "token", "-issue", "daemon")
	kept.refused("only the cluster's own credential", "token", "-issue", "root", "new")
	kept.refused("only the cluster's own credential", "token", "-monitor", "new")
	list := strings.Split(s.ok("token", "-list"), "\n")
	wantEqual(t, len(list), 4)
	harness.WantIn(t, list[2], "\tnobody\t")

	// Not even a connection that is open outlasts the token.
	held := revoked.hold("out")
	wantEqual(t, s.ok("token", "-revoke", strings.Fields(list[2])[0]), "Tokens revoked: 1\n")
	if held.client.Wait() == nil {
		t.Error("the client of a revoked token succeeded")
	}
	harness.WantIn(t, revoked.read("out.log"), "may have been revoked")

	s.JobTracker.Kill()
	s.JobTracker.Start()
	revoked.refused("may have been revoked", "queue", "-list")
	kept.ok("queue", "-list")
	s.ok("token", "-revokeUser", "daemon")
	kept.refused("may have been revoked", job("late", "cat")...)
	s.refused("no token is issued", "token", "-revokeUser", "daemon")
}

func TestASharedAccountIsForOneUser(t *testing.T) {
	s := start(t, 0, sharedAccount, "hadoop.proxyuser."+conf.UserName()+".users=*", "hadoop.proxyuser."+conf.UserName()+".hosts=*")
	s.refused("no TaskTracker has joined", "token", "-issue", "daemon", "new")
	s.AddTaskTracker().AwaitEvent("joined")
	s.refused("runs all tasks under one account", "token", "-issue", "daemon", "new")
	s.actingFor("daemon").refused("runs all tasks under one account", job("out", "cat")...)
	s.ok("token", "-issue", conf.UserName(), "new")
	s.credential = filepath.Join(s.Dir, "new")
	s.ok(job("out", "cat")...)
}

func TestASharedAccountCannotJoinSeveralUsers(t *testing.T) {
	s := startShared(t)
	s.admit("nobody")
	late := s.AddTaskTracker("-D", sharedAccount)
	harness.Await(t, "the TaskTracker to end", late.Ended)
	harness.WantIn(t, late.Log(), "nobody has a token", "runs all tasks under one account")
}

func TestTasksRunAsTheirSubmitter(t *testing.T) {
	s := startShared(t, "min.user.id=3", "banned.users=games")
	p := s.admit("nobody")
	p.write("shipped", "from a shipped file\n")
	p.write("map.sh", "#!/bin/sh\nid -un; echo $mapreduce_job_user_name $USER; cat shipped; cat "+s.credential+" 2>/dev/null || echo shut out\n")
	p.ok(job("out", "map.sh", "-files", "map.sh,shipped", "-reducer", "sh -c 'cat; id -G'", "-D", "mapreduce.job.user.name=root")...)
	wantEqual(t, p.read("out/part-00000"), fmt.Sprintf("from a shipped file\t\nnobody\t\nnobody nobody\t\nshut out\t\n%d\t\n", p.account.GID))
	for _, name := range []string{"out", "out/part-00000", "out/_SUCCESS"} {
		wantEqual(t, dirlock.Owner(harness.Must(os.Stat(filepath.Join(p.home, name)))), int(p.account.UID))
	}
	goJob := p.command("example")
	goJob.Args = slices.Concat(goJob.Args[:2], []string{"wordcount"}, goJob.Args[2:], []string{"in", "counts"})
	if said, err := goJob.CombinedOutput(); err != nil {
		t.Errorf("a Go job: %v\n%s", err, said)
	}
	wantEqual(t, len(s.JobTracker.Events("job ended")), 2)
	s.admit("daemon").refused("is below min.user.id", job("out", "cat")...)
	s.admit("games").refused("is in banned.users", job("out", "cat")...)
}

func TestProxyUsers(t *testing.T) {
	const proxy = "hadoop.proxyuser."
	s := startShared(t, proxy+"root.groups=daemon", proxy+"root.hosts=192.0.2.0/24", proxy+"nobody.users=*", proxy+"nobody.hosts=*")
	user, gateway := s.admit("daemon"), s.admit("nobody")
	output := filepath.Join(user.home, "new", "out")
	s.actingFor("nobody").refused("User: root is not allowed to impersonate nobody", job("out", "id -un")...)
	s.actingFor("daemon").refused("Unauthorized connection for super-user: root from IP 127.0.0.1", job(output, "id -un")...)
	s.reconfigure(proxy + "root.hosts=127.0.0.1")
	s.ok("mradmin", "-refreshSuperUserGroupsConfiguration")
	s.actingFor("daemon").ok(job(output, "id -un")...)
	wantEqual(t, user.read("new/out/part-00000"), "daemon\t\n")
	wantEqual(t, dirlock.Owner(harness.Must(os.Stat(output))), int(user.account.UID))

	harness.WantIn(t, gateway.actingFor("daemon").ok("queue", "-showacls"), "for user :  daemon")
	gateway.actingFor("root").refused("not allowed to impersonate root", job("out", "id -un")...)
	gateway.actingFor("daemon").refused("permission denied", job("out", "id -un")...)
}

func TestJobACLs(t *testing.T) {
	s := startShared(t, "mapreduce.cluster.acls.enabled=true", "mapred.queue.default.acl-submit-job=daemon")
	owner, other := s.admit("daemon"), s.admit("nobody")
	client := protocol.NewClient(s.JobTracker.Address(), harness.Must(auth.Parse([]byte(other.read("credential")))))
	jobs := 0
	try := func(mayView, mayKill bool, options ...string) {
		t.Helper()
		jobs++
		held := owner.hold(fmt.Sprint("out", jobs), options...)
		id := harness.Must(tracker.ParseJobID(held.id))
		_, err := protocol.WaitForJob.Call(t.Context(), client, &protocol.Wait{Job: id})
		wantEqual(t, err == nil, mayView)
		wantEqual(t, strings.Contains(other.ok("queue", "-info", "default", "-showJobs"), held.id), mayView)
		_, err = protocol.KillJob.Call(t.Context(), client, &id)
		wantEqual(t, err == nil, mayKill)
		wantEqual(t, held.finish() != nil, mayKill)
	}
	refresh := func(settings ...string) {
		s.reconfigure(settings...)
		s.ok("mradmin", "-refreshQueues")
	}
	try(false, false)
	try(true, false, "-D", "mapreduce.job.acl-view-job=nobody")
	try(false, true, "-D", "mapreduce.job.acl-modify-job=nobody")
	refresh("mapred.queue.default.acl-administer-jobs=nobody")
	try(true, true)
	refresh("mapreduce.cluster.acls.enabled=false")
	try(false, false, "-D", "mapreduce.job.acl-view-job=*", "-D", "mapreduce.cluster.acls.enabled=true")
	other.refused("is not an administrator", "mradmin", "-refreshNodes")
	refresh("mapreduce.cluster.administrators=nobody")
	try(true, true)
	other.ok("mradmin", "-refreshUserToGroupsMappings")
	other.refused("only the cluster's own credential", "token", "-issue", "root", "new")
}

// dump prints all that a task can learn of itself and its parent without opening a file by name.
const dump = `#!/bin/sh
env
for p in $$ $PPID; do
	cat /proc/$p/environ /proc/$p/cmdline | tr '\0' '\n'
	ls -l /proc/$p/fd/
done
find -L . "${TMPDIR:-.}" -type f -exec cat {} +
echo dumped
`

func TestCredentialsReachNoTaskLogOrHistory(t *testing.T) {
	const password, redacted = "a-password-of-the-job", "a-redacted-value"
	s := start(t, 1)
	people := []*person{s.person}
	if os.Geteuid() == 0 {
		people = append(people, s.admit("nobody"))
	}
	monitor := s.monitorToken()
	_, key, _ := strings.Cut(string(harness.Must(os.ReadFile(s.credential))), "PRIVATE KEY-----\n")
	secrets := []string{monitor, strings.Fields(key)[0], password}
	for _, p := range people {
		secrets = append(secrets, p.token())
		p.ok(job("out", "dump", "-files", p.write("dump", dump), "-D", "db.password="+password)...)
		seen := p.read("out/part-00000")
		if harness.WantIn(t, seen, "dumped", "mapreduce_job_id="); strings.Contains(seen, "-> "+s.credential) || strings.Contains(seen, "-> "+p.credential) {
			t.Errorf("a task has a descriptor of a credential:\n%s", seen)
		}
		p.ok(job("quiet", "cat", "-D", "colour="+redacted, "-D", "mapreduce.job.redacted-properties=colour")...)
		for _, d := range []*harness.Daemon{s.JobTracker, s.TaskTrackers[0]} {
			s.request(d, p.token()+"x", http.MethodGet, "/", "", nil)
			s.request(d, p.token(), http.MethodGet, "/no/such/route", "", nil)
		}
	}
	s.TaskTrackers[0].Stop()
	s.JobTracker.Stop()
	harness.Check(t, filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || entry.Name() == "credential" || entry.Name() == "token" {
			return err
		}
		text := string(harness.Must(os.ReadFile(path)))
		for i, secret := range append(secrets, redacted) {
			if strings.Contains(text, secret) {
				t.Errorf("%s holds secret %d", path, i)
			}
		}
		return nil
	}))
}

func TestAJobCannotReadTheJobTrackersEnvironment(t *testing.T) {
	const secret, reference = "of-the-daemon-alone", "${env.DAEMON_ONLY}"
	s := start(t, 1)
	s.JobTracker.Stop()
	s.Env = append(s.Env, "DAEMON_ONLY="+secret)
	s.JobTracker.Start()
	s.Env = s.Env[:len(s.Env)-1]
	s.refused(`Queue "`+reference+`" does not exist`, inQueue(reference, "out")...)
	held := s.hold("out", "-D", "colour="+reference)
	s.ok("job", "-config", held.id, "job.xml")
	harness.WantIn(t, s.read("job.xml"), reference)
}
