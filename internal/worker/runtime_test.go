package worker

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

func TestBallastLeavesTheCollectorAsTheUserSetIt(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	for _, c := range []struct{ before, after int }{{100, 100}, {800, 800}, {100, 20}} {
		ballast.Store(nil)
		debug.SetGCPercent(c.before)
		if addBallast(); c.after != c.before {
			debug.SetGCPercent(c.after)
		}
		percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(percent)
		for began := time.Now(); ballast.Load() == nil || percent[0].Value.Uint64() != uint64(c.after); metrics.Read(percent) {
			if time.Since(began) > time.Minute {
				t.Fatalf("%+v: ballast %t, percentage %d", c, ballast.Load() != nil, percent[0].Value.Uint64())
			}
			runtime.GC()
		}
	}
}
