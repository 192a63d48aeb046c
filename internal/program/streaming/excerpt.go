package streaming

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sync"
)

const (
	excerptHead      = 15
	excerptTraceback = 40
	excerptTail      = 25
	excerptWidth     = 500
)

// excerpt keeps the start of a stream of lines, its first traceback and its end.
// The first traceback matters most: error handlers often add their own.
type excerpt struct {
	count     int
	traceback int // the number, from 1, of the line that starts it
	suspect   int // the number of the first line that suggests a crash, traceback or not
	abridged  bool
	early     []numberedLine
	tail      [excerptTail]numberedLine
}

type numberedLine struct {
	number int
	text   []byte
}

var tracebackStarts = [][]byte{
	[]byte("Traceback (most recent call last)"), // Python
	[]byte("Exception in thread "),              // the JVM
	[]byte("panic: "),                           // Go
}

// crashSigns are what a program, or the shell that ran it, says as it dies.
var crashSigns = [][]byte{
	[]byte("Segmentation fault"), []byte("(core dumped)"), []byte(": command not found"), // shells
	[]byte("awk: run time error"), []byte(") fatal: "), // mawk and gawk
	[]byte(":in `<main>'"), []byte(":in '<main>'"), // Ruby
	[]byte("Node.js v"), []byte("Execution halted"), []byte("PHP Fatal error"), []byte("' panicked at "),
	[]byte("terminate called "), []byte(": Assertion `"), // C++ and C
	[]byte("SyntaxError: "), []byte("IndentationError: "), []byte("TabError: "), []byte(": can't open file '"), // Python, before it runs
	[]byte("aborted due to compilation errors"), []byte("--compilation aborted"), []byte("Illegal division by zero at "), // Perl
	[]byte("Can't open perl script"), []byte("Died at "),
	[]byte("stack traceback:"), []byte("ERROR: LoadError"), []byte("Could not find or load main class"), // Lua, Julia, the JVM
}

// shellObituary matches words that a program might log too, but only as a shell lays them out.
var shellObituary = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\S+: (line )?\d+: .*|sh: \S+): (not found|Permission denied)$` +
		`|^(\S+: line \d+: +\d+ | +\d+ )?(Killed|Aborted|Bus error|Floating point exception|Illegal instruction)($|   )`)
})

var obituaryWords = [][]byte{
	[]byte(": not found"), []byte(": Permission denied"),
	[]byte("Killed"), []byte("Aborted"), []byte("Bus error"), []byte("Floating point"), []byte("Illegal instruction"),
}

func suggestsCrash(line []byte) bool {
	has := func(sign []byte) bool { return bytes.Contains(line, sign) }
	return slices.ContainsFunc(crashSigns, has) || slices.ContainsFunc(obituaryWords, has) && shellObituary().Match(line)
}

func (e *excerpt) add(line []byte) {
	e.count++
	if e.traceback == 0 && slices.ContainsFunc(tracebackStarts, func(start []byte) bool { return bytes.HasPrefix(line, start) }) {
		e.traceback = e.count
	}
	if e.suspect == 0 && (e.crashed() || suggestsCrash(line)) {
		e.suspect = e.count
	}
	slot := &e.tail[e.count%excerptTail]
	if e.count <= excerptHead || e.count == e.suspect || e.crashed() && e.count < e.traceback+excerptTraceback {
		e.early = append(e.early, numberedLine{})
		slot = &e.early[len(e.early)-1]
	}
	e.abridged = e.abridged || slot.number != 0 || len(line) > excerptWidth
	slot.number, slot.text = e.count, append(slot.text[:0], line[:min(len(line), excerptWidth)]...)
	if len(line) > excerptWidth {
		slot.text = append(slot.text, "..."...)
	}
}

func (e *excerpt) crashed() bool { return e.traceback > 0 }

// evidence returns the first traceback, or else the first sign of a crash, if there is either.
func (e *excerpt) evidence() (lines []string) {
	for _, line := range e.early {
		switch {
		case !e.crashed() && line.number == e.suspect:
			return []string{string(line.text)}
		case e.crashed() && line.number >= e.traceback:
			// A Python traceback ends with the first line that is not indented.
			if lines = append(lines, string(line.text)); len(lines) > 1 && line.text[0] != ' ' && line.text[0] != '\t' {
				return lines
			}
		}
	}
	return lines
}

func (e *excerpt) lines() (lines []string) {
	if e.count == 0 {
		return nil
	}
	kept := slices.Concat(e.early, e.tail[:])
	slices.SortFunc(kept, func(a, b numberedLine) int { return a.number - b.number })
	last := 0
	for _, line := range kept {
		if line.number == 0 {
			continue
		}
		if skipped := line.number - last - 1; skipped > 0 {
			lines = append(lines, fmt.Sprintf("[%d lines left out]", skipped))
		}
		lines, last = append(lines, string(line.text)), line.number
	}
	return lines
}
