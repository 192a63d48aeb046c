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

// ResolveLogDir returns the absolute directory for logs, or why the setting names none.
func ResolveLogDir(s *conf.Settings) (string, error) {
	if err := conf.LogDir.Defined(s); err != nil {
		return "", err
	}
	dir, err := vfs.LocalName(conf.LogDir.Get(s))
	if err != nil {
		return "", conf.LogDir.Invalid(s, err.Error())
	}
	return dir, nil
}

// LogDir is ResolveLogDir for those who do without logs if it is "".
func LogDir(s *conf.Settings) string {
	dir, _ := ResolveLogDir(s)
	return dir
}

func (j *Job) warnOfNoLogDir() {
	if _, err := ResolveLogDir(j.Settings); err != nil && conf.LogDir.IsSet(j.Settings) {
		j.warn("No logs can be kept on this machine: %v", err)
	}
}
