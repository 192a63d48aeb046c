package builtin

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"
)

// parseDouble accepts what Java's Double.parseDouble does.
func parseDouble(text []byte) (float64, bool) {
	text = bytes.TrimFunc(text, func(r rune) bool { return r <= ' ' })
	switch string(text) {
	case "+NaN", "-NaN":
		text = text[1:]
	case "NaN", "Infinity", "+Infinity", "-Infinity":
	default:
		if last := len(text) - 1; last >= 0 && (text[last]|' ' == 'd' || text[last]|' ' == 'f') {
			text = text[:last]
		}
		// Go alone has underscores, and spells inf and nan in any case.
		if bytes.ContainsAny(text, "_nN") {
			return 0, false
		}
	}
	x, err := strconv.ParseFloat(string(text), 64)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

// compareUTF16 orders UTF-8 as Java orders strings, and any other bytes consistently.
func compareUTF16(a, b []byte) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return cmp.Compare(utf16Rank(a[i]), utf16Rank(b[i]))
		}
	}
	return cmp.Compare(len(a), len(b))
}

// utf16Rank puts U+E000 to U+FFFF, by their first bytes, after the characters
// that take two surrogates.
func utf16Rank(c byte) int {
	if c == 0xee || c == 0xef {
		return int(c) + 0x100
	}
	return int(c)
}
