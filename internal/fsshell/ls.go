package fsshell

import (
	"cmp"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/howdah-mr/howdah/internal/vfs"
)

// listing holds the widths of the columns, which only ever grow.
type listing struct {
	*call
	owner, group, size int
}

func (c *call) ls(patterns []string) error {
	l := listing{call: c, size: 10}
	return c.eachMatch(orWorkingDir(patterns), func(it item) error {
		if it.isDir() && !c.flags.has("d") {
			return l.directory(it, nil)
		}
		l.widen(it)
		l.line(it)
		return nil
	})
}

func orWorkingDir(patterns []string) []string {
	if len(patterns) == 0 {
		return []string{"."}
	}
	return patterns
}

func (l *listing) directory(dir item, above vfs.Ancestors) error {
	children, above, err := dir.enter(above)
	if err != nil {
		return err
	}
	if len(children) > 0 && !l.flags.has("R", "C") {
		l.printf("Found %d items\n", len(children))
	}
	slices.SortStableFunc(children, l.compare)
	l.widen(children...)
	return l.each(children, func(child item) error {
		l.line(child)
		if child.isDir() && l.flags.has("R") {
			return l.directory(child, above)
		}
		return nil
	})
}

func (l *listing) compare(a, b item) int {
	if l.flags.has("r") {
		a, b = b, a
	}
	switch {
	case l.flags.has("t"):
		return l.time(b).Compare(l.time(a))
	case l.flags.has("S"):
		return cmp.Compare(b.info.Size(), a.info.Size())
	}
	return strings.Compare(a.Name, b.Name)
}

func (l *listing) time(it item) time.Time {
	if l.flags.has("u") {
		return it.details().Accessed
	}
	return it.info.ModTime()
}

func (l *listing) widen(items ...item) {
	for _, it := range items {
		details := it.details()
		l.owner, l.group = max(l.owner, len(details.Owner)), max(l.group, len(details.Group))
		l.size = max(l.size, len(strconv.FormatInt(it.info.Size(), 10)))
	}
}

func (l *listing) line(it item) {
	name := it.shown
	if l.flags.has("q") {
		name = strings.Map(printable, name)
	}
	if l.flags.has("C") {
		l.printf("%s\n", name)
		return
	}
	details := it.details()
	kind, replicas := "-", strconv.Itoa(details.Replication)
	if it.isDir() {
		kind, replicas = "d", "-"
	}
	l.printf("%s%s %3s %-*s %-*s %*s %s %s\n", kind, symbolicMode(it.info.Mode()), replicas,
		l.owner, details.Owner, l.group, details.Group, l.size, l.number(it.info.Size()),
		l.time(it).Format("2006-01-02 15:04"), name)
}

func printable(r rune) rune {
	if unicode.IsGraphic(r) {
		return r
	}
	return '?'
}

// symbolicMode writes rwxr-xr-x, with the sticky bit but no others, as Hadoop has none.
func symbolicMode(mode fs.FileMode) string {
	text := mode.Perm().String()[1:]
	switch {
	case mode&fs.ModeSticky == 0:
		return text
	case mode&1 != 0:
		return text[:8] + "t"
	}
	return text[:8] + "T"
}
