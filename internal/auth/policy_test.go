package auth

import (
	"context"
	"errors"
	"net/netip"
	"os/user"
	"slices"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/conf/conftest"
)

func fakeLookups() Lookups {
	return Lookups{
		Groups: func(user string) ([]string, error) {
			if user == "lost" {
				return nil, errors.New("the directory is down")
			}
			return map[string][]string{"cy": {"staff", "ops"}, "di": {"wheel"}}[user], nil
		},
		Addresses: func(_ context.Context, _, host string) ([]netip.Addr, error) {
			return map[string][]netip.Addr{"gateway": {netip.MustParseAddr("10.9.9.9")}}[host], nil
		},
	}
}

func wantAdmitted(t *testing.T, want string, check func(Identity) error) {
	t.Helper()
	got := slices.DeleteFunc([]string{"", "boss", "ann", "bo", "cy", "di", "ops"}, func(user string) bool { return check(Identity{User: user}) != nil })
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("admitted %q, want %s", got, want)
	}
}

func TestAccessLists(t *testing.T) {
	const all = "boss ann bo cy di ops"
	for list, want := range map[string]string{
		"*": all, " * ": all, "": "boss", " ": "boss", "ann,bo ops": "boss ann bo cy", " ops": "boss cy", "ops": "boss ops", "ann ops, wheel ": "boss ann cy di",
		"ann\u00a0ops": "boss ann cy",
	} {
		p := must(NewPolicy(conftest.Define(t, "mapred.acls.enabled=true", "mapred.queue.q.acl-submit-job="+list), "boss", fakeLookups()))
		wantAdmitted(t, want, func(who Identity) error { return p.MaySubmit(who, "q") })
		wantAdmitted(t, "boss", func(who Identity) error { return p.MaySubmit(who, "unlisted") })
	}
}

func TestJobAccess(t *testing.T) {
	for enabled, want := range map[string]struct{ submit, job string }{
		"false": {"boss ann bo cy di ops", "boss ann di"},
		"true":  {"boss di", "boss ann bo cy di"},
	} {
		p := must(NewPolicy(conftest.Define(t, "mapred.acls.enabled="+enabled,
			"mapreduce.cluster.administrators= wheel", "mapred.queue.q.acl-administer-jobs= ops"), "boss", fakeLookups()))
		wantAdmitted(t, want.submit, func(who Identity) error { return p.MaySubmit(who, "q") })
		wantAdmitted(t, want.job, func(who Identity) error { return p.MayView(who, "ann", "q", "bo") })
		wantAdmitted(t, want.job, func(who Identity) error { return p.MayModify(who, "ann", "q", "bo") })
		wantAdmitted(t, "boss di", func(who Identity) error { return p.MayModify(who, "", "other", "") })
		wantAdmitted(t, "boss di", p.MayAdminister)
		conftest.WantError(t, p.MayView(Identity{User: "lost"}, "ann", "q", ""), "the directory is down")
	}
}

func TestReloadIsAllOrNothing(t *testing.T) {
	dir := t.TempDir()
	write := func(list string) {
		conftest.Write(t, dir, "mapred-queue-acls.xml", "<configuration><property><name>mapred.queue.q.acl-submit-job</name><value>"+list+"</value></property></configuration>")
	}
	write(" ops")
	s := conftest.DefineOver(t, dir, "mapred.acls.enabled=true")
	p := must(NewPolicy(s, "boss", fakeLookups()))
	submit := func(who Identity) error { return p.MaySubmit(who, "q") }
	write("<")
	conftest.WantError(t, p.ReloadACLs(s), "mapred-queue-acls.xml:1: malformed XML")
	write("</value></property><property><name>mapred.queue.q.ACL-submit-job</name><value>ann")
	conftest.WantError(t, p.ReloadACLs(s), "mapred-queue-acls.xml:1) is not a known property")
	write("</value></property><proprety/><property><value>")
	conftest.WantError(t, p.ReloadACLs(s), "mapred-queue-acls.xml:1: <proprety> is ignored")
	wantAdmitted(t, "boss cy", submit)
	write("ann")
	conftest.WantError(t, p.ReloadACLs(s), "")
	wantAdmitted(t, "boss ann", submit)
	conftest.WantError(t, p.ReloadACLs(conftest.Define(t, "mapred.acls.enabled=yes")), "want true or false")
}

func TestImpersonate(t *testing.T) {
	p := must(NewPolicy(conftest.Define(t, "hadoop.proxyuser.boss.users=ann", "hadoop.proxyuser.boss.groups=ops",
		"hadoop.proxyuser.boss.hosts=Gateway, 10.1.0.0/16, ::1",
		"hadoop.proxyuser.any.groups=*", "hadoop.proxyuser.any.hosts=*", "hadoop.proxyuser.nowhere.users=*"), "boss", fakeLookups()))
	for request, want := range map[string]string{
		"boss ann 10.1.2.3:5": "", "boss cy [::1]:5": "", "boss ann [::ffff:10.9.9.9]:5": "", "any bo 10.2.0.1:5": "", "bo bo 10.2.0.1:5": "",
		"boss bo 10.1.2.3:5":     "User: boss is not allowed to impersonate bo",
		"bo ann 10.1.2.3:5":      "User: bo is not allowed to impersonate ann",
		"boss ann 10.2.0.1:5":    "Unauthorized connection for super-user: boss from IP 10.2.0.1",
		"nowhere ann 10.1.2.3:5": "Unauthorized connection",
		"any ../x 10.1.2.3:5":    "is not a user name",
	} {
		words := strings.Fields(request)
		got, err := p.Impersonate(t.Context(), Identity{User: words[0], TokenID: "id", Cluster: words[0] == "boss"}, words[1], words[2])
		conftest.WantError(t, err, want)
		if err == nil && got != (Identity{User: words[1], TokenID: "id"}) {
			t.Errorf("%s: got %+v", request, got)
		}
	}
	conftest.WantError(t, p.ReloadProxies(conftest.Define(t, "hadoop.proxyuser.a.users=*", "hadoop.proxyuser.a.hosts=10.0.0.0/33")), `"10.0.0.0/33" is not a host name`)
}

func TestAccounts(t *testing.T) {
	uids := map[string]uint32{"root": 0, "bin": 2, "boss": 500, "daemon": 999, "ann": 1000, "service": 400}
	lookup := func(name string) (Account, error) {
		if uid, known := uids[name]; known {
			return Account{Name: name, UID: uid}, nil
		}
		return Account{}, errNoAccount
	}
	const controller = "mapred.task.tracker.task-controller=org.apache.hadoop.mapred."
	const file = "\ufeff# limits\r\nmin.user.id = 900\r\nbanned.users=ann\r\nhadoop.log.dir=/x\r\n"
	for _, c := range []struct{ tracker, creator, owner, setting, file, runsAs, refusal string }{
		{tracker: "root", owner: "ann", runsAs: "ann"},
		{tracker: "root", owner: "boss", creator: "boss", runsAs: "boss"},
		{tracker: "root", owner: "root", creator: "root", runsAs: "root"},
		{tracker: "root", owner: "root", refusal: "is in banned.users"},
		{tracker: "root", owner: "daemon", refusal: "uid 999 is below min.user.id, which is 1000"},
		{tracker: "root", owner: "daemon", setting: "min.user.id=-1", runsAs: "daemon"},
		{tracker: "root", owner: "stranger", refusal: "no such account"},
		{tracker: "root", owner: "daemon", file: file, runsAs: "daemon"},
		{tracker: "root", owner: "ann", file: file, refusal: "banned.users"},
		{tracker: "root", owner: "ann", file: file, setting: "mapred.tasktracker.task-controller.config.overwrite=true", runsAs: "ann"},
		{tracker: "root", file: "min.user.id=many", refusal: "taskcontroller.cfg:1): want a whole number"},
		{tracker: "root", file: "banned.users ann", refusal: "taskcontroller.cfg:1: want name=value"},
		{tracker: "root", owner: "ann", setting: controller + "DefaultTaskController", refusal: "all tasks run as root"},
		{tracker: "root", setting: controller + "Mine", refusal: "runs no Java"},
		{tracker: "service", owner: "boss", creator: "boss", runsAs: "service"},
		{tracker: "service", owner: "ann", creator: "boss", refusal: "takes only the jobs of boss"},
		{tracker: "service", owner: "service", creator: "boss", refusal: "takes only the jobs of boss"},
		{tracker: "service", setting: controller + "LinuxTaskController", refusal: "only a TaskTracker that is root"},
	} {
		dir := t.TempDir()
		conftest.Write(t, dir, "taskcontroller.cfg", c.file)
		var got Account
		accounts, err := newAccounts(conftest.DefineOver(t, dir, strings.Fields(c.setting)...), c.creator, must(lookup(c.tracker)), lookup)
		if err == nil {
			got, err = accounts.For(c.owner)
		}
		conftest.WantError(t, err, c.refusal)
		if got.Name != c.runsAs || err == nil && (accounts.Separate() == nil) != (c.tracker == "root") {
			t.Errorf("%+v: runs as %q, or is wrong about separate accounts", c, got.Name)
		}
	}
}

func TestTheSystemsAccounts(t *testing.T) {
	root := must(SystemAccount("root"))
	if root.UID != 0 || root.Home == "" || !slices.Contains(root.Groups, 0) {
		t.Errorf("got %+v", root)
	}
	if groups := must(systemGroups("root")); !slices.Contains(groups, must(user.LookupGroupId("0")).Name) {
		t.Errorf("root is in %q", groups)
	}
	if _, err := SystemAccount("0"); !errors.Is(err, errNoAccount) {
		t.Errorf("a uid passes for a name: %v", err)
	}
	if own := must(must(NewAccounts(conftest.Define(t), conf.UserName())).For(conf.UserName())); !own.Own {
		t.Errorf("the creator runs as %+v", own)
	}
}
