package ship

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/howdah-mr/howdah/internal/vfs"
)

// member is one entry of an archive.
type member struct {
	name     string
	mode     fs.FileMode
	modified time.Time
	contents io.Reader // of a regular file
	target   string    // of a symbolic link, or of a regular file that is a hard link
}

// An archiveReader passes each member of an archive to add.
type archiveReader func(archive vfs.File, add func(member) error) error

// archiveReaderFor goes by the extension, and returns nil for an unknown one.
func archiveReaderFor(name string) archiveReader {
	name = strings.ToLower(name)
	switch extension := path.Ext(name); {
	case extension == ".zip" || extension == ".jar":
		return readZip
	case extension == ".tar" || extension == ".tgz" || strings.HasSuffix(name, ".tar.gz"):
		return readTar
	default:
		return nil
	}
}

// unpack writes only through folder, which no name or link can lead out of.
func unpack(ctx context.Context, source vfs.Path, read archiveReader, folder *os.Root) error {
	archive, err := source.FS.Open(source.Name)
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }()

	u := unpacker{folder: folder, dirModes: map[string]fs.FileMode{}}
	err = read(archive, func(m member) error {
		if err := u.add(ctx, m); err != nil {
			return fmt.Errorf("unpacking %s: %w", m.name, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return u.setDirModes()
}

type unpacker struct {
	folder   *os.Root
	dirModes map[string]fs.FileMode // set last, as a read-only directory cannot be filled
}

func (u unpacker) add(ctx context.Context, m member) error {
	name := relativeName(m.name)
	if m.mode.IsDir() {
		u.dirModes[name] = m.mode.Perm() | 0o500
		return u.folder.MkdirAll(name, 0o777)
	}
	err := u.create(ctx, name, m)
	switch {
	case errors.Is(err, fs.ErrNotExist): // archives need not list their directories
		err = u.folder.MkdirAll(path.Dir(name), 0o777)
	case errors.Is(err, fs.ErrExist): // the last member with a name wins
		err = u.folder.Remove(name)
	default:
		return err
	}
	if err != nil {
		return err
	}
	return u.create(ctx, name, m)
}

func (u unpacker) create(ctx context.Context, name string, m member) error {
	switch {
	case m.mode&fs.ModeSymlink != 0:
		return u.folder.Symlink(m.target, name)
	case !m.mode.IsRegular():
		return nil // a device or pipe holds no data
	case m.target != "":
		if relativeName(m.target) == name {
			return nil // tar was given the same file twice
		}
		return u.folder.Link(relativeName(m.target), name)
	}
	if err := writeFile(ctx, u.folder, name, m.mode.Perm()|0o400, m.contents); err != nil {
		return err
	}
	// Python trusts a compiled module only while its source keeps its time.
	return u.folder.Chtimes(name, time.Time{}, m.modified)
}

func (u unpacker) setDirModes() error {
	for _, name := range slices.Sorted(maps.Keys(u.dirModes)) {
		if err := u.folder.Chmod(name, u.dirModes[name]); err != nil {
			return err
		}
	}
	return nil
}

// relativeName drops leading slashes, as tar and unzip do.
func relativeName(name string) string {
	return path.Clean(strings.TrimLeft(name, "/"))
}

func damaged(cause error) error {
	return fmt.Errorf("the archive is damaged or cut short: %w", cause)
}

// memberReader blames the archive for a failed read, which a copy would not
// tell apart from a failed write.
type memberReader struct{ io.Reader }

func (r memberReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}
