package fsshell

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/howdah-mr/howdah/internal/vfs"
)

// literal returns the one item that text names, with no wildcards.
func literal(paths vfs.Resolver, text string) (item, error) {
	p, err := paths.Resolve(text)
	if err != nil {
		return item{}, err
	}
	it, err := lookUp(p, text)
	if it.exists() {
		it.shown = paths.Spell(p, text)
	}
	return it, err
}

// glob returns what a pattern matches, which may be nothing.
func glob(paths vfs.Resolver, pattern string) ([]item, error) {
	matches, err := paths.GlobLinks(pattern)
	if errors.As(err, new(*fs.PathError)) {
		return nil, blame(pattern, err)
	}
	var items []item
	for _, match := range matches {
		if name := match.Path.Base(); !isBookkeeping(name) || name == path.Base(pattern) {
			items = append(items, newItem(match.Path, paths.Spell(match.Path, pattern), match.Info))
		}
	}
	return items, err
}

// expander turns an operand into items.
type expander func(operand string) ([]item, error)

// existing expands a pattern that must match.
func (c *call) existing(pattern string) ([]item, error) { return mustMatch(c.Paths, pattern) }

func mustMatch(paths vfs.Resolver, pattern string) ([]item, error) {
	items, err := glob(paths, pattern)
	if err == nil && len(items) == 0 {
		items = []item{{shown: pattern, missed: true}}
	}
	return items, err
}

// existingOrNew expands a pattern, or takes it for the name of something to make.
func (c *call) existingOrNew(pattern string) ([]item, error) {
	items, err := glob(c.Paths, pattern)
	if err != nil || len(items) > 0 {
		return items, err
	}
	name, isLiteral := vfs.LiteralName(pattern)
	if !isLiteral {
		return nil, blame(pattern, fmt.Errorf("%w (it is a pattern; to make a file of that name, write '%s')", errNotFound, vfs.EscapeGlob(pattern)))
	}
	it, err := literal(c.Paths, name)
	return []item{it}, err
}

// expand reports the operands that fail and returns the items of the rest.
func (c *call) expand(operands []string, expand expander) (all []item) {
	for _, operand := range operands {
		items, err := expand(operand)
		c.report(err)
		if err == nil {
			all = append(all, items...)
		}
	}
	return all
}

// each reports the items that fail and goes on, for as long as output can be written.
func (c *call) each(items []item, do func(item) error) error {
	for _, it := range items {
		var err error = errNotFound
		if !it.missed {
			err = do(it)
		}
		if errors.Is(err, errOutput) {
			return err
		}
		c.report(it.blame(err))
	}
	return nil
}

// eachMatch does something to all that the patterns match.
func (c *call) eachMatch(patterns []string, do func(item) error) error {
	return c.each(c.expand(patterns, c.existing), do)
}

// walk visits it and all below it, parents first, following symbolic links.
func (c *call) walk(it item, above vfs.Ancestors, visit func(item) error) error {
	if err := visit(it); err != nil || !it.isDir() {
		return err
	}
	children, above, err := it.enter(above)
	if err != nil {
		return err
	}
	return c.each(children, func(child item) error { return c.walk(child, above, visit) })
}
