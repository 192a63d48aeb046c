package ship

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"testing"

	"github.com/howdah-mr/howdah/internal/vfs"
	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
)

// localize ships from dir into dir/cache.
func localize(ctx context.Context, dir, files, archives string) error {
	items, err := Parse(vfs.Resolver{WorkingDir: dir}, vfs.SplitList(files), vfs.SplitList(archives))
	if err != nil {
		return err
	}
	return Localize(ctx, items, dir+"/cache")
}

func TestLocalizeCopies(t *testing.T) {
	dir := vfstest.New(t, vfstest.Tree{
		"map.py": "script", "lib/_a/b": "b", "lib/empty/": "", "lib/link": "-> ../map.py", "model.bin": "weights",
	})
	vfstest.Must(t, os.Chmod(dir+"/map.py", 0o640))
	vfstest.Must(t, localize(t.Context(), dir, "map.py#m,lib", "model.bin#model,lib/_a"))
	vfstest.Want(t, dir+"/cache", vfstest.Tree{
		"m": "script", "lib/_a/b": "b", "lib/empty/": "", "lib/link": "script", "model/model.bin": "weights", "_a/b": "b",
	})
	vfstest.WantModes(t, dir, map[string]fs.FileMode{"map.py": 0o640, "cache/m": 0o555, "cache/lib/_a/b": 0o555})
}

func TestAPackedDirectoryIsNotLeftOpenToOthers(t *testing.T) {
	dir := vfstest.New(t, vfstest.Tree{"lib/a/b": "b", "lib/empty/": ""})
	packed, err := Pack(t.Context(), Item{Source: vfs.Path{FS: vfs.Local{}, Name: dir + "/lib"}, Name: "lib"}, t.TempDir())
	vfstest.Must(t, err)
	vfstest.Must(t, Localize(t.Context(), []Item{packed}, dir+"/cache"))
	vfstest.Want(t, dir+"/cache", vfstest.Tree{"lib/a/b": "b", "lib/empty/": ""})
	vfstest.WantModes(t, dir+"/cache", map[string]fs.FileMode{"lib/a": 0o755, "lib/a/b": 0o555})
}

func TestShippedDirectoryMayHoldTheJobsOwnFiles(t *testing.T) {
	dir := vfstest.New(t, vfstest.Tree{"a": "a", vfs.StagingPrefix + "1/part": ""})
	vfstest.Must(t, localize(t.Context(), dir, ".#all", ""))
	vfstest.Want(t, dir+"/cache", vfstest.Tree{"all/a": "a"})
}

func TestLocalizeRefuses(t *testing.T) {
	for contents, want := range map[string]string{
		vfstest.Pipe: "lib/x is a pipe",
		"-> .":       "lib/x is a symbolic link loop",
		"-> gone":    "lib/x is a symbolic link to gone",
	} {
		dir := vfstest.New(t, vfstest.Tree{"lib/x": contents})
		vfstest.WantError(t, localize(t.Context(), dir, "lib", ""), "cannot ship "+dir+"/lib", want)
	}
}

func TestLocalizeStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := localize(ctx, vfstest.New(t, vfstest.Tree{"a": "a"}), "a", ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
