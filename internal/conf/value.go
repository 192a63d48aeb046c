package conf

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/howdah-mr/howdah/internal/conf/catalog"
)

// forever caps durations. People write Java's largest long to mean "never",
// and a sum of two durations must not overflow.
const forever = 100 * 365 * 24 * time.Hour

// parseValue reads an expanded text as the Go type of the row's handle.
func parseValue(row *catalog.Row, text string) (value any, ok bool) {
	word := strings.TrimSpace(text)
	inRange := func(n int64, ok bool) (int64, bool) { return n, ok && row.Min <= n && n <= row.Max }
	duration := func(unit time.Duration) (time.Duration, bool) {
		n, ok := inRange(parseInteger(word))
		limit := int64(forever / unit)
		return time.Duration(max(-limit, min(n, limit))) * unit, ok
	}
	switch row.Type {
	case catalog.Bool:
		isTrue := strings.EqualFold(word, "true")
		return isTrue, isTrue || strings.EqualFold(word, "false")
	case catalog.Int:
		n, ok := inRange(parseInteger(word))
		return int(n), ok
	case catalog.Priority:
		n, ok := inRange(priorityLevel(word))
		return int(n), ok
	case catalog.Bytes:
		return inRange(ParseBytes(word))
	case catalog.Megabytes:
		n, ok := inRange(parseInteger(word))
		return n, ok && shiftFits(n, 20)
	case catalog.Millis:
		return duration(time.Millisecond)
	case catalog.Seconds:
		return duration(time.Second)
	case catalog.Hours:
		return duration(time.Hour)
	case catalog.Fraction:
		fraction, err := ParseFraction(word)
		return fraction, err == nil && fraction.within(row.Min, row.Max)
	case catalog.Enum:
		i := slices.IndexFunc(row.Choices, func(choice string) bool { return strings.EqualFold(choice, word) })
		return row.Choices[max(i, 0)], i >= 0
	case catalog.Class:
		return word, isClassName(word)
	case catalog.Umask:
		_, ok := parseUmask(word)
		return word, ok
	case catalog.Expr:
		return word, parseFormula(word) != nil
	case catalog.List:
		return parseList(text), true
	default:
		return text, true
	}
}

// allowed words what parseValue accepts for a row.
func allowed(row *catalog.Row) string {
	var what string
	switch row.Type {
	case catalog.Bool:
		what = "true or false"
	case catalog.Int:
		what = "a whole number"
	case catalog.Priority:
		what = "VERY_LOW, LOW, NORMAL, HIGH, VERY_HIGH or a whole number"
	case catalog.Bytes:
		what = "a whole number of bytes with at most one suffix of k, m, g, t, p or e"
	case catalog.Megabytes, catalog.Seconds, catalog.Hours:
		what = "a whole number of " + string(row.Type) + " with no unit"
	case catalog.Millis:
		what = "a whole number of milliseconds with no unit"
	case catalog.Fraction:
		what = "a decimal number such as 0.8"
	case catalog.Enum:
		what = "one of " + strings.Join(row.Choices, ", ")
	case catalog.Class:
		what = "a Java class name"
	case catalog.Umask:
		what = "an octal umask such as 022, or the permissions to allow such as u=rwx,g=rx,o="
	case catalog.Expr:
		what = "a number, or a formula over " + strings.Join(formulaVariables, ", ") + " such as CPUS > 1 ? CPUS/2 : 1"
	case catalog.List:
		what = "a comma-separated list"
	case catalog.Path:
		what = "a path"
	default:
		what = "any text"
	}
	if bounds := row.Range(); bounds != "" {
		what += ", " + bounds
	}
	if row.Default == catalog.Auto {
		what += ", or " + catalog.Auto
	}
	return what
}

// parseInteger reads decimal or 0x hexadecimal. A leading zero is not octal.
func parseInteger(word string) (int64, bool) {
	base := 10
	if unsigned := strings.ToLower(strings.TrimLeft(word, "+-")); strings.HasPrefix(unsigned, "0x") && !strings.Contains(word, "_") {
		base = 0
	}
	n, err := strconv.ParseInt(word, base, 64)
	return n, err == nil
}

// ParseBytes reads a number with at most one suffix of k, m, g, t, p or e.
func ParseBytes(word string) (int64, bool) {
	if n, ok := parseInteger(word); ok || word == "" {
		return n, ok
	}
	last := len(word) - 1
	shift := 10 * (1 + strings.Index("kmgtpe", strings.ToLower(word[last:])))
	n, ok := parseInteger(word[:last])
	return n << shift, ok && shift > 0 && shiftFits(n, shift)
}

func shiftFits(n int64, shift int) bool {
	return math.MinInt64>>shift <= n && n <= math.MaxInt64>>shift
}

// JoinList writes items as the value of a list.
func JoinList(items ...string) string {
	return strings.NewReplacer(",", `\,`, "\x00", ",").Replace(strings.Join(items, "\x00"))
}

// parseList cuts at commas, but takes \, for a comma in an item.
func parseList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(strings.ReplaceAll(text, `\,`, "\x00"), ",") {
		if item = strings.ReplaceAll(strings.TrimSpace(item), "\x00", ","); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func isClassName(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._$", r)
	})
}
