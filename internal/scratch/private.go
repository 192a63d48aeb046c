package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/howdah-mr/howdah/internal/dirlock"
)

// ensurePrivate makes dir for this user alone, or checks that it is theirs. The
// default has a predictable name in /tmp, where whoever made it first could
// swap the programs that a job is about to run.
func ensurePrivate(dir string) error {
	info, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
			return err
		}
		if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
			return err
		}
		info, err = os.Lstat(dir)
	}
	if err == nil && info.Mode()&fs.ModeSymlink != 0 && dirlock.Owner(info) == os.Geteuid() {
		info, err = os.Stat(dir)
	}
	if err != nil {
		return err
	}
	if owner := dirlock.Owner(info); owner != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user (uid %d); choose a temporary directory of your own", dir, owner)
	}
	return nil
}
