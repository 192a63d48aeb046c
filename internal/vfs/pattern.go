package vfs

import "strings"

const wildcards = "*?[{"

// SplitList cuts a list of patterns at its commas, except those inside braces
// or after a backslash. Backslashes are kept for the glob to read. Empty text
// is an empty list.
func SplitList(text string) []string {
	if text == "" {
		return nil
	}
	return splitOutsideBraces(text)
}

func splitOutsideBraces(text string) []string {
	var pieces []string
	start, depth := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			depth = max(depth-1, 0)
		case ',':
			if depth == 0 {
				pieces = append(pieces, text[start:i])
				start = i + 1
			}
		}
	}
	return append(pieces, text[start:])
}

// expandSlashedBraces turns {a/b,c}/d into a/b/d and c/d, so that each result
// can be matched one directory at a time. Other braces are left to the matcher.
func expandSlashedBraces(pattern string) []string {
	open, depth := 0, 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '{':
			if depth == 0 {
				open = i
			}
			depth++
		case c == '}' && depth > 0:
			depth--
			if depth > 0 || !strings.Contains(pattern[open:i], "/") {
				continue
			}
			var expanded []string
			for _, choice := range splitOutsideBraces(pattern[open+1 : i]) {
				expanded = append(expanded, expandSlashedBraces(pattern[:open]+choice+pattern[i+1:])...)
			}
			return expanded
		}
	}
	return []string{pattern}
}

// LiteralName returns the one name that a pattern without wildcards matches.
func LiteralName(pattern string) (name string, ok bool) {
	unescaped := make([]byte, 0, len(pattern))
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		} else if strings.IndexByte(wildcards, pattern[i]) >= 0 {
			return "", false
		}
		unescaped = append(unescaped, pattern[i])
	}
	return string(unescaped), true
}
