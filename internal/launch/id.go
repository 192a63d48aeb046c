package launch

import (
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/howdah-mr/howdah/internal/tracker"
)

// A process numbers its jobs as one tracker would.
var (
	processID = clusterID(time.Now())
	lastJob   atomic.Int64
)

// clusterID is the time in milliseconds and then six random digits, since the clients of
// a busy JobTracker do start in the same microsecond.
func clusterID(started time.Time) int64 {
	const choices = 1_000_000
	return started.UnixMilli()*choices + rand.Int64N(choices)
}

func newID() tracker.JobID { return tracker.JobID{Cluster: processID, Number: int(lastJob.Add(1))} }
