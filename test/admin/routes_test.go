package admin_test

import (
	"cmp"
	"crypto/tls"
	"io"
	"maps"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/blob"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/fetch"
	"github.com/howdah-mr/howdah/internal/jobtracker"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tasktracker"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/test/internal/harness"
)

// walk is a request for each route of each daemon, about one user's running job.
type walk struct {
	*site
	owner    *person
	held     *heldJob
	messages [][]byte
	values   map[string]string // of the wildcards in paths
}

const privateName = "private-name"

func newWalk(s *site, owner *person, user string) *walk {
	w := &walk{site: s, owner: owner}
	w.held = owner.hold("out", "-D", "mapreduce.job.name="+privateName, "-files", owner.write("shipped", privateName))
	id := harness.Must(tracker.ParseJobID(w.held.id))
	attempt := tracker.AttemptID{Task: tracker.TaskID{Job: id, Kind: tracker.Map}}
	// Fields are matched by name and the rest ignored, so one message suits every procedure, but for its way of naming an attempt.
	for _, name := range []any{attempt, attempt.String()} {
		w.messages = append(w.messages, harness.Must(protocol.Codec{}.Marshal(map[string]any{
			"Job": id, "Cluster": id.Cluster, "Number": id.Number, "Attempt": name, "Task": attempt.Task, "User": user, "Finished": true,
		})))
	}
	digest, _, err := blob.Sum(strings.NewReader(privateName))
	harness.Check(s.t, err)
	w.values = map[string]string{"{digest}": digest.String(), "{job}": w.held.id, "{task}": attempt.Task.String(), "{attempt}": attempt.String(), "user": user}
	return w
}

// each visits every route, with a function that sends it a request.
func (w *walk) each(visit func(d *harness.Daemon, route string, send func(token string) (int, string))) {
	settings := harness.Must(conf.Load(conf.Sources{NoSiteFiles: true}))
	for d, routes := range map[*harness.Daemon]map[string]http.Handler{
		w.JobTracker:      (&jobtracker.JobTracker{Settings: settings}).Routes(),
		w.TaskTrackers[0]: (&tasktracker.TaskTracker{Settings: settings}).Routes(),
	} {
		if len(routes) == 0 {
			w.t.Errorf("the %s has no routes", d.Args[0])
		}
		for _, route := range slices.Sorted(maps.Keys(routes)) {
			method, path := w.fill(route)
			visit(d, route, func(token string) (int, string) { return w.send(d, token, method, path+"?user="+w.values["user"]) })
		}
	}
}

// fill makes a request's method and path of a route.
func (w *walk) fill(route string) (method, path string) {
	method, path, found := strings.Cut(strings.TrimSuffix(route, "{$}"), " ")
	if !found {
		method, path = http.MethodPost, route
	}
	return method, regexp.MustCompile(`{.*?}`).ReplaceAllStringFunc(path, func(wildcard string) string { return cmp.Or(w.values[wildcard], "x") })
}

// send tries each message until one is understood.
func (w *walk) send(d *harness.Daemon, token, method, url string) (status int, answer string) {
	for _, message := range w.messages {
		status, answer = w.request(d, token, method, url, "application/cbor", message)
		if !strings.Contains(answer, "unmarshal message") {
			break
		}
	}
	return status, answer
}

// end shows that the walk has done the job no harm.
func (w *walk) end() {
	harness.Check(w.t, w.held.finish())
	wantEqual(w.t, w.owner.read("out/part-00000"), "a\t\nb\t\n")
}

func TestEveryRouteWantsACredential(t *testing.T) {
	s := start(t, 1)
	w := newWalk(s, s.person, conf.UserName())
	foreign := &person{credential: s.Dir + "/foreign"}
	harness.Check(t, harness.Must(auth.NewCluster(conf.UserName())).Save(foreign.credential))
	monitor := s.monitorToken()
	w.each(func(d *harness.Daemon, route string, send func(string) (int, string)) {
		for name, token := range map[string]string{"no token": "", "another cluster's": foreign.token(), "half a token": s.token()[:13]} {
			if status, answer := send(token); status != http.StatusUnauthorized {
				t.Errorf("%s of the %s, with %s: %d %s", route, d.Args[0], name, status, answer)
			}
		}
		want := http.StatusForbidden
		if route == "GET "+auth.MetricsPath || route == "GET "+auth.HealthPath {
			want = http.StatusOK
		}
		if status, answer := send(monitor); status != want {
			t.Errorf("%s of the %s, with the monitoring token: %d %s", route, d.Args[0], status, answer)
		}
	})
	for _, d := range []*harness.Daemon{s.JobTracker, s.TaskTrackers[0]} {
		status, _ := s.request(d, "", http.MethodGet, "/no/such/route", "", nil)
		wantEqual(t, status, http.StatusUnauthorized)
		response, err := (&http.Client{Transport: &http.Transport{}}).Get("http://" + d.Address() + auth.HealthPath)
		harness.Check(t, err)
		harness.Check(t, response.Body.Close())
		wantEqual(t, response.StatusCode, http.StatusBadRequest)
	}
	w.end()
}

// openToUsers are the JobTracker's routes that answer every user. Any other must refuse.
var openToUsers = []string{
	"GET " + auth.MetricsPath, "GET " + auth.HealthPath, protocol.GetCluster.Path(), protocol.ListTrackers.Path(), protocol.ListJobs.Path(),
	protocol.SignIn.Path(), protocol.GetOverview.Path(),
}

func TestNoRouteServesAnotherUser(t *testing.T) {
	s := startShared(t)
	w, other := newWalk(s, s.admit("daemon"), "daemon"), s.admit("nobody")
	w.each(func(d *harness.Daemon, route string, send func(string) (int, string)) {
		want := http.StatusForbidden
		if d != s.JobTracker {
			want = http.StatusUnauthorized // a TaskTracker knows no user's token
		} else if slices.Contains(openToUsers, route) {
			want = http.StatusOK
		}
		if status, answer := send(other.token()); status != want || strings.Contains(answer, privateName) {
			t.Errorf("%s of the %s: want %d, got %d %q", route, d.Args[0], want, status, answer)
		}
	})
	// The same requests do reach the job when they may.
	w.each(func(_ *harness.Daemon, route string, send func(string) (int, string)) {
		if token := map[string]string{protocol.WaitForJob.Path(): w.owner.token(), "GET " + protocol.BlobPath + "{digest}": s.token()}[route]; token != "" {
			status, _ := send(token)
			wantEqual(t, status, http.StatusOK)
		}
	})
	w.end()
}

// The test joins as a TaskTracker with one reduce slot, to learn what a real reduce would.
func TestTheShuffleWantsTheJobsKey(t *testing.T) {
	s := start(t, 1, "mapreduce.tasktracker.reduce.tasks.maximum=0")
	credential := harness.Must(auth.Load(s.credential))
	held := s.hold("out")
	stream := harness.Must(protocol.NewClient(s.JobTracker.Address(), credential).Join(t.Context()))
	harness.Check(t, stream.Send([]protocol.Report{{Hello: &protocol.Hello{Version: protocol.Version, Name: "reducer", Host: "reducer", Slots: [2]int{0, 1}}}}))
	held.owner.write("out.go", "")
	var key auth.JobKey
	var source fetch.Source
	for source.Process == "" {
		for _, order := range harness.Must(stream.Receive()) {
			if order.Job != nil {
				key = order.Job.Key
			} else if order.Maps != nil && len(order.Maps.Locations) > 0 {
				source = harness.Must(order.Maps.Locations[0].Unpack())[0].Source
			}
		}
	}
	fetchWith := func(config *tls.Config) (answered bool) {
		conn := harness.Must(net.Dial("tcp", source.Address))
		defer func() { _ = conn.Close() }()
		harness.Check(t, conn.SetDeadline(time.Now().Add(harness.Patience)))
		harness.Must(io.WriteString(conn, fetch.Greeting+source.Process))
		first := make([]byte, 1)
		harness.Must(io.ReadFull(conn, first))
		wantEqual(t, first[0], fetch.Present)
		secured := tls.Client(conn, config)
		_, _ = secured.Write([]byte{0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}) // partition 0 of one output: map 0, attempt 0
		_, err := io.ReadFull(secured, first)
		return err == nil
	}
	wantEqual(t, fetchWith(harness.Must(key.TLS())), true)
	for name, certificates := range map[string][]tls.Certificate{
		"no key": nil, "another job's key": harness.Must(auth.NewJobKey().TLS()).Certificates, "the cluster's key": harness.Must(credential.ServerTLS()).Certificates,
	} {
		config := harness.Must(key.TLS()) // which trusts the server, so that a refusal is the server's
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			return &append(certificates, tls.Certificate{})[0], nil
		}
		if fetchWith(config) {
			t.Errorf("map output was served for %s", name)
		}
	}
}

func TestRequestsHaveSizeLimits(t *testing.T) {
	s := start(t, 1, "mapred.user.jobconf.limit=20000", "mapreduce.job.split.metainfo.maxsize=20000", "mapred.jobtracker.maxtasks.per.job=3")
	s.refused("mapred.user.jobconf.limit is 20000", job("out", "cat", "-D", "padding="+strings.Repeat("x", 30000))...)
	s.refused("mapred.jobtracker.maxtasks.per.job is 3", "streaming", "-input", "in", "-output", "out", "-mapper", "cat", "-numReduceTasks", "3")
	w := newWalk(s, s.person, conf.UserName())
	w.messages = [][]byte{make([]byte, 2<<20)}
	w.each(func(_ *harness.Daemon, route string, send func(string) (int, string)) {
		if strings.HasPrefix(route, "/") && route != protocol.JoinPath {
			_, answer := send(s.token())
			harness.WantIn(t, route+" "+answer, "resource_exhausted")
		}
	})
	w.end()
}
