package fsshell

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"
	"time"

	"github.com/howdah-mr/howdah/internal/vfs"
)

func (c *call) stat(operands []string) error {
	format := "%y"
	if strings.Contains(operands[0], "%") {
		format, operands = operands[0], operands[1:]
	}
	if len(operands) == 0 {
		return usageError("Not enough arguments: expected 1 but got 0")
	}
	describe := func(it item) error {
		for rest := format; rest != ""; rest = rest[1:] {
			if rest[0] == '%' && len(rest) > 1 {
				rest = rest[1:]
				c.printf("%v", c.statField(it, rest[:1]))
			} else if rest[0] != '%' {
				c.printf("%s", rest[:1])
			}
		}
		c.printf("\n")
		return nil
	}
	if c.flags.has("R") {
		return c.eachMatch(operands, func(it item) error { return c.walk(it, nil, describe) })
	}
	return c.eachMatch(operands, describe)
}

// statField returns the letter itself if it stands for nothing.
func (c *call) statField(it item, letter string) any {
	switch mode := it.info.Mode(); letter {
	case "a":
		return octalMode(mode)
	case "A":
		return symbolicMode(mode)
	case "b":
		return it.info.Size()
	case "F":
		return typeName(mode)
	case "g":
		return it.details().Group
	case "n":
		return strings.TrimPrefix(it.Base(), "/")
	case "o":
		if it.IsRemote() {
			return it.details().BlockSize
		}
		return c.BlockSize
	case "r":
		return it.details().Replication
	case "u":
		return it.details().Owner
	case "x":
		return it.details().Accessed.UTC().Format(time.DateTime)
	case "X":
		return it.details().Accessed.UnixMilli()
	case "y":
		return it.info.ModTime().UTC().Format(time.DateTime)
	case "Y":
		return it.info.ModTime().UnixMilli()
	}
	return letter
}

func octalMode(mode fs.FileMode) string {
	bits := uint64(mode.Perm())
	if mode&fs.ModeSticky != 0 {
		bits |= octalSticky
	}
	return strconv.FormatUint(bits, 8)
}

func typeName(mode fs.FileMode) string {
	switch {
	case mode.IsDir():
		return "directory"
	case mode&fs.ModeSymlink != 0:
		return "symlink"
	}
	return "regular file"
}

const testFlags = "e d f s z w r"

func (c *call) test(operands []string) error {
	switch {
	case len(c.flags) == 0:
		return usageError("No test flag given")
	case len(c.flags) > 1:
		return usageError("Only one test flag is allowed")
	}
	items, err := glob(c.Paths, operands[0])
	c.failed = len(items) == 0
	for _, it := range items {
		c.failed = c.failed || !c.passesTest(it)
	}
	return err
}

func (c *call) passesTest(it item) bool {
	switch {
	case it.info.Mode()&fs.ModeSymlink != 0:
		return false // it leads nowhere
	case c.flags.has("d"):
		return it.isDir()
	case c.flags.has("f"):
		return !it.isDir()
	case c.flags.has("s"):
		return it.info.Size() > 0
	case c.flags.has("z"):
		return it.info.Size() == 0
	case c.flags.has("r"):
		return it.FS.Access(it.Name, vfs.Readable) == nil
	case c.flags.has("w"):
		return it.FS.Access(it.Name, vfs.Writable) == nil
	}
	return true
}

func (c *call) locate(patterns []string) error {
	return c.each(c.expand(patterns, c.existingOrNew), func(it item) error {
		local, onDisk := it.OnDisk()
		if !onDisk {
			return errors.New("it is not on the local disk")
		}
		c.printf("%s\n", local)
		return nil
	})
}
