package plan

import (
	"fmt"
	"path/filepath"
	"sync"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/vfs"
	"github.com/howdah-mr/howdah/internal/vfs/mount"
)

// standInDirName is the folder in the state directory that holds hdfs:/// paths.
const standInDirName = "hdfs"

// Paths returns the resolver of the paths that jobs and commands are given.
func Paths(s *conf.Settings) vfs.Resolver {
	return vfs.Resolver{
		DefaultFS: conf.DefaultFS.Get(s), WorkingDir: conf.WorkingDir.Get(s),
		StandIn: sync.OnceValues(func() (vfs.StandIn, error) { return openStandIn(s) }), Remote: mount.From(s),
	}
}

func openStandIn(s *conf.Settings) (vfs.StandIn, error) {
	if err := conf.StateDir.Defined(s); err != nil {
		return vfs.StandIn{}, err
	}
	standIn, err := vfs.OpenStandIn(filepath.Join(conf.StateDir.Get(s), standInDirName), conf.UserName())
	if err != nil {
		err = conf.StateDir.Invalid(s, fmt.Sprintf("hdfs:/// paths cannot be kept there: %v", err))
	}
	return standIn, err
}

// LogDir returns the absolute directory for logs, or "" if CheckLogDir fails.
func LogDir(s *conf.Settings) string {
	dir, err := vfs.LocalName(conf.LogDir.Get(s))
	if err != nil || conf.LogDir.Defined(s) != nil {
		return ""
	}
	return dir
}

// CheckLogDir says why the setting names no local directory.
func CheckLogDir(s *conf.Settings) error {
	if err := conf.LogDir.Defined(s); err != nil {
		return err
	}
	if _, err := vfs.LocalName(conf.LogDir.Get(s)); err != nil {
		return conf.LogDir.Invalid(s, err.Error())
	}
	return nil
}

func (j *Job) warnOfNoLogDir() {
	if err := CheckLogDir(j.Settings); err != nil && conf.LogDir.IsSet(j.Settings) {
		j.warn("No logs can be kept on this machine: %v", err)
	}
}
