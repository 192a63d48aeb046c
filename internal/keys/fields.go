// Package keys decides where a key goes and how it sorts, by Hadoop's rules.
package keys

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/howdah-mr/howdah/internal/record"
)

// Range is one -k option: a part of the key, and how to compare it. Fields and
// characters count from 1. EndField 0 is the end of the key, and EndChar 0 the
// end of the field.
type Range struct {
	StartField, StartChar int
	EndField, EndChar     int
	Numeric, Reverse      bool
}

// Fields picks ranges out of keys.
type Fields struct {
	Separator []byte
	Ranges    []Range
}

var rangeSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\+?(\d{1,9})(?:\.(\d{1,9}))?([nr]*)(?:,(\d{1,9})(?:\.(\d{1,9}))?([nr]*))?$`)
})

// ParseRanges reads options in the style of sort, such as "-k1,1 -k2,2nr". It
// also returns the words that mean nothing, which Hadoop passes over.
func ParseRanges(options string) (ranges []Range, ignored []string, err error) {
	if options == "" {
		return nil, nil, nil
	}
	whole := Range{StartField: 1, StartChar: 1}
	for words := strings.Fields(options); len(words) > 0; words = words[1:] {
		word := words[0]
		spec, isRange := strings.CutPrefix(word, "-k")
		if isRange && spec == "" && len(words) > 1 {
			words = words[1:]
			spec = words[0]
		}
		switch {
		case isRange && spec != "":
			parsed, err := parseRange(spec)
			if err != nil {
				return nil, nil, err
			}
			ranges = append(ranges, parsed)
		case word == "-n", word == "-r", word == "-nr", word == "-rn":
			whole.addFlags(word)
		default:
			ignored = append(ignored, word)
		}
	}
	if len(ranges) == 0 {
		return []Range{whole}, ignored, nil
	}
	for i, r := range ranges {
		if !r.Numeric && !r.Reverse {
			ranges[i].Numeric, ranges[i].Reverse = whole.Numeric, whole.Reverse
		}
	}
	return ranges, ignored, nil
}

func parseRange(spec string) (Range, error) {
	match := rangeSyntax().FindStringSubmatch(spec)
	if match == nil {
		return Range{}, fmt.Errorf("-k%s is not of the form -kFIELD[.CHAR][nr][,FIELD[.CHAR][nr]]", spec)
	}
	number := func(digits string, otherwise int) int {
		if n, err := strconv.Atoi(digits); err == nil {
			return n
		}
		return otherwise
	}
	// Hadoop reads field 0 as field 1.
	r := Range{
		StartField: max(1, number(match[1], 1)), StartChar: number(match[2], 1),
		EndField: number(match[4], 0), EndChar: number(match[5], 0),
	}
	if r.StartChar == 0 {
		return Range{}, fmt.Errorf("-k%s starts at character 0, but characters count from 1", spec)
	}
	r.addFlags(match[3] + match[6])
	return r, nil
}

func (r *Range) addFlags(flags string) {
	r.Numeric = r.Numeric || strings.Contains(flags, "n")
	r.Reverse = r.Reverse || strings.Contains(flags, "r")
}

// locator finds the ranges of one key after another, looking for each
// separator once.
type locator struct {
	separator []byte
	needed    int // how many fields the ranges refer to
	key       []byte
	ends      []int // of the key's first fields
}

func (f *Fields) newLocator(space []int) locator {
	l := locator{separator: f.Separator, ends: space}
	for _, r := range f.Ranges {
		l.needed = max(l.needed, r.StartField, r.EndField)
	}
	return l
}

func (l *locator) load(key []byte) {
	l.key, l.ends = key, l.ends[:0]
	for from := 0; len(l.ends) < l.needed; {
		at := record.Index(key[from:], l.separator)
		if at < 0 || len(l.separator) == 0 {
			l.ends = append(l.ends, len(key))
			return
		}
		l.ends = append(l.ends, from+at)
		from += at + len(l.separator)
	}
}

func (l *locator) fieldStart(field int) int {
	if field == 1 {
		return 0
	}
	return l.ends[field-2] + len(l.separator)
}

// find returns the bytes of r, or false if it starts past the key's last byte.
func (l *locator) find(r *Range) ([]byte, bool) {
	if r.StartField > len(l.ends) {
		return nil, false
	}
	start, end := l.fieldStart(r.StartField)+r.StartChar-1, len(l.key)
	if start >= end {
		return nil, false
	}
	switch {
	case r.EndField == 0 || r.EndField > len(l.ends):
	case r.EndChar == 0:
		end = l.ends[r.EndField-1]
	default:
		end = min(end, l.fieldStart(r.EndField)+r.EndChar)
	}
	return l.key[start:max(start, end)], true
}
