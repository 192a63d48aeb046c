package internal_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the top down. A package imports only from
// lower lines; a directory's own subdirectories go with it.
var layers = []string{
	"cli",
	"console",
	"launch jobshell doctor",
	"jobtracker tasktracker jobprocess",
	"protocol",
	"history",
	"worker report fsshell",
	"task",
	"plan sharing",
	"program tracker fetch",
	"auth topology",
	"node blob",
	"shuffle format commit ship scratch tasklog",
	"seqfile typed fold skip",
	"keys codec vfs notify",
	"record conf counter proc diskio dirlock",
	"mem metrics pause filemode",
}

func layerOf(dir string) (top string, layer int) {
	top, _, _ = strings.Cut(dir, "/")
	return top, slices.IndexFunc(layers, func(line string) bool { return slices.Contains(strings.Fields(line), top) })
}

func TestImportsPointDown(t *testing.T) {
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		top, layer := layerOf(dir)
		if layer < 0 {
			t.Errorf("%s is in no layer", dir)
		}
		pkg, _ := build.ImportDir(dir, 0) // a directory without Go files has no imports
		for _, path := range pkg.Imports {
			imported, ours := strings.CutPrefix(path, "github.com/howdah-mr/howdah/internal/")
			if importedTop, importedLayer := layerOf(imported); ours && importedTop != top && importedLayer <= layer {
				t.Errorf("%s imports %s, which is not below it", dir, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTrackerCannotReachTheOutsideWorld(t *testing.T) {
	pkg, err := build.ImportDir("tracker", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range pkg.Imports {
		if root, _, _ := strings.Cut(path, "/"); slices.Contains([]string{"os", "io", "net", "sync", "syscall", "context"}, root) {
			t.Errorf("the tracker imports %s", path)
		}
	}
}
