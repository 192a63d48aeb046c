package jobtracker

import (
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

func TestEveryMachineIsReleasedInTime(t *testing.T) {
	for machines, ticks := range map[int]int{3: 0, 450: 3, 3000: 10} {
		synctest.Test(t, func(t *testing.T) {
			jt, j := &JobTracker{}, newJob(entry{})
			var releases atomic.Int64
			for id := range tracker.WorkerID(machines) {
				l := &link{id: id, Outbox: protocol.NewOutbox[protocol.Order]()}
				jt.order, j.links[l] = append(jt.order, l), &presence{}
				defer l.Close()
				go func() {
					_ = l.Drain(func(orders []protocol.Order) error {
						releases.Add(int64(len(orders)))
						return nil
					})
				}()
			}
			synctest.Wait()
			jt.leaveMachines(j)
			if synctest.Wait(); ticks > 0 && releases.Load() > 0 {
				t.Errorf("%d of %d machines were released in a write of their own", releases.Load(), machines)
			}
			for range ticks {
				jt.watchFleet()
			}
			if synctest.Wait(); releases.Load() != int64(machines) {
				t.Errorf("%d releases reached %d machines in %d ticks", releases.Load(), machines, ticks)
			}
		})
	}
}
