package diskio

import "sync/atomic"

// backlog is how many more stages the process's lasting files may borrow.
var backlog atomic.Int64

// AllowBacklog lets lasting files share about this much more memory, until it is revoked.
// Some disks take no writes while they empty their caches. With a backlog, the
// cores go on meanwhile, and so the disk has work as soon as it is done.
func AllowBacklog(bytes int64) (revoke func()) {
	stages := bytes / largestStage
	backlog.Add(stages)
	return func() { backlog.Add(-stages) }
}

func borrowStage() bool {
	if backlog.Add(-1) >= 0 {
		return true
	}
	backlog.Add(1)
	return false
}
