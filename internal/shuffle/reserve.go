package shuffle

import (
	"sync"

	"github.com/howdah-mr/howdah/internal/mem"
)

// reserve is slabs whose pages are paid for ahead of need, in the background.
//
// On a virtual machine the first touch of a page can cost more than sorting its
// contents. This takes that off the maps' path, and gets the pages that the last
// job freed before the host takes them back.
type reserve struct {
	mutex   sync.Mutex
	started bool
	slabs   [][]byte // taken from the front, and populated from the back
	filling sync.WaitGroup
}

// fill prepares up to count slabs, the first time that it is called.
func (r *reserve) fill(count int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.started {
		return
	}
	r.started = true
	for range count {
		slab, err := mem.Map(slabSize, 0)
		if err != nil {
			break
		}
		r.slabs = append(r.slabs, slab)
	}
	r.filling.Go(func() {
		for done := 0; ; done++ {
			slab := r.fromBack(done)
			if slab == nil {
				return
			}
			// In steps, since mapping and forking wait while one is under way.
			for ; len(slab) > 0; slab = slab[mem.HugePage:] {
				mem.Populate(slab[:mem.HugePage])
			}
		}
	})
}

func (r *reserve) fromBack(skip int) []byte {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if skip >= len(r.slabs) {
		return nil
	}
	return r.slabs[len(r.slabs)-1-skip]
}

// take returns a slab, or nil if there is none of this size. The caller unmaps
// it, but only after close.
func (r *reserve) take(size int) (slab []byte) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.slabs) > 0 && size <= slabSize {
		slab, r.slabs = r.slabs[0], r.slabs[1:]
	}
	return slab
}

// close releases the slabs that were not taken.
func (r *reserve) close() {
	r.mutex.Lock()
	unused := r.slabs
	r.slabs, r.started = nil, true
	r.mutex.Unlock()
	r.filling.Wait()
	for _, slab := range unused {
		mem.Unmap(slab)
	}
}
