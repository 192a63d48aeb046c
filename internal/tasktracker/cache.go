package tasktracker

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/howdah-mr/howdah/internal/blob"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/pause"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/scratch"
)

// cache keeps shipped files in a local directory. It starts again if that is
// removed, as old files under /tmp are, or if its disk fails.
type cache struct {
	settings *conf.Settings
	// lasting says to keep the files where the next TaskTracker will find them, unless another has that place.
	lasting bool

	mutex sync.Mutex
	store *blob.Store // nil while it is not open
	space *scratch.Space
	path  string
	dir   fs.FileInfo
}

// open returns a store whose directory is in place, and that is not failed.
func (c *cache) open(failed *blob.Store) (*blob.Store, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.store != nil && c.store != failed {
		if found, err := os.Stat(c.path); err == nil && os.SameFile(found, c.dir) {
			return c.store, nil
		}
	}
	_ = c.close() // it is of no more use either way
	s := c.settings
	space, err := scratch.Open(scratch.For(s, "tasktracker"))
	if err != nil {
		return nil, err
	}
	parents := []string{space.Dirs()[0]}
	if c.lasting {
		parents = []string{filepath.Dir(parents[0]), parents[0]}
	}
	for _, parent := range parents {
		c.path = filepath.Join(parent, "cache")
		if c.store, err = blob.OpenStore(c.path, blob.CacheOptions(s)); err == nil {
			c.space = space
			c.dir, _ = os.Stat(c.path) // without it, the next call starts again
			return c.store, nil
		}
	}
	return nil, errors.Join(err, space.Close())
}

func (c *cache) close() error {
	if c.store == nil {
		return nil
	}
	err := errors.Join(c.store.Close(), c.space.Close())
	c.store = nil
	return err
}

// holdBlob opens a shipped file, and keeps it in the cache until release.
func (tt *TaskTracker) holdBlob(ctx context.Context, user string, b protocol.Blob) (file *os.File, release func(), err error) {
	var store *blob.Store
	for range 2 { // the second time, on whichever disk still works
		if store, err = tt.cache.open(store); err != nil {
			break
		}
		release = store.Hold(user, b.Digest)
		if file, err = tt.fetchBlob(ctx, store, user, b); err == nil {
			return file, release, nil
		}
		if release(); !isDiskError(err) {
			break
		}
	}
	return nil, nil, err
}

func isDiskError(err error) bool {
	_, found := errors.AsType[*os.PathError](err)
	return found
}

// fetchBlob waits out a JobTracker that is restarting.
func (tt *TaskTracker) fetchBlob(ctx context.Context, store *blob.Store, user string, b protocol.Blob) (*os.File, error) {
	ctx, cancel := context.WithTimeout(ctx, protocol.BlobTimeout(b.Size))
	defer cancel()
	source := func(ctx context.Context) (io.ReadCloser, error) { return tt.client.GetBlob(ctx, user, b) }
	for {
		err := store.Fetch(ctx, user, b.Digest, source, b.Size)
		if err == nil {
			return store.Open(user, b.Digest)
		}
		_, refused := errors.AsType[*protocol.Refusal](err)
		if refused || isDiskError(err) || errors.Is(err, blob.ErrTooLarge) {
			return nil, err
		}
		if pause.For(ctx, longestPause/4) != nil {
			return nil, err
		}
	}
}
