package diskio

import (
	"os"
	"path/filepath"
	"sync/atomic"
)

// settleEvery is how many bytes of lasting files may gather in the disk's own cache.
const settleEvery = 16 << 20

var (
	unsettled atomic.Int64
	settling  atomic.Bool
)

// settle notes that some bytes of file went to the disk, and now and then has the disk
// empty its cache in the background. A virtual disk can cache gigabytes, and the
// sync that ends a job would otherwise wait for them all while the cores idle.
//
// It syncs the directory, since a sync of the file would use up an error that the
// last one must see. So it guarantees nothing, and its own errors do not matter.
func settle(file *os.File, bytes int64) {
	if unsettled.Add(bytes) < settleEvery || !settling.CompareAndSwap(false, true) {
		return
	}
	unsettled.Store(0)
	go func() {
		defer settling.Store(false)
		if dir, err := os.Open(filepath.Dir(file.Name())); err == nil {
			_, _ = dir.Sync(), dir.Close()
		}
	}()
}
