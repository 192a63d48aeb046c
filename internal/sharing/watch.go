package sharing

import (
	"context"
	"os"
	"time"

	"github.com/howdah-mr/howdah/internal/pause"
)

// Version tells one state of a file from another. It is the zero value for a file that is not there.
type Version struct {
	path     string
	size     int64
	modified int64
}

// VersionOf is to be called before the file is read, so that no change is missed.
func VersionOf(path string) Version {
	info, err := os.Stat(path)
	if err != nil {
		return Version{}
	}
	return Version{path, info.Size(), info.ModTime().UnixNano()}
}

// Watch looks at a file at each interval, until ctx ends. It calls changed once a
// new version has been left alone for a while, since an editor may be half way through.
func Watch(ctx context.Context, path func() string, known Version, interval time.Duration, changed func()) {
	const longestStillness = 5 * time.Second
	sleep := func(d time.Duration) bool { return pause.For(ctx, d) == nil }
	for sleep(interval) {
		if seen := VersionOf(path()); seen != known && sleep(min(interval/2, longestStillness)) && VersionOf(path()) == seen {
			known = seen
			changed()
		}
	}
}
