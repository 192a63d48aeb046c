package ship

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/howdah-mr/howdah/internal/vfs"
)

// Pack returns one file that gives the same as item does when it is localized on
// another machine. A directory is made into an archive, in a new folder of dir.
func Pack(ctx context.Context, item Item, dir string) (Item, error) {
	info, err := vfs.Stat(item.Source)
	if err != nil || !info.IsDir() {
		return item, err
	}
	if dir, err = os.MkdirTemp(dir, "pack-"); err != nil {
		return item, err
	}
	// A copy has no links, and its modes are those that tasks are to see.
	if err := Localize(ctx, []Item{{Source: item.Source, Name: "copy"}}, dir); err != nil {
		return item, err
	}
	archive, err := os.Create(filepath.Join(dir, "directory.tar"))
	if err != nil {
		return item, err
	}
	item.Source, item.Archive = vfs.Path{FS: vfs.Local{}, Name: archive.Name()}, true
	return item, errors.Join(writeTar(archive, filepath.Join(dir, "copy")), archive.Close())
}

// writeTar leaves out times and owners, so that the same files make the same archive.
func writeTar(to io.Writer, root string) error {
	archive := tar.NewWriter(to)
	// An fs.FS would refuse names that are not UTF-8.
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		name := path[len(root)+1:]
		if entry.IsDir() {
			return archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: name + "/", Mode: 0o755})
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		info, err := file.Stat()
		if err == nil {
			err = archive.WriteHeader(&tar.Header{Name: name, Size: info.Size(), Mode: int64(copyMode)})
		}
		if err == nil {
			_, err = io.Copy(archive, file)
		}
		return err
	})
	return errors.Join(err, archive.Close())
}
