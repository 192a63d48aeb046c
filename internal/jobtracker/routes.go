package jobtracker

import (
	"context"
	"math"
	"net/http"

	"connectrpc.com/connect"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/metrics"
	"github.com/howdah-mr/howdah/internal/protocol"
)

const smallRequest = 1 << 20

// Routes lists all that the daemon serves. None answers without a credential.
func (jt *JobTracker) Routes() map[string]http.Handler {
	s := jt.Settings
	largestJob := int64(protocol.LargestMessage)
	if splits, settings := conf.SplitListLimit.Get(s), conf.JobConfLimit.Get(s); splits > 0 && settings > 0 {
		// With room to spare, so that a job just over a limit is told which.
		largestJob = min(largestJob, 4*(min(splits, math.MaxInt32)+min(settings, math.MaxInt32))+smallRequest)
	}
	return map[string]http.Handler{
		protocol.SubmitJob.Path():               protocol.SubmitJob.Handler(int(largestJob), jt.submit),
		protocol.MissingBlobs.Path():            protocol.MissingBlobs.Handler(smallRequest, jt.missingBlobs),
		protocol.WaitForJob.Path():              protocol.WaitForJob.Handler(smallRequest, jt.waitForJob),
		protocol.KillJob.Path():                 protocol.KillJob.Handler(smallRequest, jt.killJob),
		protocol.GetCluster.Path():              protocol.GetCluster.Handler(smallRequest, jt.getCluster),
		protocol.ListJobs.Path():                protocol.ListJobs.Handler(smallRequest, jt.listJobs),
		protocol.GetJob.Path():                  protocol.GetJob.Handler(smallRequest, jt.getJob),
		protocol.StopAttempt.Path():             protocol.StopAttempt.Handler(smallRequest, jt.stopAttempt),
		protocol.SetPriority.Path():             protocol.SetPriority.Handler(smallRequest, jt.setPriority),
		protocol.Why.Path():                     protocol.Why.Handler(smallRequest, jt.why),
		protocol.ListTrackers.Path():            protocol.ListTrackers.Handler(smallRequest, jt.listTrackers),
		protocol.ListLogs.Path():                protocol.ListLogs.Handler(smallRequest, jt.listLogs),
		protocol.ReadLog.Path():                 protocol.ReadLog.Handler(smallRequest, jt.readLog),
		protocol.GetQueues.Path():               protocol.GetQueues.Handler(smallRequest, jt.getQueues),
		protocol.Refresh.Path():                 protocol.Refresh.Handler(smallRequest, forAdministrators(jt, jt.refresh)),
		protocol.Blacklist.Path():               protocol.Blacklist.Handler(smallRequest, forAdministrators(jt, jt.blacklist)),
		protocol.IssueToken.Path():              protocol.IssueToken.Handler(smallRequest, jt.issueToken),
		protocol.ListTokens.Path():              protocol.ListTokens.Handler(smallRequest, forAdministrators(jt, jt.listTokens)),
		protocol.RevokeTokens.Path():            protocol.RevokeTokens.Handler(smallRequest, forAdministrators(jt, jt.revokeTokens)),
		protocol.SignIn.Path():                  protocol.SignIn.Handler(smallRequest, jt.signIn),
		protocol.GetOverview.Path():             protocol.GetOverview.Handler(smallRequest, jt.getOverview),
		protocol.SubmitCommand.Path():           protocol.SubmitCommand.Handler(smallRequest, jt.submitCommand),
		"GET " + auth.MetricsPath:               metrics.Handler(jt.measure),
		"GET " + auth.HealthPath:                metrics.HealthHandler(jt.checkHealth),
		protocol.JoinPath:                       protocol.JoinHandler(jt.serveTracker),
		"PUT " + protocol.BlobPath + "{digest}": http.HandlerFunc(jt.putBlob),
		"GET " + protocol.BlobPath + "{digest}": http.HandlerFunc(jt.getBlob),
	}
}

type remoteKey struct{}

func (jt *JobTracker) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handler := range jt.Routes() {
		mux.Handle(pattern, handler)
	}
	return jt.tokens.Require(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mux.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), remoteKey{}, r.RemoteAddr)))
	}))
}

func unavailable(err error) error { return connect.NewError(connect.CodeUnavailable, err) }
