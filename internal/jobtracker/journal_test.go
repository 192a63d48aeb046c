package jobtracker

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/howdah-mr/howdah/internal/conf/conftest"
)

func TestWritesThatWaitShareATransactionAndItsFate(t *testing.T) {
	const writers = 50
	for _, failure := range []error{nil, errors.New("no room")} {
		j, err := openJournal(t.TempDir(), t.TempDir(), true)
		if err != nil {
			t.Fatal(err)
		}
		transactions := map[int]bool{}
		var all sync.WaitGroup
		j.writing.Lock() // as during a slow sync
		for i := range writers {
			all.Go(func() {
				err := j.update(func(tx *bolt.Tx) error {
					if transactions[tx.ID()] = true; i == 0 && failure != nil {
						return failure
					}
					return tx.Bucket(trackersBucket).Put(fmt.Append(nil, i), []byte{1})
				})
				if !errors.Is(err, failure) {
					t.Errorf("got %v, want %v", err, failure)
				}
			})
		}
		for queued := 0; queued < writers; runtime.Gosched() {
			j.queuing.Lock()
			queued = len(j.queue)
			j.queuing.Unlock()
		}
		j.writing.Unlock()
		all.Wait()
		_, written, err := j.read(nil)
		if err = errors.Join(err, j.close()); err != nil || len(transactions) != 1 || (len(written) == writers) != (failure == nil) {
			t.Errorf("%d transactions wrote %d: %v", len(transactions), len(written), err)
		}
	}
}

func TestATaskTrackerThatConnectsAgainStaysInTheJournal(t *testing.T) {
	j, err := openJournal(t.TempDir(), t.TempDir(), false)
	conftest.WantError(t, err, "")
	lost, joined := j.noteTracker("a", false), j.noteTracker("a", true)
	conftest.WantError(t, errors.Join(joined(), lost()), "")
	_, trackers, err := j.read(nil)
	if err = errors.Join(err, j.close()); err != nil || !slices.Equal(trackers, []string{"a"}) {
		t.Errorf("the journal has %q: %v", trackers, err)
	}
}
