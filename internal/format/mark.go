package format

import (
	"bytes"
	"errors"
	"regexp"
)

// Mark is what opens or closes a record of an XMLInput.
type Mark struct {
	literal []byte
	pattern *regexp.Regexp // nil if the mark is just literal
}

var errEmptyMark = errors.New("a mark must match some text")

// LiteralMark matches text itself.
func LiteralMark(text string) (Mark, error) {
	if text == "" {
		return Mark{}, errEmptyMark
	}
	return Mark{literal: []byte(text)}, nil
}

// PatternMark matches a regular expression.
func PatternMark(expression string) (Mark, error) {
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return Mark{}, err
	}
	if prefix, complete := pattern.LiteralPrefix(); complete && regexp.QuoteMeta(prefix) == expression {
		return LiteralMark(prefix)
	}
	if pattern.MatchString("") {
		return Mark{}, errEmptyMark
	}
	return Mark{pattern: pattern}, nil
}

const notFound = -1

// match returns the first occurrence at or after from, or len(data) and notFound.
func (m Mark) match(data []byte, from int) (start, end int) {
	if m.pattern == nil {
		if at := bytes.Index(data[from:], m.literal); at >= 0 {
			return from + at, from + at + len(m.literal)
		}
		return len(data), notFound
	}
	for from < len(data) {
		at := m.pattern.FindIndex(data[from:])
		if at == nil {
			break
		}
		if at[0] < at[1] {
			return from + at[0], from + at[1]
		}
		from += at[0] + 1
	}
	return len(data), notFound
}

// These are the parts of <![CDATA[ and its end that Hadoop looks for.
var cdataOpen, cdataClose = []byte("CDATA["), []byte("]]>")

// find returns the first occurrence from data[from:] that starts before horizon
// and, if skipCDATA, outside any CDATA section. If there is none, end is notFound
// and start is where to search again once there is more data.
func (m Mark) find(data []byte, from, horizon int, skipCDATA bool) (start, end int) {
	for start = -1; ; {
		if start < from {
			if start, end = m.match(data, from); start >= horizon {
				start, end = max(from, horizon), notFound
			}
		}
		if !skipCDATA {
			return start, end
		}
		open := bytes.Index(data[from:min(len(data), start+len(cdataOpen))], cdataOpen)
		if open < 0 {
			return start, end
		}
		from += open
		length := bytes.Index(data[from:], cdataClose)
		if length < 0 {
			return from, notFound
		}
		from += length + len(cdataClose)
	}
}

// canStartInside reports whether a literal mark may start within other, after its first byte.
func (m Mark) canStartInside(other Mark) bool {
	for i := 1; i < len(other.literal); i++ {
		if tail := other.literal[i:]; bytes.HasPrefix(tail, m.literal) || bytes.HasPrefix(m.literal, tail) {
			return true
		}
	}
	return false
}
