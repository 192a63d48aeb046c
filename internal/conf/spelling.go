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
	known := nearestName(name, 2)
	if known == "" || isAnotherWord(name, known) {
		return ""
	}
	// Each file system has its own copy of the same few properties.
	if scheme := fileSystemOf(name); strings.HasPrefix(scheme, "s3") && scheme != fileSystemOf(known) {
		return ""
	}
	return known
}

// isAnotherWord reports whether two edits have turned a short word into a
// different one, as from job.maps to job.tags. Swapped letters do not count.
func isAnotherWord(name, known string) bool {
	const shortWord = 5
	words, knownWords := strings.Split(fold(name), "_"), strings.Split(fold(known), "_")
	if len(words) != len(knownWords) || countLetters(name).unsharedWith(known) == 0 {
		return false
	}
	for i, word := range words {
		if len(word) <= shortWord && levenshtein.ComputeDistance(word, knownWords[i]) > 1 {
			return true
		}
	}
	return false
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
	folded, letters := fold(name), countLetters(name)
	consider := func(known string) {
		if max(len(known)-len(name), len(name)-len(known)) > limit || letters.unsharedWith(known) > 2*limit {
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

// letterCounts has one slot for both cases of a letter; digits share slots with letters.
type letterCounts [32]int16

func countLetters(name string) (counts letterCounts) {
	counts.add(name, 1)
	return counts
}

func (counts *letterCounts) add(name string, each int16) {
	for _, c := range []byte(name) {
		if isAlphanumeric(c) {
			counts[c%32] += each
		}
	}
}

// unsharedWith counts the letters that one name has and the other lacks. An
// edit accounts for two at most, so this rules out nearly every pair for a
// small part of the cost of an edit distance; a cluster's site files have
// hundreds of unknown names.
func (counts letterCounts) unsharedWith(name string) (unshared int) {
	counts.add(name, -1)
	for _, n := range counts {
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
