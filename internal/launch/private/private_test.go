package private

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/node"
)

func TestShareOfAMachine(t *testing.T) {
	for _, test := range []struct {
		sharing, cpus, memory string
		want                  node.Machine
	}{
		{"", "", "", node.Machine{CPUs: 8, MemoryMB: 9000}},
		{"3", "", "", node.Machine{CPUs: 3, MemoryMB: 3000}},
		{"1", "2", "500", node.Machine{CPUs: 2, MemoryMB: 500}},
		{"3", "4", "4000", node.Machine{CPUs: 4, MemoryMB: 3000}},
		{"2", "1", "0", node.Machine{CPUs: 1, MemoryMB: 4500}},
	} {
		t.Setenv(sharingVariable, test.sharing)
		t.Setenv(cpusVariable, test.cpus)
		t.Setenv(memoryVariable, test.memory)
		if got := share(8, 9000); got != test.want {
			t.Errorf("%+v: got %+v", test, got)
		}
		if _, kept := os.LookupEnv(memoryVariable); kept {
			t.Error("tasks would inherit", memoryVariable)
		}
	}
}

func TestCountIDs(t *testing.T) {
	for list, want := range map[string]int{"0": 1, "0-3": 4, "2,4-5,16-31": 19} {
		if got := countIDs(list); got != want {
			t.Errorf("%s has %d, want %d", list, got, want)
		}
	}
}

func TestAClusterThatHasEndedDoesNotLinger(t *testing.T) {
	ended := make(chan error)
	close(ended)
	s := conf.Snapshot{}.Restore()
	conf.ClusterDir.Force(s, t.TempDir())
	c := &Cluster{Allocation: &processes{ended: ended}}
	if err := c.Linger(t.Context(), s, time.Hour, func(note string) { t.Error(note) }); err != nil || c.listing != nil {
		t.Errorf("got %v, and the listing %v", err, c.listing)
	}
}

func TestSeveralSystemsNeedAChoice(t *testing.T) {
	original := systems
	defer func() { systems = original }()
	systems = slices.Clone(original[:2])
	for i := range systems {
		systems[i].found = func(*conf.Settings) bool { return true }
	}
	if _, err := chooseLauncher(conf.Snapshot{}.Restore(), nil); err == nil || !strings.Contains(err.Error(), "local and yarn") {
		t.Errorf("got %v", err)
	}
}
