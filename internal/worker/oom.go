package worker

import (
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/howdah-mr/howdah/internal/proc"
)

// oomWatch tells whether the kernel's out-of-memory killer has struck. Its count
// is read once for the job, at each measuring, and after a SIGKILL.
type oomWatch struct {
	root   fs.FS
	first  sync.Once
	latest atomic.Int64
}

// baseline returns a recent count, for a command that is about to start.
func (w *oomWatch) baseline() int64 {
	w.first.Do(func() { w.refresh() })
	return w.latest.Load()
}

func (w *oomWatch) refresh() (known bool) {
	count, known := proc.OOMKills(w.root)
	w.latest.Store(count)
	return known
}

// killer is who sent a SIGKILL that was not ours.
type killer int

const (
	unknownKiller killer = iota
	oomKiller
	otherKiller
)

func (w *oomWatch) killerSince(baseline int64) killer {
	switch {
	case !w.refresh():
		return unknownKiller
	case w.latest.Load() > baseline:
		return oomKiller
	}
	return otherKiller
}
