package cli

import (
	"slices"
	"testing"

	"github.com/howdah-mr/howdah/internal/cli/option"
	"github.com/howdah-mr/howdah/internal/conf/conftest"
)

func TestSubmittedJobsFindTheConsolesFiles(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	path := conftest.Write(t, dir, "site.xml", "<configuration/>")
	for _, location := range []string{"site.xml", path, "file://" + path} {
		parsed, err := option.Parse(option.Settings, []string{"-Da=b", "-conf", location})
		if err != nil {
			t.Fatal(err)
		}
		if got, want := inheritedOptions(parsed), []string{"-conf", path, "-D", "a=b"}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", location, got, want)
		}
	}
}
