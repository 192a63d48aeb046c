package commit

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"

	"github.com/howdah-mr/howdah/internal/vfs"
)

// ErrFenced says that a later grant has taken the output over.
var ErrFenced = errors.New("a later grant has taken over the job's output")

// A staging directory that has been taken is named grantPrefix, the grant, and its name before.
const grantPrefix = vfs.StagingPrefix + "grant"

// take returns where the staging directory now is, or "" if there is none.
func (t Ticket) take(grant int64) (string, error) {
	taken, err := takeStaging(vfs.Path{FS: vfs.Local{}, Name: t.Staging}, grant)
	return taken.Name, err
}

// isIntact tells a staging directory from one that a stale attempt has made in its place.
func isIntact(staging vfs.Path) (bool, error) {
	_, err := staging.FS.Lstat(staging.Join(resultDirName).Name)
	if vfs.IsAbsent(err) {
		return false, nil
	}
	return err == nil, err
}

// takeStaging renames a staging directory after grant. The path is zero if there is none.
func takeStaging(staging vfs.Path, grant int64) (vfs.Path, error) {
	taken := staging.Parent().Join(grantPrefix + strconv.FormatInt(grant, 10) + staging.Base())
	for {
		source, err := findStaging(staging, grant)
		if err != nil || source.FS == nil || source == taken {
			return source, err
		}
		if err := staging.FS.Replace(source.Name, taken.Name); !errors.Is(err, fs.ErrNotExist) { // otherwise another has just moved it
			return taken, err
		}
	}
}

func findStaging(staging vfs.Path, grant int64) (found vfs.Path, err error) {
	if intact, err := isIntact(staging); intact || err != nil {
		return staging, err
	}
	entries, err := staging.FS.ReadDir(staging.Parent().Name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return found, err
	}
	for _, entry := range entries {
		number, matches := strings.CutSuffix(strings.TrimPrefix(entry.Name(), grantPrefix), staging.Base())
		if holder, err := strconv.ParseInt(number, 10, 64); matches && err == nil && holder > grant {
			return vfs.Path{}, ErrFenced
		} else if matches && err == nil {
			found = staging.Parent().Join(entry.Name())
		}
	}
	return found, nil
}
