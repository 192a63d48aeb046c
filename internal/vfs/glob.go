package vfs

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Match is a file or directory that a pattern found.
type Match struct {
	Path Path
	Info fs.FileInfo // of the target, for a symbolic link
}

// Glob returns what a pattern matches, in byte order, by Hadoop's rules:
// * ? [a-c] [^a] {a,b} and \x, where ** is no more than *. The working
// directory is never read as a pattern. A pattern that is malformed or matches
// nothing, but is the very name of a file, matches that file.
func (r Resolver) Glob(pattern string) ([]Match, error) {
	return r.glob(pattern, globber{stat: Stat})
}

// GlobLinks is Glob, except that a match which is a symbolic link is described
// itself, and need not lead anywhere.
func (r Resolver) GlobLinks(pattern string) ([]Match, error) {
	return r.glob(pattern, globber{stat: func(p Path) (fs.FileInfo, error) { return p.FS.Lstat(p.Name) }})
}

func (r Resolver) glob(pattern string, g globber) ([]Match, error) {
	start, rest, err := r.anchor(pattern)
	if err != nil {
		return nil, err
	}
	if !strings.ContainsAny(rest, wildcards+`\`) {
		err = g.add(start.Join(rest))
		return g.matches, err
	}
	if escaped := escapeInClasses(rest); doublestar.ValidatePattern(escaped) {
		err = g.expand(start, escaped)
	} else {
		err = fmt.Errorf(`%s is not a valid pattern: close each [ and {, or put \ before it`, pattern)
	}
	if len(g.matches) == 0 && g.add(start.Join(rest)) == nil && len(g.matches) > 0 {
		return g.matches, nil
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(g.matches, func(a, b Match) int { return strings.Compare(a.Path.Name, b.Path.Name) })
	return g.matches, nil
}

type globber struct {
	stat     func(Path) (fs.FileInfo, error)
	forInput bool // hidden names are skipped, and incomplete directories refused
	matches  []Match
}

func (g *globber) expand(start Path, pattern string) error {
	for _, choice := range expandSlashedBraces(pattern) {
		if err := g.descend(start, strings.Split(path.Clean(choice), "/")); err != nil {
			return err
		}
	}
	return nil
}

// descend follows one step of the pattern for each level below dir, listing
// only the directories in which a wildcard must be matched.
func (g *globber) descend(dir Path, steps []string) error {
	if len(steps) == 0 {
		return g.add(dir)
	}
	if name, ok := LiteralName(steps[0]); ok {
		return g.descend(dir.Join(name), steps[1:])
	}
	entries, err := dir.FS.ReadDir(dir.Name)
	if err != nil && !IsAbsent(err) {
		return err
	}
	if err := checkComplete(dir, entries); err != nil && g.forInput {
		return err
	}
	for _, entry := range entries {
		isDeadEnd := len(steps) > 1 && entry.Type().IsRegular()
		if isDeadEnd || strings.HasPrefix(entry.Name(), StagingPrefix) || !doublestar.MatchUnvalidated(steps[0], entry.Name()) {
			continue
		}
		child := dir.Join(entry.Name())
		if len(steps) == 1 && dir.IsRemote() {
			err = g.addWith(child, func(Path) (fs.FileInfo, error) { return entry.Info() })
		} else {
			err = g.descend(child, steps[1:])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (g *globber) add(p Path) error { return g.addWith(p, g.stat) }

func (g *globber) addWith(p Path, stat func(Path) (fs.FileInfo, error)) error {
	if g.forInput && isHidden(p.Base()) {
		return nil
	}
	info, err := stat(p)
	if err == nil {
		g.matches = append(g.matches, Match{Path: p, Info: info})
	} else if !IsAbsent(err) {
		return err
	}
	return nil
}
