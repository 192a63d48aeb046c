package fsshell

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/howdah-mr/howdah/internal/filemode"
)

const octalSticky = 0o1000

func (c *call) chmod(operands []string) error {
	mode := operands[0]
	if _, valid := applyMode(mode, 0); !valid {
		return usageError(fmt.Sprintf("chmod : mode '%s' does not match the expected pattern.", mode))
	}
	return c.change(operands[1:], func(it item) error {
		changed, _ := applyMode(mode, it.info.Mode())
		return it.FS.Chmod(it.Name, changed)
	})
}

func (c *call) chown(operands []string) error {
	owner, group, _ := strings.Cut(operands[0], ":")
	if owner+group == "" {
		return usageError(fmt.Sprintf("'%s' does not specify owner or group.", operands[0]))
	}
	return c.change(operands[1:], func(it item) error { return it.FS.Chown(it.Name, owner, group) })
}

func (c *call) chgrp(operands []string) error {
	return c.change(operands[1:], func(it item) error { return it.FS.Chown(it.Name, "", operands[0]) })
}

// change applies itself to the matches, and with -R to all below them but
// symbolic links, which could lead anywhere.
func (c *call) change(patterns []string, apply func(item) error) error {
	var visit func(item) error
	visit = func(it item) error {
		if !it.isDir() || !c.flags.has("R") {
			return apply(it)
		}
		// The change may be what opens the directory, or what closes it.
		children, err := it.children()
		if err != nil {
			if err := apply(it); err != nil {
				return err
			}
			if children, err = it.children(); err != nil {
				return err
			}
		}
		if err := c.each(slices.DeleteFunc(children, func(child item) bool { return child.isLink }), visit); err != nil {
			return err
		}
		return apply(it)
	}
	return c.eachMatch(patterns, visit)
}

// applyMode changes mode by octal digits, or by clauses such as u+x,go-w.
func applyMode(text string, mode fs.FileMode) (changed fs.FileMode, valid bool) {
	digits := strings.TrimPrefix(text, "+")
	if bits, err := strconv.ParseUint(digits, 8, 10); err == nil && (len(digits) == 3 || len(digits) == 4) {
		// A directory's setgid bit is not Hadoop's to clear.
		changed = fs.FileMode(bits).Perm()
		if mode.IsDir() {
			changed |= mode & fs.ModeSetgid
		}
		if bits&octalSticky != 0 {
			changed |= fs.ModeSticky
		}
		return changed, true
	}
	return filemode.Apply(text, mode)
}
