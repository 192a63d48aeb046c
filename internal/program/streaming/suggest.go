package streaming

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// suggestFile offers a file in the task's directory, or else in ours, for one that is missing.
func (in inspector) suggestFile(name string) string {
	for _, dir := range []string{in.place.Dir, "."} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if other, base := entry.Name(), filepath.Base(name); other != name && !entry.IsDir() &&
				(isTypo(base, other) || strings.TrimSuffix(other, filepath.Ext(other)) == base) {
				return "; did you mean " + other + "?"
			}
		}
	}
	return ""
}

func isTypo(typed, meant string) bool {
	return levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(meant)) <= min(2, (len(typed)+2)/4)
}

// suggestProgram offers a program on PATH: best the same elsewhere, then another version, then a near spelling.
func (in inspector) suggestProgram(name string) string {
	base, dirs := filepath.Base(name), commandPath(in.place)
	if path, found := findOnPath(base, in.place.Dir, dirs); found {
		return "; did you mean " + path + "?"
	}
	var versions, typos []string
	for _, dir := range dirs {
		entries, _ := os.ReadDir(inDir(in.place.Dir, dir))
		for _, entry := range entries {
			if other := entry.Name(); unversioned(other) == unversioned(base) {
				versions = append(versions, other)
			} else if isTypo(base, other) {
				typos = append(typos, other)
			}
		}
	}
	if versions == nil {
		versions = typos
	}
	slices.Sort(versions)
	versions = slices.DeleteFunc(slices.Compact(versions), func(other string) bool {
		_, runs := findOnPath(other, in.place.Dir, dirs)
		return !runs
	})
	if len(versions) == 0 {
		return ""
	}
	return "; did you mean " + strings.Join(versions[:min(3, len(versions))], " or ") + "?"
}
