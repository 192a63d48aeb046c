package javaregexp

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// bracketed consumes a character class after its opening bracket.
func (t *translator) bracketed() runeSet {
	negated := t.take("^")
	all, operand := runeSet{}.negated(), runeSet{}
	for first := true; ; first = false {
		switch t.skipComments(); {
		case t.rest == "":
			t.fail("missing closing ]")
			return nil
		case !first && t.take("]"):
			all = all.intersection(operand)
			if negated {
				return all.negated()
			}
			return all
		case t.take("&&"):
			// What Java makes of these follows no rule.
			if t.skipComments(); first || strings.HasPrefix(t.rest, "]") || strings.HasPrefix(t.rest, "&") {
				t.refuse("intersection with an empty side", "&&")
			}
			all, operand = all.intersection(operand), runeSet{}
		case t.take("["):
			operand = operand.union(t.bracketed())
		default:
			operand = operand.union(t.classMember())
		}
	}
}

func (t *translator) classMember() runeSet {
	set, low := t.setOrRune()
	if set != nil {
		return set
	}
	high := low
	t.skipComments()
	if !strings.HasPrefix(t.rest, "-]") && !strings.HasPrefix(t.rest, "-[") && t.take("-") {
		t.skipComments()
		if set, high = t.setOrRune(); set != nil || high < low {
			t.fail("invalid character class range")
			return nil
		}
	}
	return t.folded(low, high)
}

// folded returns a range with, under (?i), its other cases: of ASCII letters
// alone unless (?u) is set too.
func (t *translator) folded(low, high rune) runeSet {
	set, last := runeSet{{low, high}}, rune(unicode.MaxASCII)
	if !t.has("i") {
		return set
	}
	if t.has("u") {
		last = unicode.MaxRune
	}
	var others runeSet
	for r := low; r <= min(high, last); r++ {
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			if other <= last {
				others = append(others, runeRange{other, other})
			}
		}
	}
	return set.union(others)
}

func (t *translator) takeRune() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	if size == 0 {
		t.fail("the pattern ends too soon")
	}
	return r
}

// setOrRune consumes a character or an escape. The set is nil if it stands for one character.
func (t *translator) setOrRune() (runeSet, rune) {
	if !t.take(`\`) {
		return nil, t.takeRune()
	}
	letter := t.takeRune()
	if letter > unicode.MaxASCII || !unicode.IsLetter(letter) && !unicode.IsDigit(letter) {
		return nil, letter
	}
	var set runeSet
	switch unicode.ToLower(letter) {
	case 'd':
		set = ranges("09")
	case 'w':
		set = ranges("09AZ__az")
	case 's':
		set = ranges("\t\r  ")
	case 'h':
		set = ranges("\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000")
	case 'v':
		set = verticalSpace
	case 'p':
		set = t.property()
	default:
		return nil, t.escapedRune(letter)
	}
	if unicode.IsUpper(letter) {
		set = set.negated()
	}
	return set, 0
}

var verticalSpace = runeSet{{'\n', '\r'}, {0x85, 0x85}, {0x2028, 0x2029}}

func (t *translator) escapedRune(letter rune) rune {
	switch control := strings.IndexRune("tnrfae", letter); {
	case control >= 0:
		return rune("\t\n\r\f\a\x1b"[control])
	case letter == 'c':
		return t.takeRune() ^ 64
	case letter == '0':
		digits := min(3, len(t.rest)-len(strings.TrimLeft(t.rest, "01234567")))
		if digits == 3 && t.rest[0] > '3' {
			digits = 2
		}
		return t.codePoint(t.takeBytes(digits), 8)
	case letter == 'x' && t.take("{"):
		return t.codePoint(t.takeThrough("}"), 16)
	case letter == 'x':
		return t.codePoint(t.takeBytes(2), 16)
	case letter == 'u':
		r := t.codePoint(t.takeBytes(4), 16)
		if utf16.IsSurrogate(r) && t.take(`\u`) {
			return utf16.DecodeRune(r, t.codePoint(t.takeBytes(4), 16))
		}
		return r
	case unicode.IsDigit(letter):
		t.refuse("backreference", `\`+string(letter))
	default:
		t.fail(fmt.Sprintf(`\%c is no escape here`, letter))
	}
	return 0
}

func (t *translator) takeBytes(n int) (text string) {
	if n <= len(t.rest) {
		text, t.rest = t.rest[:n], t.rest[n:]
	}
	return text
}

func (t *translator) codePoint(digits string, base int) rune {
	n, err := strconv.ParseUint(digits, base, 32)
	if err != nil || n > unicode.MaxRune {
		t.fail("an escape has no valid character code")
		return 0
	}
	return rune(n)
}

var posixClasses = [...]struct{ name, ranges string }{
	{"Lower", "az"}, {"Upper", "AZ"}, {"ASCII", "\x00\x7f"}, {"Alpha", "AZaz"}, {"Digit", "09"}, {"Alnum", "09AZaz"},
	{"Punct", "!/:@[`{~"}, {"Graph", "!~"}, {"Print", " ~"}, {"Blank", "\t\t  "}, {"Cntrl", "\x00\x1f\x7f\x7f"},
	{"XDigit", "09AFaf"}, {"Space", "\t\r  "},
}

// property consumes what follows \p: a POSIX class, a Unicode category or a script.
func (t *translator) property() runeSet {
	name := string(t.takeRune())
	if name == "{" {
		name = t.takeThrough("}")
	}
	for _, class := range posixClasses {
		if name == class.name {
			if t.has("i") && (name == "Lower" || name == "Upper") {
				return ranges("AZaz")
			}
			return ranges(class.ranges)
		}
	}
	bare := name
	for _, prefix := range []string{"Is", "gc=", "general_category=", "sc=", "script="} {
		bare = strings.TrimPrefix(bare, prefix)
	}
	if t.has("i") && (bare == "Lu" || bare == "Ll" || bare == "Lt") {
		bare = "LC"
	}
	if category := unicode.Categories[bare]; category != nil {
		return tableSet(category)
	}
	for script, table := range unicode.Scripts {
		if strings.EqualFold(script, bare) {
			return tableSet(table)
		}
	}
	t.refuse("character property", `\p{`+name+"}")
	return runeSet{}
}
