package plan

import (
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// On a cluster, reduces start fetching once one map in this many has finished.
const earlyReduceShare = 20

// Spec is the job as the tracker sees it.
func (j *Job) Spec() tracker.JobSpec {
	s := j.Settings
	spec := tracker.JobSpec{
		ID: j.ID, MapSizes: make([]int64, len(j.Splits)), Reduces: j.Reduces,
		MaxAttempts:     [2]int{conf.MapMaxAttempts.Get(s), conf.ReduceMaxAttempts.Get(s)},
		FailuresPercent: [2]int{conf.MapFailuresPercent.Get(s), conf.ReduceFailuresPercent.Get(s)},
		// On one machine a reduce has nothing to fetch, so starting early gains nothing.
		SlowStartMaps:    len(j.Splits),
		Timeout:          conf.TaskTimeout.Get(s),
		ReduceInputLimit: conf.ReduceInputLimit.Get(s),
		BadRecordLimit:   int64(conf.BadRecordLimit.Get(s)),
		CounterLimits:    j.CounterLimits(),
		Speculate:        [2]bool{conf.MapSpeculative.Get(s), conf.ReduceSpeculative.Get(s)},
		SpeculativeShare: conf.SpeculativeShare.Get(s).Float(),
	}
	for i, split := range j.Splits {
		spec.MapSizes[i] = split.Length
	}
	if !j.Venue.IsLocal() {
		j.addClusterRules(&spec)
	}
	if share, set := conf.SlowStart.Lookup(s); set {
		spec.SlowStartMaps = share.CeilOf(len(j.Splits))
	}
	return spec
}

func (j *Job) addClusterRules(spec *tracker.JobSpec) {
	s := j.Settings
	if j.following == nil {
		spec.MapHosts = j.mapHosts()
	}
	spec.SlowStartMaps = len(j.Splits) / earlyReduceShare
	spec.WorkerFailures = conf.WorkerFailures.Get(s)
	spec.Label, spec.Cores = conf.JobLabel.Get(s), [2]int{conf.MapCores.Get(s), conf.ReduceCores.Get(s)}
	spec.MaxRunning = [2]int{conf.RunningMapLimit.Get(s), conf.RunningReduceLimit.Get(s)}
	spec.MaxPerHost = [2]int{conf.MapsPerNode.Get(s), conf.ReducesPerNode.Get(s)}
	for kind, properties := range propertiesByKind {
		spec.MemoryMB[kind] = max(0, (properties.reserved(s).Bytes-1)>>20+1)
	}
}
