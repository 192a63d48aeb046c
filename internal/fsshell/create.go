package fsshell

import (
	"fmt"
	"time"

	"github.com/howdah-mr/howdah/internal/vfs"
)

func (c *call) mkdir(patterns []string) error {
	return c.each(c.expand(patterns, c.existingOrNew), func(it item) error {
		switch {
		case it.exists() && !it.isDir():
			return errNotDir
		case c.flags.has("p"):
			return it.FS.MkdirAll(it.Name)
		case it.exists():
			return errExists
		}
		if _, err := it.FS.Stat(it.Parent().Name); vfs.IsAbsent(err) {
			return blame(it.Parent().URI(), errNotFound)
		}
		return it.FS.Mkdir(it.Name)
	})
}

func (c *call) touchz(patterns []string) error {
	return c.each(c.expand(patterns, c.existingOrNew), func(it item) error {
		switch {
		case it.isDir():
			return errIsDir
		case it.exists() && it.info.Size() > 0:
			return hadoopError("Not a zero-length file")
		case it.exists():
			return it.FS.Chtimes(it.Name, time.Time{}, time.Now())
		}
		if err := it.checkParent(); err != nil {
			return err
		}
		file, err := it.FS.Create(it.Name)
		if err != nil {
			return err
		}
		return file.Close()
	})
}

// checkParent fails if there is no directory to make the item in.
func (it item) checkParent() error {
	if _, err := it.FS.Stat(it.Parent().Name); vfs.IsAbsent(err) {
		return it.nowhereToMake()
	}
	return nil
}

func (it item) nowhereToMake() error {
	return it.blame(fmt.Errorf("%w: `%s'", errNotFound, it.URI()))
}
