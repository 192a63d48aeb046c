package mount

import (
	"fmt"
	"sync"
	_ "unsafe" // for linkname

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// Driver is a kind of remote file system that a program may link. Its value is the name of its public package.
type Driver string

// The drivers.
const (
	S3   Driver = "s3"
	HDFS Driver = "hdfs"
)

var schemes = map[string]Driver{"s3a": S3, "s3": S3, "s3n": S3, "hdfs": HDFS}

// Each driver's package defines its variable as true. The linker does that, so
// it can be read before the package is initialised.
var (
	//go:linkname linksS3
	linksS3 bool
	//go:linkname linksHDFS
	linksHDFS bool
)

var (
	openers  = map[Driver]func(scheme, authority string, s *conf.Settings) (vfs.FS, error){}
	deferred []func()
)

// Register is for a driver's init function.
func Register[Options comparable, FS vfs.Remote](
	d Driver, configure func(scheme, authority string, s *conf.Settings) (Options, error), open func(Options) FS,
) {
	// One file system for each set of options makes equal paths compare equal, and share connections.
	var mounted sync.Map
	openers[d] = func(scheme, authority string, s *conf.Settings) (vfs.FS, error) {
		o, err := configure(scheme, authority, s)
		if err != nil {
			return nil, err
		}
		fsys, _ := mounted.LoadOrStore(o, open(o))
		return fsys.(FS), nil
	}
	runIfReady()
}

// WhenReady is for an init function that uses file systems, since Go may initialise
// the drivers after it. It calls do now, or else when the last of them registers.
func WhenReady(do func()) {
	deferred = append(deferred, do)
	runIfReady()
}

func runIfReady() {
	if linksS3 && openers[S3] == nil || linksHDFS && openers[HDFS] == nil {
		return
	}
	for _, do := range deferred {
		do()
	}
	deferred = nil
}

func open(s *conf.Settings, scheme, authority string) (vfs.FS, error) {
	d, known := schemes[scheme]
	if !known {
		return nil, fmt.Errorf("%s: paths are not supported; the schemes are file, hdfs, s3a and s3", scheme)
	}
	if openers[d] == nil {
		return nil, fmt.Errorf(`to use %s: paths, the program must import _ "github.com/howdah-mr/howdah/%s"`, scheme, d)
	}
	return openers[d](scheme, authority, s)
}
