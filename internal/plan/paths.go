package plan

import (
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// Paths returns the resolver of the paths that jobs and commands are given.
func Paths(s *conf.Settings) vfs.Resolver {
	return vfs.Resolver{DefaultFS: conf.DefaultFS.Get(s), WorkingDir: conf.WorkingDir.Get(s)}
}
