package admin_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/console"
	"github.com/howdah-mr/howdah/internal/dirlock"
	"github.com/howdah-mr/howdah/test/internal/harness"
)

const withActions = "webinterface.private.actions=true"

func (p *person) link() string { return strings.TrimSpace(p.ok("console")) }

func (p *person) signIn() *harness.Visitor { return harness.SignIn(p.t, p.link()) }

// eachPage sends a request for every route of the console. The one that signs out comes last.
func (w *walk) eachPage(v *harness.Visitor, visit func(route string, answer harness.Answer)) {
	routes := slices.Sorted(maps.Keys((&console.Server{}).Routes()))
	for _, route := range append(slices.DeleteFunc(routes, func(route string) bool { return route == "POST /sign-out" }), "POST /sign-out") {
		method, path := w.fill(route)
		visit(route, v.Send(method, path, url.Values{"priority": {"HIGH"}}))
	}
}

func TestEveryPageWantsACredential(t *testing.T) {
	s := start(t, 1, withActions)
	w := newWalk(s, s.person, conf.UserName())
	s.ok("token", "-issue", conf.UserName(), "second")
	second := *s.person
	second.credential = s.Dir + "/second"
	revoked, unused := second.signIn(), second.link()
	stranger := harness.Stranger(t, unused)
	stranger.With("Authorization", "Bearer "+second.token()).Get("/ws/v1/history/mapreduce/jobs/" + w.held.id)
	s.ok("token", "-revokeUser", conf.UserName())
	for name, v := range map[string]*harness.Visitor{
		"nothing":                  stranger,
		"a revoked user's session": revoked,
		"a revoked user's link":    harness.SignIn(t, unused),
		"a revoked token":          stranger.With("Authorization", "Bearer "+second.token()),
		"the monitoring token":     stranger.With("Authorization", "Bearer "+s.monitorToken()),
	} {
		w.eachPage(v, func(route string, answer harness.Answer) {
			if answer.Status != http.StatusUnauthorized || strings.Contains(answer.Body, privateName) {
				t.Errorf("%s, with %s: %+v", route, name, answer)
			}
		})
	}
	w.end()
}

func TestNoPageServesAnotherUser(t *testing.T) {
	s := startShared(t, withActions, "hadoop.proxyuser.nobody.users=*", "hadoop.proxyuser.nobody.hosts=*")
	w, other := newWalk(s, s.admit("daemon"), "daemon"), s.admit("nobody")
	owner := w.owner.signIn()
	harness.Await(t, "the owner to find the job", func() bool { return strings.Contains(owner.Get("/?q="+privateName), w.held.id) })
	if page := other.signIn().Get("/?q=private"); strings.Contains(page, w.held.id) {
		t.Errorf("a search finds the job:\n%s", page)
	}
	w.eachPage(other.signIn(), func(route string, answer harness.Answer) {
		if strings.Contains(route, "{job}") != (answer.Status == http.StatusForbidden) || strings.Contains(answer.Body, privateName) {
			t.Errorf("%s: %+v", route, answer)
		}
	})
	w.end()
	const list = "/ws/v1/history/mapreduce/jobs"
	wantEqual(t, other.signIn().Get(list), `{"jobs":{"job":[]}}`+"\n")
	harness.WantIn(t, owner.Get(list), privateName)
	// The same requests do reach the job when they may.
	w.eachPage(owner, func(route string, answer harness.Answer) {
		if strings.HasPrefix(route, "GET") && !strings.Contains(route, "{log}") && answer.Status >= http.StatusBadRequest {
			t.Errorf("%s, for the owner: %+v", route, answer)
		}
	})
}

func TestLeaveToViewIsNoLeaveToKill(t *testing.T) {
	s := startShared(t, withActions, "mapreduce.cluster.acls.enabled=true", "mapred.queue.default.acl-submit-job=daemon")
	held := s.admit("daemon").hold("out", "-D", "mapreduce.job.acl-view-job=nobody")
	viewer, page := s.admit("nobody").signIn(), "/jobs/"+held.id
	wantEqual(t, strings.Contains(viewer.Get(page), "Kill job"), false)
	harness.WantIn(t, held.owner.signIn().Get(page), "Kill job")
	for _, path := range []string{page + "/kill", page + "/priority", "/submit"} {
		harness.WantIn(t, viewer.Want(http.StatusForbidden, path, url.Values{"priority": {"LOW"}}), "User nobody cannot perform operation")
	}
	harness.Check(t, held.finish())
}

func TestASubmissionHasOnlyItsUsersRights(t *testing.T) {
	s := startShared(t, withActions)
	user := s.admit("daemon")
	v := user.signIn()
	closed := s.write("closed", "for the daemons alone\n")
	harness.Check(t, os.Chmod(closed, 0o600))
	form := func(field, value string) url.Values {
		form := url.Values{"dir": {user.home}, "input": {"in"}, "output": {"out"}, "mapper": {"id -un"}, "property": {"hadoop.tmp.dir"}, "value": {user.home + "/tmp"}}
		form.Set(field, value)
		return form
	}
	for field, path := range map[string]string{"files": closed, "output": s.Dir + "/out"} {
		harness.WantIn(t, strings.ToLower(v.Want(http.StatusUnprocessableEntity, "/submit", form(field, path))), "permission denied")
	}
	var submitted struct{ Location string }
	harness.Check(t, json.Unmarshal([]byte(v.Want(http.StatusOK, "/submit", form("name", "mine"))), &submitted))
	harness.Await(t, "the job to end", func() bool { return !strings.Contains(v.Get(submitted.Location), "data-live") })
	wantEqual(t, user.read("out/part-00000"), "daemon\t\n")
	wantEqual(t, dirlock.Owner(harness.Must(os.Stat(user.home+"/out"))), int(user.account.UID))
}
