package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// continuation is spaces because a line that starts with a tab is a counter.
const continuation = "    "

// OneLine makes untrusted text safe to print within a line.
func OneLine(text string) string { return escape(text, "") }

// paragraph makes untrusted text safe to print as a message of several lines,
// all but the first indented. The result has no final newline.
func paragraph(text string) string {
	escaped := escape(strings.TrimRight(text, "\n"), "\t\n")
	return strings.ReplaceAll(escaped, "\n", "\n"+continuation)
}

// Escaping returns a writer that makes untrusted text safe to print, keeping
// its tabs and newlines. A write must not end inside a character.
func Escaping(w io.Writer) io.Writer { return escapingWriter{w} }

type escapingWriter struct{ out io.Writer }

func (w escapingWriter) Write(text []byte) (int, error) {
	if _, err := io.WriteString(w.out, escape(string(text), "\t\n")); err != nil {
		return 0, err
	}
	return len(text), nil
}

// escape spells out, as Go would, invalid UTF-8 and every character not in keep
// that could move the cursor, end a line or reorder the text around it.
func escape(text, keep string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case disruptive(r) && !strings.ContainsRune(keep, r):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

func disruptive(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// quantity returns, for example, "1 record" or "12,345 records".
func quantity[N int | int64](n N, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(int(n), noun, "")
}

func byteSize(n int64) string { return humanize.Bytes(uint64(max(n, 0))) }
