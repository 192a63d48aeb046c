package ship

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
)

// packed is a member to put in a test archive. The text of a link is its target.
type packed struct {
	name string
	mode fs.FileMode
	text string
}

const hardLink = fs.ModeIrregular

var packedAt = time.Date(2020, 1, 2, 3, 4, 6, 0, time.UTC)

func packTar(t *testing.T, members ...packed) string {
	var archive strings.Builder
	w := tar.NewWriter(&archive)
	vfstest.Must(t, w.WriteHeader(&tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "from git"}}))
	for _, m := range members {
		header := &tar.Header{Name: m.name, Mode: int64(m.mode.Perm()), ModTime: packedAt}
		switch m.mode.Type() {
		case fs.ModeSymlink:
			header.Typeflag, header.Linkname = tar.TypeSymlink, m.text
		case hardLink:
			header.Typeflag, header.Linkname = tar.TypeLink, m.text
		default:
			header.Size = int64(len(m.text))
		}
		vfstest.Must(t, w.WriteHeader(header))
		_, err := io.WriteString(w, m.text[:header.Size])
		vfstest.Must(t, err)
	}
	vfstest.Must(t, w.Close())
	return archive.String()
}

func packTgz(t *testing.T, members ...packed) string {
	var archive strings.Builder
	w := gzip.NewWriter(&archive)
	_, err := io.WriteString(w, packTar(t, members...))
	vfstest.Must(t, err)
	vfstest.Must(t, w.Close())
	return archive.String()
}

func packZip(t *testing.T, members ...packed) string {
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: packedAt}
		if m.mode != 0 {
			header.SetMode(m.mode)
		}
		contents, err := w.CreateHeader(header)
		vfstest.Must(t, err)
		_, err = io.WriteString(contents, m.text)
		vfstest.Must(t, err)
	}
	vfstest.Must(t, w.Close())
	return archive.String()
}

var packers = map[string]func(*testing.T, ...packed) string{
	"a.zip": packZip, "a.JAR": packZip, "a.tar": packTar, "a.tgz": packTgz, "a.Tar.Gz": packTgz, "gzipped.tar": packTgz,
}

// unpackAs unpacks an archive into the returned directory's cache/x.
func unpackAs(t *testing.T, name, archive string) (string, error) {
	dir := vfstest.New(t, vfstest.Tree{name: archive})
	return dir, localize(t.Context(), dir, "", name+"#x")
}

func TestUnpack(t *testing.T) {
	for name, pack := range packers {
		t.Run(name, func(t *testing.T) {
			vfstest.DropRoot(t)
			dir, err := unpackAs(t, name, pack(t,
				packed{"./", fs.ModeDir | 0o755, ""},
				packed{"./shut/", fs.ModeDir | 0o555, ""},
				packed{"./shut/data", 0o440, "data"},
				packed{"bin/run", 0o444, "replaced"},
				packed{"bin/run", 0o755, "run"},
				packed{"bin/near", fs.ModeSymlink | 0o777, "run"},
				packed{"links/far", fs.ModeSymlink | 0o777, "/usr/bin/python"},
				packed{"/rooted", 0o644, "rooted"},
			))
			vfstest.Must(t, err)
			dir += "/cache/x"
			vfstest.Want(t, dir, vfstest.Tree{
				"shut/data": "data", "bin/run": "run", "bin/near": "-> run", "links/far": "-> /usr/bin/python", "rooted": "rooted",
			})
			vfstest.WantModes(t, dir, map[string]fs.FileMode{"shut": 0o555, "shut/data": 0o440, "bin/run": 0o755})
			if info, err := os.Stat(dir + "/bin/run"); err != nil || !info.ModTime().Equal(packedAt) {
				t.Errorf("the time is not kept: %v, %v", info, err)
			}
			vfstest.Must(t, os.Chmod(dir+"/shut", 0o755))
		})
	}
}

func TestPaddedTgzWithHardLinks(t *testing.T) {
	archive := packTgz(t, packed{"a", 0o644, "x"}, packed{"sub/b", hardLink, "./a"}, packed{"a", hardLink, "a"})
	dir, err := unpackAs(t, "a.tgz", archive+strings.Repeat("\x00", 512))
	vfstest.Must(t, err)
	vfstest.Want(t, dir+"/cache/x", vfstest.Tree{"a": "x", "sub/b": "x"})
}

func TestZipWithoutModesIsExecutable(t *testing.T) {
	dir, err := unpackAs(t, "a.jar", packZip(t, packed{name: "bin/"}, packed{name: "bin/run"}))
	vfstest.Must(t, err)
	vfstest.WantModes(t, dir+"/cache/x", map[string]fs.FileMode{"bin": 0o755, "bin/run": 0o755})
}

func TestArchiveStaysInItsFolder(t *testing.T) {
	for name, pack := range packers {
		for _, members := range [][]packed{
			{{"../stray", 0o644, "x"}},
			{{"up", fs.ModeSymlink, ".."}, {"up/stray", 0o644, "x"}},
		} {
			dir, err := unpackAs(t, name, pack(t, members...))
			vfstest.WantError(t, err, name, "stray")
			if entries, _ := os.ReadDir(dir + "/cache"); len(entries) != 1 {
				t.Errorf("%s wrote %v", name, entries)
			}
		}
	}
}

func TestDamagedArchiveIsAnError(t *testing.T) {
	for name, step := range map[string]int{"a.zip": 16, "a.tar": 256, "a.tgz": 4} {
		archive := packers[name](t, packed{"a", 0o644, strings.Repeat("a", 600)}, packed{"b", 0o644, "b"})
		for size := len(archive) - step; size >= 0; size -= step {
			_, err := unpackAs(t, name, archive[:size])
			vfstest.WantError(t, err, name, "damaged or cut short")
		}
	}
	tgz := []byte(packTgz(t, packed{"a", 0o644, "a"}))
	tgz[len(tgz)-8]++ // the checksum
	_, err := unpackAs(t, "a.tgz", string(tgz))
	vfstest.WantError(t, err, "a.tgz", "damaged")
}
