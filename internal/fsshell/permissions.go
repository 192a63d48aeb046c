package fsshell

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

const (
	hadoopModeBits = fs.ModePerm | fs.ModeSticky
	octalSticky    = 0o1000
)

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
	for clause := range strings.SplitSeq(text, ",") {
		if mode, valid = applyClause(strings.TrimSpace(clause), mode); !valid {
			return 0, false
		}
	}
	return mode &^ fs.ModeType, true
}

func applyClause(clause string, mode fs.FileMode) (changed fs.FileMode, valid bool) {
	operator := strings.IndexAny(clause, "+-=")
	if operator < 0 {
		return 0, false
	}
	var searchable fs.FileMode
	if mode.IsDir() || mode&0o111 != 0 {
		searchable = 0o111
	}
	who, whoValid := letterBits(clause[:operator], "ugoa", 0o700, 0o070, 0o007|fs.ModeSticky, hadoopModeBits)
	what, whatValid := letterBits(clause[operator+1:], "rwxXt", 0o444, 0o222, 0o111, searchable, fs.ModeSticky)
	if who == 0 {
		who = hadoopModeBits
	}
	switch clause[operator] {
	case '+':
		mode |= who & what
	case '-':
		mode &^= who & what
	default:
		mode = mode&^who | who&what
	}
	return mode, whoValid && whatValid
}

// letterBits adds up the meanings of letters, given in the order of alphabet.
func letterBits(letters, alphabet string, meanings ...fs.FileMode) (bits fs.FileMode, valid bool) {
	for _, letter := range letters {
		i := strings.IndexRune(alphabet, letter)
		if i < 0 {
			return 0, false
		}
		bits |= meanings[i]
	}
	return bits, true
}
