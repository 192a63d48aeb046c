// Package javaregexp matches patterns in the syntax of java.util.regex, by
// translating them for Go's regexp. What needs backtracking is refused.
package javaregexp

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"unicode/utf8"
)

// Regexp is a compiled pattern. It is safe for concurrent use.
type Regexp struct {
	anywhere *regexp.Regexp
	// second matches only at a text's second character, so that the first can
	// give ^ and \b their context. Its group 1 is the pattern's group 0.
	second *regexp.Regexp
}

// Compile returns an error that names the first construct it cannot match as Java does.
func Compile(pattern string) (*Regexp, error) {
	translated, err := translate(pattern)
	if err != nil {
		return nil, err
	}
	r := &Regexp{}
	if r.anywhere, err = regexp.Compile(translated); err == nil {
		r.second, err = regexp.Compile(`\A(?s:.)(` + translated + `)`)
	}
	// The full message would quote the translation, which nobody wrote.
	if invalid, found := errors.AsType[*syntax.Error](err); found {
		if invalid.Code == syntax.ErrInvalidRepeatSize {
			return nil, errors.New("a repeat count is above 1000, or its bounds are reversed")
		}
		return nil, errors.New(invalid.Code.String())
	}
	return r, err
}

// Groups is the number of capturing groups.
func (r *Regexp) Groups() int { return r.anywhere.NumSubexp() }

// AppendMatches appends what a group holds in each match that Java's
// Matcher.find would give in turn, unless the group takes no part in it.
func (r *Regexp) AppendMatches(to [][]byte, text []byte, group int) [][]byte {
	add := func(text []byte, match []int) {
		if match[2*group] >= 0 {
			to = append(to, text[match[2*group]:match[2*group+1]])
		}
	}
	matches := r.anywhere.FindAllSubmatchIndex(text, -1)
	for i, match := range matches {
		add(text, match)
		// Go leaves out an empty match that touches the one before. Java does not.
		if end := match[1]; end > match[0] && (i+1 == len(matches) || matches[i+1][0] > end) {
			_, size := utf8.DecodeLastRune(text[:end])
			if empty := r.second.FindSubmatchIndex(text[end-size:]); empty != nil {
				add(text[end-size:], empty[2:])
			}
		}
	}
	return to
}
