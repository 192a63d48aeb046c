package conf

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// intendedName returns the known name of which an unknown one is probably a
// misspelling, or "". It is strict, because most unknown names are the user's
// own or belong to other parts of Hadoop.
func intendedName(name string) string {
	if mixed := swapGeneration(name); table().Find(mixed) != nil {
		return mixed
	}
	const shortName = 14 // below this, two edits make another ordinary name
	limit := 2
	if len(name) < shortName {
		limit = 1
	}
	known := nearestName(name, limit)
	// Each file system has its own copy of the same few properties.
	if scheme := fileSystemOf(name); strings.HasPrefix(scheme, "s3") && scheme != fileSystemOf(known) {
		return ""
	}
	return known
}

// swapGeneration exchanges the prefixes of Hadoop's old and new names, which
// people mix up.
func swapGeneration(name string) string {
	const oldPrefix, newPrefix = "mapred.", "mapreduce."
	if rest, found := strings.CutPrefix(name, oldPrefix); found {
		return newPrefix + rest
	}
	if rest, found := strings.CutPrefix(name, newPrefix); found {
		return oldPrefix + rest
	}
	return name
}

// fileSystemOf returns SCHEME of a name that starts with fs.SCHEME.
func fileSystemOf(name string) string {
	rest, found := strings.CutPrefix(name, "fs.")
	if !found {
		return ""
	}
	scheme, _, _ := strings.Cut(rest, ".")
	return strings.ToLower(scheme)
}

// nearestName returns the known name that is fewest edits away, at most limit,
// or "". Case and the choice of punctuation cost nothing.
func nearestName(name string, limit int) (nearest string) {
	folded := fold(name)
	consider := func(known string) {
		if max(len(known)-len(name), len(name)-len(known)) > limit || unsharedLetters(name, known) > 2*limit {
			return
		}
		if edits := levenshtein.ComputeDistance(folded, fold(known)); edits <= limit {
			nearest, limit = known, edits-1
		}
	}
	for _, row := range table().Rows {
		consider(row.Name)
		for _, alias := range row.Aliases {
			consider(alias)
		}
	}
	for _, row := range table().Patterns {
		prefix, suffix := row.Affixes()
		if rest, found := strings.CutPrefix(name, prefix); found {
			instance, _, _ := strings.Cut(rest, ".")
			consider(prefix + instance + suffix)
		}
	}
	return nearest
}

func fold(name string) string { return strings.ToLower(envName(name)) }

// unsharedLetters counts the letters that one name has and the other lacks. An
// edit accounts for two at most, so this rules out nearly every pair at a small
// part of the cost of an edit distance; a cluster's site files have hundreds
// of unknown names.
func unsharedLetters(a, b string) (unshared int) {
	var balance [32]int16
	for _, c := range []byte(a) {
		if isAlphanumeric(c) {
			balance[c%32]++ // the same slot for both cases
		}
	}
	for _, c := range []byte(b) {
		if isAlphanumeric(c) {
			balance[c%32]--
		}
	}
	for _, n := range balance {
		unshared += int(max(n, -n))
	}
	return unshared
}

// SimilarNames returns a few known names that someone who asked for an unknown
// one may have meant: the nearest, and those that contain it.
func SimilarNames(name string) []string {
	const most = 8
	var similar []string
	nearest := intendedName(name)
	if nearest == "" {
		nearest = nearestName(name, len(name)/4)
	}
	if nearest != "" {
		similar = append(similar, nearest)
	}
	folded := fold(name)
	for _, row := range table().Rows {
		for _, known := range append([]string{row.Name}, row.Aliases...) {
			if len(similar) < most && known != nearest && strings.Contains(fold(known), folded) {
				similar = append(similar, known)
				break
			}
		}
	}
	return similar
}
