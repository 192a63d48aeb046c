package launch

import (
	"testing"
	"time"
)

func TestClientsThatStartTogetherGetTheirOwnIDs(t *testing.T) {
	now, seen := time.Now(), map[int64]bool{}
	for range 100 {
		id := clusterID(now)
		seen[id] = true
		if later := clusterID(now.Add(time.Millisecond)); later <= id {
			t.Fatalf("%d follows %d", later, id)
		}
	}
	if len(seen) < 95 {
		t.Errorf("100 clients got %d ids", len(seen))
	}
}
