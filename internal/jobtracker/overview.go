package jobtracker

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/tracker"
)

const (
	overviewLife                = time.Second
	sampleInterval, mostSamples = 5 * time.Second, 180
	mostPoolsShown              = 24
)

// overviews spares the owning goroutine: however many people watch, it is asked once in overviewLife.
type overviews struct {
	mutex  sync.Mutex
	latest *protocol.Overview // of every job
	taken  time.Time

	// samples belongs to the owning goroutine. Its elements never change.
	samples []sample
}

type sample struct {
	all   protocol.Use
	pools map[string]protocol.Use // those that want or have slots
}

func newSample(s tracker.Scheduling) sample {
	at := time.Now().UnixMilli()
	taken := sample{all: protocol.Use{At: at}, pools: map[string]protocol.Use{}}
	for kind, slots := range s.Slots {
		taken.all.Share[kind], taken.all.Running[kind] = float64(slots), slots-s.Idle[kind]
	}
	for _, p := range s.Pools {
		if p.Demand != [2]int{} || p.Running != [2]int{} {
			taken.pools[p.Name] = protocol.Use{Share: p.Share, Running: p.Running}
		}
	}
	return taken
}

func (jt *JobTracker) sampleUse() {
	samples := jt.overviews.samples
	if len(samples) == 0 || time.Since(time.UnixMilli(samples[len(samples)-1].all.At)) >= sampleInterval {
		samples = append(samples, newSample(jt.tracker.Scheduling()))
		jt.overviews.samples = samples[max(0, len(samples)-mostSamples):]
	}
}

func (jt *JobTracker) getOverview(ctx context.Context, query *protocol.OverviewQuery) (*protocol.Overview, error) {
	latest, err := jt.overview(ctx)
	if err != nil {
		return nil, err
	}
	answer, only := *latest, ""
	if query.Job != nil {
		answer, only = protocol.Overview{}, query.Job.String()
	}
	answer.Jobs = nil
	for _, row := range latest.Jobs {
		if (only == "" || only == row.Heading.ID) && jt.mayView(ctx, row.Heading) == nil {
			answer.Jobs = append(answer.Jobs, row)
		}
	}
	if query.Job != nil {
		if _, err := jt.find(ctx, *query.Job, modify); err == nil {
			answer.Jobs = append(answer.Jobs, protocol.JobRow{})[:1] // it may be newer than the overview
			answer.Jobs[0].MayModify = true
		}
	}
	return &answer, nil
}

func (jt *JobTracker) overview(ctx context.Context) (*protocol.Overview, error) {
	o := &jt.overviews
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if time.Since(o.taken) < overviewLife {
		return o.latest, nil
	}
	type state struct {
		tracker.Scheduling
		records  []*history.Record
		trackers []protocol.TrackerState
		samples  []sample
	}
	s, err := ask(ctx, jt, func() (state, error) {
		s := state{jt.tracker.Scheduling(), jt.summaries(), jt.trackers(), slices.Clip(o.samples)}
		for _, j := range jt.active {
			heading, status := j.chronicle.Heading(), jt.status(j)
			heading.State = history.Running // until its outcome is durable
			heading.Maps.Progress, heading.Reduces.Progress = status.Phases[tracker.Map].Fraction, status.Phases[tracker.Reduce].Fraction
			s.records = append(s.records, heading)
		}
		return s, nil
	})
	if err != nil {
		return nil, err
	}
	o.latest, o.taken = &protocol.Overview{Trackers: s.trackers, Slots: s.Slots}, time.Now()
	shares := map[string]tracker.JobShare{}
	for _, share := range s.Jobs {
		shares[share.ID.String()] = share
	}
	for _, r := range s.records {
		o.latest.Jobs = append(o.latest.Jobs, protocol.JobRow{Heading: r.Heading(), Share: shares[r.ID]})
	}
	addTrends(o.latest, s.Pools, append(s.samples, newSample(s.Scheduling)))
	return o.latest, nil
}

func addTrends(o *protocol.Overview, pools []tracker.PoolStatus, samples []sample) {
	demand := func(p tracker.PoolStatus) int { return p.Demand[tracker.Map] + p.Demand[tracker.Reduce] }
	slices.SortStableFunc(pools, func(a, b tracker.PoolStatus) int { return demand(b) - demand(a) })
	o.PoolsLeftOut = max(0, len(pools)-mostPoolsShown)
	for _, p := range pools[:len(pools)-o.PoolsLeftOut] {
		o.Pools = append(o.Pools, protocol.Pool{PoolStatus: p})
	}
	slices.SortFunc(o.Pools, func(a, b protocol.Pool) int { return cmp.Compare(a.Name, b.Name) })
	for _, s := range samples {
		o.Trend = append(o.Trend, s.all)
		for i, p := range o.Pools {
			use := s.pools[p.Name]
			use.At = s.all.At
			o.Pools[i].Trend = append(o.Pools[i].Trend, use)
		}
	}
}

// recentRecord is record for a page that asks again and again. It reuses the one that was last stored.
func (jt *JobTracker) recentRecord(j *job) *history.Record {
	if c := j.chronicle; j.stage == running && c.latest != nil && time.Since(c.saved) < busyInterval+2*tickInterval {
		return c.latest
	}
	return jt.record(j)
}
