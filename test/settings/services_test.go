package settings

import (
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/howdah-mr/howdah/test/internal/harness"
)

// These tests look at what is asked of a service. Those of test/engines show that the real one understands it.

// A recorder holds what a mock has been sent.
type recorder struct {
	sync.Mutex
	heard strings.Builder
}

func (r *recorder) add(text string) {
	r.Lock()
	defer r.Unlock()
	r.heard.WriteString(text)
}

func (r *recorder) String() string {
	r.Lock()
	defer r.Unlock()
	return r.heard.String()
}

func (r *recorder) serve(t *testing.T, answer http.HandlerFunc) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		text, _ := httputil.DumpRequest(request, true) // a piece that is missing fails the test
		r.add(string(text))
		answer(w, request)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// s3Requests observes a command, and its requests. The mock is a proxy, so it gets them whatever their host.
func s3Requests(command string, given ...string) func(*testing.T, ...string) string {
	return func(t *testing.T, settings ...string) string {
		var r recorder
		proxy := r.serve(t, func(w http.ResponseWriter, request *http.Request) {
			switch {
			case request.Method == http.MethodHead && strings.HasSuffix(request.URL.Path, "/in"):
				w.Header().Set("Content-Length", "1000")
			case request.Method == http.MethodHead && strings.HasSuffix(request.URL.Path, "/busy"):
				w.WriteHeader(http.StatusServiceUnavailable)
			case request.Method == http.MethodHead:
				w.WriteHeader(http.StatusNotFound)
			case request.URL.Query().Has("list-type"):
				_, _ = io.WriteString(w, "<ListBucketResult/>")
			default:
				w.WriteHeader(http.StatusForbidden)
			}
		})
		d := newDesk(t, "HTTP_PROXY="+proxy, "HTTPS_PROXY="+proxy, "NO_PROXY=", "no_proxy=", "AWS_EC2_METADATA_DISABLED=true",
			"AWS_ENDPOINT_URL_S3=http://usual.invalid", "AWS_ACCESS_KEY_ID=usual", "AWS_SECRET_ACCESS_KEY=usual", "AWS_SESSION_TOKEN=")
		return d.run(command, append(settings, given...)...) + r.String()
	}
}

const statObject = "fs -stat %o s3a://bucket/in"

func TestWhereS3RequestsGo(t *testing.T) {
	t.Parallel()
	wantDifference(t, "fs.s3a.endpoint=http://other.invalid", "HEAD http://bucket.other.invalid/in ", s3Requests(statObject))
	wantDifference(t, "fs.s3a.path.style.access=true", "HEAD http://usual.invalid/bucket/in ", s3Requests(statObject))
	wantDifference(t, "fs.s3a.connection.ssl.enabled=false", "HEAD http://", s3Requests(statObject, "fs.s3a.endpoint=other.invalid", "fs.s3a.retry.limit=0"))
}

func TestHowS3RequestsAreSigned(t *testing.T) {
	t.Parallel()
	wantDifference(t, "fs.s3a.endpoint.region=eu-north-1", "/eu-north-1/s3/aws4_request", s3Requests(statObject))
	wantDifference(t, "fs.s3a.access.key=mine", "Credential=mine/", s3Requests(statObject, "fs.s3a.secret.key=hush"))
	wantDifference(t, "fs.s3a.session.token=brief", "X-Amz-Security-Token: brief", s3Requests(statObject, "fs.s3a.access.key=mine", "fs.s3a.secret.key=hush"))
}

func TestS3Objects(t *testing.T) {
	t.Parallel()
	const put = "fs -put in s3a://bucket/new"
	wantDifference(t, "fs.s3a.block.size=300", "^300\n", s3Requests(statObject))
	wantDifference(t, "fs.s3a.encryption.algorithm=AES256", "X-Amz-Server-Side-Encryption: AES256", s3Requests(put))
	wantDifference(t, "fs.s3a.encryption.key=mine", "Kms-Key-Id: mine", s3Requests(put, "fs.s3a.encryption.algorithm=SSE-KMS"))
}

func TestS3Retries(t *testing.T) {
	t.Parallel()
	if heard := s3Requests("fs -stat s3a://bucket/busy")(t, "fs.s3a.retry.limit=2"); strings.Count(heard, "/busy HTTP/") != 3 {
		t.Errorf("want three tries:\n%s", heard)
	}
}

// nameNode hangs up at the first request.
func (r *recorder) nameNode(t *testing.T, name string) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			var heard []byte
			for piece := make([]byte, 4096); err == nil && !strings.Contains(string(heard), "getFileInfo"); {
				var n int
				n, err = conn.Read(piece)
				heard = append(heard, piece[:n]...)
			}
			r.add(fmt.Sprintf("%s heard %q\n", name, heard))
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestNameNodes(t *testing.T) {
	t.Parallel()
	var r recorder
	service := r.nameNode(t, "neither")
	newDesk(t).run("fs -ls hdfs://"+service+"/", "dfs.client.failover.max.attempts=0", "howdah.hdfs.user=someone", "dfs.ha.namenodes."+service+"=a,b",
		"dfs.namenode.rpc-address."+service+".a="+r.nameNode(t, "a"), "dfs.namenode.rpc-address."+service+".b="+r.nameNode(t, "b"))
	if !regexp.MustCompile(`^(a heard .*someone.*\n)+(b heard .*someone.*\n)+$`).MatchString(r.String()) {
		t.Errorf("want calls from someone to a and then to b:\n%s", &r)
	}
}

func TestKerberosNeedsATicket(t *testing.T) {
	t.Parallel()
	wantDifference(t, "hadoop.security.authentication=kerberos", "run kinit", func(t *testing.T, settings ...string) string {
		d := newDesk(t, "KRB5_CONFIG=absent", "KRB5CCNAME=absent")
		return d.run("fs -ls hdfs://"+new(recorder).nameNode(t, "a")+"/", append(settings, "dfs.namenode.kerberos.principal=nn/_HOST", "dfs.client.failover.max.attempts=0")...)
	})
}

func TestWhatYARNIsAskedFor(t *testing.T) {
	t.Parallel()
	var r recorder
	manager := r.serve(t, func(w http.ResponseWriter, request *http.Request) {
		if !strings.HasSuffix(request.URL.Path, "/new-application") {
			w.WriteHeader(http.StatusBadRequest)
		}
		_, _ = io.WriteString(w, `{"application-id": "application_1_1", "maximum-resource-capability": {"memory": 99999, "vCores": 99}}`)
	})
	said := newDesk(t).run(mapOnly, "mapreduce.framework.name=yarn", "yarn.resourcemanager.hostname=127.0.0.1",
		"yarn.resourcemanager.webapp.address="+strings.TrimPrefix(manager, "http://"),
		"howdah.yarn.containers=7", "howdah.yarn.container.mb=7001", "howdah.yarn.container.vcores=13", "howdah.yarn.env=COLOUR=teal",
		"yarn.app.mapreduce.am.resource.mb=3001", "yarn.app.mapreduce.am.staging-dir=wings")
	encoded := regexp.MustCompile(`_ORDERS","value":"([^"]+)`).FindStringSubmatch(r.String())
	if encoded == nil {
		t.Fatalf("nothing was submitted:\n%s%s", said, &r)
	}
	orders, err := base64.StdEncoding.DecodeString(encoded[1])
	harness.Check(t, err)
	wantText(t, string(orders), `"Workers":7`, `{"memory":7001,"vCores":13}`, "/wings/")
	wantText(t, r.String(), `{"key":"COLOUR","value":"teal"}`, `"resource":{"memory":3001,`)
}

func TestWhatKubernetesIsAskedFor(t *testing.T) {
	t.Parallel()
	var r recorder
	// The Job is made, and no pod ever is.
	asked := r.serve(t, func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodGet && strings.Contains(r.String(), "DELETE /") {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, "{}")
	})
	current := new(recorder).serve(t, http.NotFound)
	d := newDesk(t, "KUBECONFIG=kubeconfig")
	d.Write("kubeconfig", fmt.Sprintf(`{current-context: a, contexts: [{name: a, context: {cluster: a}}, {name: b, context: {cluster: b}}],
		clusters: [{name: a, cluster: {server: %q}}, {name: b, cluster: {server: %q}}]}`, current, asked))
	said := d.start(mapOnly+"-c 1", "howdah.launcher=kubernetes", "howdah.kubernetes.client.host=127.0.0.1", "howdah.kubernetes.context=b",
		"howdah.kubernetes.namespace=physics", "howdah.kubernetes.image=mine:7", "howdah.kubernetes.service.account=puller",
		"howdah.kubernetes.cpu=750m", "howdah.kubernetes.memory.mb=777", "howdah.kubernetes.volumes=/data=pvc:claim",
		"howdah.kubernetes.user=71:72", "howdah.kubernetes.lease.seconds=70000", "howdah.kubernetes.wait.seconds=1")()
	wantText(t, said, "has had no running pod for 1s")
	wantText(t, r.String(), "/namespaces/physics/jobs", `"image":"mine:7"`, `"serviceAccountName":"puller"`, `{"cpu":"750m","memory":"777Mi"}`,
		`"claimName":"claim"`, `"runAsUser":71`, `"runAsGroup":72`, `"activeDeadlineSeconds":700`)
}
