package plan

import (
	"testing"
	"time"

	"github.com/howdah-mr/howdah/internal/conf/conftest"
	"github.com/howdah-mr/howdah/internal/fetch"
)

func TestSpeculationSettingsReachTheTracker(t *testing.T) {
	job := &Job{Settings: conftest.Define(t, "mapreduce.reduce.speculative=false", "mapreduce.job.speculative.speculative-cap-running-tasks=0.5")}
	if spec := job.Spec(); spec.Speculate != [2]bool{true, false} || spec.SpeculativeShare != 0.5 {
		t.Errorf("got %v and %v, want maps alone and 0.5", spec.Speculate, spec.SpeculativeShare)
	}
}

func TestShuffleSettingsReachTheFetcher(t *testing.T) {
	job := &Job{Settings: conftest.Define(t, "mapreduce.reduce.shuffle.parallelcopies=2", "mapreduce.reduce.shuffle.copy.mapout.unit=3",
		"mapreduce.reduce.shuffle.connect.timeout=4000", "mapreduce.reduce.shuffle.read.timeout=5000",
		"mapreduce.reduce.shuffle.retry-delay.max.ms=6000", "mapred.reduce.copy.backoff=7")}
	want := fetch.Rules{
		Parallel: 2, Batch: 3, ConnectTimeout: 4 * time.Second, ReadTimeout: 5 * time.Second, LongestPause: 6 * time.Second, Patience: 7 * time.Second,
	}
	if got := job.FetchRules(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTheJobTrackersPortCompletesItsAddress(t *testing.T) {
	for address, want := range map[string]string{"head": "head:7", "head:8": "head:8"} {
		if got, err := TrackerAddress(conftest.Define(t, "mapreduce.jobtracker.address="+address, "mapred.jobtracker.port=7")); got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestSortSettingsReachTheShuffle(t *testing.T) {
	job := &Job{Settings: conftest.Define(t, "mapred.maxthreads.generate.mapoutput=3")}
	if got := job.Shuffle([2]int{1, 1}).SortThreads; got != 3 {
		t.Errorf("got %d threads, want 3", got)
	}
}

func TestManySmallTasksMayShareCoresUnlessTheJobSaysOtherwise(t *testing.T) {
	const reduces = 100_000
	withHeap := &Job{Settings: conftest.Define(t), Reduces: reduces}
	withHeap.Rules[1].heap = 1 << 30
	for name, c := range map[string]struct {
		job  *Job
		want int
	}{
		"by default":      {&Job{Settings: conftest.Define(t), Reduces: reduces}, 2 * cores},
		"with a limit":    {&Job{Settings: conftest.Define(t, "mapreduce.local.reduce.tasks.maximum=3"), Reduces: reduces}, 3},
		"writing by key":  {&Job{Settings: conftest.Define(t), Reduces: reduces, ByKey: true}, cores},
		"with a set heap": {withHeap, cores},
	} {
		if got := c.job.LocalSlots(); got != [2]int{cores, c.want} {
			t.Errorf("%s: got %v, want %d reduce slots", name, got, c.want)
		}
	}
}

func TestLimitsOnReducesReachTheTracker(t *testing.T) {
	job := &Job{Settings: conftest.Define(t, "mapreduce.job.running.reduce.limit=5", "mapred.max.reduces.per.node=6", "mapreduce.reduce.cpu.vcores=7")}
	job.Venue.Standing = true
	if spec := job.Spec(); spec.MaxRunning[1] != 5 || spec.MaxPerHost[1] != 6 || spec.Cores[1] != 7 {
		t.Errorf("got %v, %v and %v, want 5, 6 and 7 for reduces", spec.MaxRunning, spec.MaxPerHost, spec.Cores)
	}
}
