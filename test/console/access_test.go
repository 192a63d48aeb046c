package console_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/test/internal/harness"
)

func TestALinkSignsInOnce(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, s *site) {
		next := s.links()
		link := next()
		v := harness.Stranger(t, link)
		harness.WantIn(t, v.Want(http.StatusUnauthorized, "/", nil), "howdah console")
		v.Want(http.StatusUnauthorized, "/sign-in", url.Values{"code": {""}})
		harness.WantIn(t, v.Follow(link).Header.Get("Set-Cookie"), "HttpOnly", "SameSite=Lax")
		v.Get("/")
		if again := harness.Stranger(t, link).Follow(link); again.Status != http.StatusUnauthorized {
			t.Errorf("the link worked again: %+v", again)
		}
		if _, code, _ := strings.Cut(link, "#"); strings.Contains(s.JobTracker.Log(), code) {
			t.Error("the link is in the log")
		}
		other := harness.SignIn(t, next())
		v.Want(http.StatusOK, "/sign-out", url.Values{})
		v.Want(http.StatusUnauthorized, "/", nil)
		other.Get("/")
	})
}

func TestOtherSitesAreKeptOut(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, s *site) {
		v := s.visit()
		form := url.Values{"input": {s.Path("in")}, "output": {s.Path("out")}}
		for _, forged := range []*harness.Visitor{
			v.With("X-Howdah-Key", ""), v.With("Origin", "http://other.example"), v.With("Origin", "http://127.0.0.1:1"),
			v.With("Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "document"),
		} {
			forged.Want(http.StatusForbidden, "/submit", form)
		}
		v.With("Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "script").Want(http.StatusForbidden, "/", nil)
		v.With("Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document").Get("/")
		for _, host := range []string{"other.example", "localhost.other.example", "127.0.0.1.other.example:80"} {
			v.With("Host", host).Want(http.StatusMisdirectedRequest, "/sign-in", nil)
		}
		v.With("Host", "localhost:8000").Get("/sign-in") // through a tunnel
		header := v.Send(http.MethodGet, "/", nil).Header
		harness.WantIn(t, header.Get("Content-Security-Policy"), "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
		harness.WantIn(t, header.Get("Referrer-Policy")+header.Get("X-Content-Type-Options"), "no-referrer", "nosniff")
		v.Want(http.StatusOK, "/submit", form) // which would fail if a forgery had made the output
		s.awaitOutput("out")
	}, withActions)
}

func (s *site) awaitOutput(dir string) {
	harness.Await(s.t, "the job's output", func() bool {
		_, err := os.Stat(s.Path(dir + "/_SUCCESS"))
		return err == nil
	})
}

func TestActionsAreOffByDefault(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, s *site) {
		id, _ := s.run("out", "cat")
		v := s.visit()
		for _, path := range []string{"/submit", "/jobs/" + id + "/kill", "/jobs/" + id + "/priority"} {
			harness.WantIn(t, v.Want(http.StatusForbidden, path, url.Values{}), "webinterface.private.actions")
		}
		if strings.Contains(v.Get("/"), "/submit") {
			t.Error("the page offers to submit")
		}
	})
}

func TestASubmissionSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	s := start(t, 1, withActions)
	v := s.visit()
	for want, form := range map[string]url.Values{
		"absent":            {"input": {"absent"}},
		"-overwrite":        {"input": {"-overwrite"}}, // is a path, and no option
		"working directory": {"dir": {s.Path("nowhere")}},
		"does not exist":    {"queue": {"unknown"}},
	} {
		for name, value := range map[string]string{"dir": s.Dir, "input": "in", "output": "out"} {
			if !form.Has(name) {
				form.Set(name, value)
			}
		}
		harness.WantIn(t, v.Want(http.StatusUnprocessableEntity, "/submit", form), want)
	}
	v.Want(http.StatusBadRequest, "/submit", url.Values{"property": {""}, "value": {"1"}})
	v.Want(http.StatusBadRequest, "/submit", url.Values{"mapper": {strings.Repeat("x", 600<<10)}})
}

// Otherwise it would run on the TaskTracker that plans it, in no slot.
func TestNoPropertyTakesASubmissionOffTheCluster(t *testing.T) {
	t.Parallel()
	s := start(t, 1, withActions)
	v := s.visit()
	for name, value := range map[string]string{"mapreduce.framework.name": "local", "mapreduce.jobtracker.address": "local", "howdah.cluster.size": "2"} {
		v.Want(http.StatusOK, "/submit", url.Values{"dir": {s.Dir}, "input": {"in"}, "output": {name}, "property": {name}, "value": {value}})
		s.awaitOutput(name)
	}
	if accepted := s.JobTracker.Events("job accepted"); len(accepted) != 3 {
		t.Errorf("the JobTracker accepted %v", accepted)
	}
}

func TestNoPageShowsASecret(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, s *site) {
		secrets := []string{"first-hidden-value", strings.Repeat("long-hidden-value", 50), "third-hidden-value", "fourth-hidden-value"}
		id, _ := s.run("out", `printf 'saw %.9s' "$my_value" >&2; sleep 0.1; printf '%s\n' "${my_value#?????????}" "$DB_PASSWORD" "$OTHER" >&2; exit 3`,
			"-D", "mapreduce.map.maxattempts=1", "-D", "my.value="+secrets[0], "-D", "mapreduce.job.redacted-properties=my.value",
			"-D", "my.password="+secrets[1], "-cmdenv", "OTHER="+secrets[1], "-cmdenv", "DB_PASSWORD="+secrets[2]+"\n"+secrets[3], "-input", "in/1")
		v, job := s.visit(), "/jobs/"+id
		attempt := job + "/attempts/attempt" + strings.TrimPrefix(id, "job") + "_" + failedAttempt(t, v.Get(job))
		harness.WantIn(t, v.Get(attempt+"/stderr"), "saw <redacted:my_value>\n<redacted:DB_PASSWORD>\n<redacted:")
		for _, path := range []string{job, attempt, attempt + "/stderr", rest + id, rest + id + "/conf"} {
			page := v.Get(path)
			if harness.WantIn(t, page, "redacted:my_value"); strings.Contains(page, "hidden-value") {
				t.Errorf("%s shows a secret:\n%s", path, page)
			}
		}
	})
}

// A shell has put the value on the command line, so only the client's environment shows it to be secret.
func TestALogHidesASecretOfTheClientsEnvironment(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, s *site) {
		const secret = "first-hidden-value"
		v := s.visit()
		s.Env = append(s.Env, "DB_PASSWORD="+secret)
		id, _ := s.run("out", `echo "saw $LOGIN" >&2; exit 3`, "-D", "mapreduce.map.maxattempts=1", "-cmdenv", "LOGIN=ann/"+secret)
		job := "/jobs/" + id
		page := v.Get(job)
		log := v.Get(job + "/attempts/attempt" + strings.TrimPrefix(id, "job") + "_" + failedAttempt(t, page) + "/stderr")
		if harness.WantIn(t, log, "saw ann/<redacted:DB_PASSWORD>"); strings.Contains(page, secret) {
			t.Errorf("the job's page shows the secret:\n%s", page)
		}
	})
}

// Tasks inherit it, and neither the client nor the JobTracker knows of it.
func TestAFailureReportHidesASecretOfTheTaskTrackersEnvironment(t *testing.T) {
	t.Parallel()
	const secret = "first-hidden-value"
	s := start(t, 0)
	env := s.Env
	s.Env = slices.Concat(env, []string{"DB_PASSWORD=" + secret})
	s.AddTaskTracker().AwaitEvent("joined")
	s.Env = env
	id, _ := s.run("out", `echo "saw $DB_PASSWORD" >&2; exit 3`, "-D", "mapreduce.map.maxattempts=1")
	page := s.visit().Get("/jobs/" + id)
	if !strings.Contains(page, "saw &lt;redacted:DB_PASSWORD&gt;") || strings.Contains(page, secret) {
		t.Errorf("the job's page does not mask the secret:\n%s", page)
	}
}

func failedAttempt(t *testing.T, page string) string {
	before, _, found := strings.Cut(page, "</a>\n    <td><span class=\"badge failed\">")
	if !found {
		t.Fatalf("no attempt failed:\n%s", page)
	}
	return before[strings.LastIndexByte(before, '>')+1:]
}

func TestTheClientPointsAtTheJobsPage(t *testing.T) {
	t.Parallel()
	s := start(t, 1)
	id, said := s.run("out", "cat")
	page := s.visit().Origin + "/jobs/" + id + "\n"
	harness.WantIn(t, said, "INFO mapreduce.Job: The url to track the job: "+page)
	harness.WantIn(t, string(harness.Must(s.Command("job", "-status", id).Output())), "Job Tracking URL : "+page)
}

func TestWithoutAConsoleTheCommandServesOne(t *testing.T) {
	t.Parallel()
	s := start(t, 1, "mapred.job.tracker.http.address=none")
	id, said := s.run("out", "cat")
	if strings.Contains(said, "url to track") {
		t.Errorf("the client said:\n%s", said)
	}
	harness.WantIn(t, s.visit("-jt", s.JobTracker.Address()).Get("/"), id, "TaskTrackers")
}

func TestAnOperatorsNameAndCertificate(t *testing.T) {
	t.Parallel()
	donor := httptest.NewTLSServer(nil) // of a certificate for example.com
	donor.Close()
	file := t.TempDir() + "/console.pem"
	harness.Check(t, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: harness.Must(x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey))})...), 0o600))
	s := start(t, 0, "howdah.console.certificate.file="+file, "howdah.console.url=https://console.example")
	link := s.links()()
	harness.WantIn(t, link, "https://console.example/sign-in#")
	v := harness.Stranger(t, "https://"+s.JobTracker.AwaitEvent("serving the console")["address"].(string)).With("Host", "console.example")
	v.TLS = &tls.Config{RootCAs: x509.NewCertPool()}
	v.TLS.RootCAs.AddCert(donor.Certificate())
	harness.WantIn(t, v.Follow(link).Header.Get("Set-Cookie"), "Secure")
	v.Get("/")
}

func TestOffTheLoopbackThereIsOnlyHTTPS(t *testing.T) {
	t.Parallel()
	s := start(t, 0, "mapred.job.tracker.http.address=0.0.0.0:0", "mapreduce.tasktracker.host.name=localhost")
	link := s.links()()
	harness.WantIn(t, link, "https://localhost:")
	harness.Stranger(t, strings.Replace(link, "https", "http", 1)).Want(http.StatusBadRequest, "/sign-in", nil)
	v := harness.Stranger(t, link)
	v.TLS = harness.Must(auth.Load(s.Path("state/howdah/credential"))).ClientTLS()
	v.Follow(link)
	v.Get("/")
}

func TestTheClusterPageShowsSharesLabelsAndHealth(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	harness.Check(t, os.WriteFile(dir+"/labels", []byte("* ssd\n"), 0o644),
		os.WriteFile(dir+"/pools.xml", []byte(`<allocations><pool name="etl"><maxMaps>1</maxMaps></pool></allocations>`), 0o644))
	s := start(t, 1, withActions, "mapreduce.jobtracker.node.labels.file="+dir+"/labels", "mapred.fairscheduler.allocation.file="+dir+"/pools.xml")
	v := s.visit()
	v.Want(http.StatusOK, "/submit", url.Values{
		"dir": {s.Dir}, "input": {"in"}, "output": {"out"}, "mapper": {"sleep 600"}, "property": {"mapred.fairscheduler.pool"}, "value": {"etl"},
	})
	shows := func(text string) {
		harness.Await(t, "the page to show "+text, func() bool { return strings.Contains(v.Get("/"), text) })
	}
	shows("<b>1 map</b> · share 1 · demand 1 · max 1")
	harness.WantIn(t, v.Get("/?q=etl+running"), `<span class="label">ssd</span>`, "pool etl", "1 map waits because")
	harness.WantIn(t, v.Get("/?q=etl+failed"), "No job matches")
	harness.Check(t, s.Command("mradmin", "-blacklistTracker", "127.0.0.1").Run())
	shows("blacklisted by an operator")
}

func TestAJobTrackerRefusesAConsoleThatItCannotServe(t *testing.T) {
	t.Parallel()
	s := startLocal(t)
	taken := harness.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = taken.Close() }()
	for _, setting := range []string{
		"mapred.job.tracker.http.address=" + taken.Addr().String(), "mapred.job.tracker.http.address=50030",
		"howdah.console.url=http://console.example", "howdah.console.url=https://console.example/path", "howdah.console.certificate.file=absent",
	} {
		said, err := s.Command("jobtracker", "-jt", "127.0.0.1:0", "-D", setting).CombinedOutput()
		if name, _, _ := strings.Cut(setting, "="); err == nil || !strings.Contains(string(said), name) {
			t.Errorf("with %s: %v\n%s", setting, err, said)
		}
	}
}
