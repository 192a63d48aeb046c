package fsshell

import (
	"fmt"
	"math"
	"strconv"
)

// totals is what lies under a path, itself included.
type totals struct {
	dirs, files, bytes, replicatedBytes int64
}

func (c *call) total(root item) (t totals, err error) {
	err = c.walk(root, nil, func(it item) error {
		if it.isDir() {
			t.dirs++
			return nil
		}
		t.files++
		t.bytes += it.info.Size()
		t.replicatedBytes += it.info.Size() * int64(it.details().Replication)
		return nil
	})
	return t, err
}

func (c *call) du(patterns []string) error {
	var rows [][3]string
	if c.flags.has("v") {
		rows = append(rows, [3]string{"SIZE", "DISK_SPACE_CONSUMED_WITH_ALL_REPLICAS", "FULL_PATH_NAME"})
	}
	addRow := func(it item) error {
		t, err := c.total(it)
		if err == nil {
			rows = append(rows, [3]string{c.number(t.bytes), c.number(t.replicatedBytes), it.shown})
		}
		return err
	}
	err := c.eachMatch(orWorkingDir(patterns), func(it item) error {
		if !it.isDir() || c.flags.has("s") {
			return addRow(it)
		}
		children, err := it.children()
		if err != nil {
			return err
		}
		return c.each(children, addRow)
	})
	var widths [2]int
	for _, row := range rows {
		widths = [2]int{max(widths[0], len(row[0])), max(widths[1], len(row[1]))}
	}
	for _, row := range rows {
		c.printf("%-*s  %-*s  %s\n", widths[0], row[0], widths[1], row[1], row[2])
	}
	return err
}

func (c *call) count(patterns []string) error {
	printRow := func(quotas, counts []any, name string) {
		if c.flags.has("q", "u") {
			c.printf("%12s %15s %15s %15s ", quotas...)
		}
		if !c.flags.has("u") {
			c.printf("%12s %12s %18s ", counts...)
		}
		c.printf("%s\n", name)
	}
	if c.flags.has("v") {
		printRow([]any{"QUOTA", "REM_QUOTA", "SPACE_QUOTA", "REM_SPACE_QUOTA"}, []any{"DIR_COUNT", "FILE_COUNT", "CONTENT_SIZE"}, "PATHNAME")
	}
	return c.eachMatch(patterns, func(it item) error {
		t, err := c.total(it)
		if err == nil {
			printRow([]any{"none", "inf", "none", "inf"}, []any{c.number(t.dirs), c.number(t.files), c.number(t.bytes)}, it.shown)
		}
		return err
	})
}

func (c *call) number(n int64) string {
	if c.flags.has("h") {
		return humanSize(n)
	}
	return strconv.FormatInt(n, 10)
}

// humanSize writes 1023, 1 K and 1.0 K: only an exact multiple has no fraction.
func humanSize(n int64) string {
	const prefixes = "KMGTPE"
	if n < 1024 {
		return strconv.FormatInt(n, 10)
	}
	for i, unit := 0, int64(1024); ; i, unit = i+1, unit*1024 {
		tenths := math.Round(float64(n) / float64(unit) * 10)
		switch {
		case tenths >= 1024*10:
		case n%unit == 0:
			return fmt.Sprintf("%d %c", n/unit, prefixes[i])
		default:
			return fmt.Sprintf("%.1f %c", tenths/10, prefixes[i])
		}
	}
}
