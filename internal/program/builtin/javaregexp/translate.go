package javaregexp

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// translator rewrites a pattern atom by atom. It applies Java's flags itself,
// since Go's of the same letters mean something else.
type translator struct {
	rest  string
	out   strings.Builder
	flags string   // the letters in force
	outer []string // the flags outside each open group
	err   error
}

func translate(pattern string) (string, error) {
	t := translator{rest: unquote(pattern)}
	for t.skipComments(); t.rest != "" && t.err == nil; t.skipComments() {
		t.out.WriteString(t.next())
	}
	return t.out.String(), t.err
}

// unquote turns the text between \Q and \E into escapes.
func unquote(pattern string) string {
	var out strings.Builder
	for {
		plain, rest, _ := strings.Cut(pattern, `\`)
		if rest == "" {
			return out.String() + pattern
		}
		out.WriteString(plain)
		if rest[0] != 'Q' {
			out.WriteString(`\` + rest[:1])
			pattern = rest[1:]
			continue
		}
		var quoted string
		quoted, pattern, _ = strings.Cut(rest[1:], `\E`)
		for _, r := range quoted {
			fmt.Fprintf(&out, `\x{%x}`, r)
		}
	}
}

func (t *translator) has(flag string) bool { return strings.Contains(t.flags, flag) }

// take consumes prefix if it comes next.
func (t *translator) take(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

// takeThrough consumes up to and including end, and returns what came before it.
func (t *translator) takeThrough(end string) string {
	text, rest, found := strings.Cut(t.rest, end)
	t.rest = rest
	if !found {
		t.fail("missing closing " + end)
	}
	return text
}

func (t *translator) fail(reason string) {
	t.rest = ""
	if t.err == nil {
		t.err = errors.New(reason)
	}
}

func (t *translator) skipComments() {
	for t.has("x") {
		if t.rest = strings.TrimLeft(t.rest, " \t\n\v\f\r"); !t.take("#") {
			return
		}
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	}
}

var unsupported = [...]struct{ prefix, name string }{
	{"(?=", "lookahead"}, {"(?!", "negative lookahead"}, {"(?<=", "lookbehind"}, {"(?<!", "negative lookbehind"},
	{"(?>", "atomic group"}, {`\k`, "backreference"}, {`\G`, "end of the previous match"},
	{`\X`, "grapheme cluster"}, {`\b{g}`, "grapheme boundary"}, {`\N`, "named character"},
}

func (t *translator) refuse(name, spelling string) {
	t.fail(fmt.Sprintf("the %s %s is not supported", name, spelling))
}

// next consumes an operator or an atom, and returns it in Go's syntax.
func (t *translator) next() string {
	for _, construct := range unsupported {
		if t.take(construct.prefix) {
			t.refuse(construct.name, construct.prefix)
			return ""
		}
	}
	switch start := t.rest; {
	case t.take("|"):
		return "|"
	case t.take("("):
		return t.openGroup()
	case t.take(")"):
		if last := len(t.outer) - 1; last >= 0 {
			t.flags, t.outer = t.outer[last], t.outer[:last]
		}
		return ")"
	case t.take("*"), t.take("+"), t.take("?"):
		return t.quantifier(start[:1])
	case t.take("{"):
		return t.quantifier(t.bounds())
	case t.take("^"), t.take("$"):
		if t.has("m") {
			return "(?m:" + start[:1] + ")"
		}
		return start[:1]
	case t.take(`\A`), t.take(`\b`), t.take(`\B`), t.take(`\z`):
		return start[:2]
	case t.take(`\Z`):
		return `\z`
	case t.take(`\R`):
		return `(?:\r\n|` + verticalSpace.String() + ")"
	case t.take("."):
		return t.dot().String()
	case t.take("["):
		return t.bracketed().String()
	}
	set, r := t.setOrRune()
	if set == nil {
		set = t.folded(r, r)
	}
	return set.String()
}

// bounds consumes a repeat count after its opening brace.
func (t *translator) bounds() string {
	text := t.takeThrough("}")
	if text == "" || text[0] == ',' || strings.Trim(text, "0123456789,") != "" || strings.Count(text, ",") > 1 {
		t.fail(fmt.Sprintf(`{%s} is no repeat count; a plain brace is written \{`, text))
	}
	// With a leading zero, Go would take the whole count for plain text.
	counts := strings.Split(text, ",")
	for i, count := range counts {
		if count != "" {
			counts[i] = cmp.Or(strings.TrimLeft(count, "0"), "0")
		}
	}
	return "{" + strings.Join(counts, ",") + "}"
}

func (t *translator) quantifier(text string) string {
	if t.skipComments(); t.take("+") {
		t.refuse("possessive quantifier", text+"+")
	} else if t.take("?") {
		text += "?"
	}
	return text
}

func (t *translator) openGroup() string {
	before, opening := t.flags, "("
	switch {
	case t.take("?<"):
		t.takeThrough(">") // groups are chosen by number
	case t.take("?"):
		if t.setFlags(); t.take(")") {
			return "(?:)" // so that no quantifier reaches across
		}
		opening = "(?:"
		if !t.take(":") {
			t.fail("(? starts no known kind of group")
		}
	}
	t.outer = append(t.outer, before)
	return opening
}

func (t *translator) setFlags() {
	for on := true; t.rest != "" && strings.ContainsAny(t.rest[:1], "-idmsuxU"); {
		flag := t.rest[:1]
		t.rest = t.rest[1:]
		switch {
		case flag == "-":
			on = false
		case !on:
			t.flags = strings.ReplaceAll(t.flags, flag, "")
		case flag == "U":
			t.refuse("flag", "(?U)")
		default:
			t.flags += flag
		}
	}
}

func (t *translator) dot() runeSet {
	switch {
	case t.has("s"):
		return runeSet{}.negated()
	case t.has("d"):
		return ranges("\n\n").negated()
	}
	return ranges("\n\n\r\r\u0085\u0085\u2028\u2029").negated()
}
