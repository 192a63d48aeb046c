package streaming

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/program"
)

// stderrReader acts on a command's reporter lines. It logs the rest, and keeps an excerpt.
type stderrReader struct {
	attempt  *program.Attempt
	prefix   string
	muted    bool // its counters do not count
	excerpt  excerpt
	unlogged []byte
}

func (s *stderrReader) read(stderr io.Reader) {
	if s.attempt.Echo != nil {
		stderr = io.TeeReader(stderr, s.attempt.Echo)
	}
	defer s.flush()
	lines := bufio.NewScanner(readerFunc(func(data []byte) (int, error) {
		s.flush() // once for many lines, yet before any wait
		return stderr.Read(data)
	}))
	var written []byte // the line with the ends and blank lines around it
	lines.Split(func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		advance, line, err = scanStderrLine(data, atEOF)
		if written = data[:advance]; line == nil && s.excerpt.count > 0 {
			s.unlogged = append(s.unlogged, written...)
		}
		return advance, line, err
	})
	for lines.Scan() {
		line := lines.Bytes()
		if len(line) < len(s.prefix) || string(line[:len(s.prefix)]) != s.prefix || !s.report(line[len(s.prefix):]) {
			s.excerpt.add(line)
			s.unlogged = append(s.unlogged, written...)
		}
	}
}

func (s *stderrReader) flush() {
	if len(s.unlogged) > 0 {
		_, _ = s.attempt.Stderr.Write(s.unlogged) // a log reports its own trouble
		s.unlogged = s.unlogged[:0]
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(data []byte) (int, error) { return f(data) }

// scanStderrLine ends lines at CR or LF, skips empty ones and cuts endless ones.
func scanStderrLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	start := len(data) - len(bytes.TrimLeft(data, "\r\n"))
	rest := data[start:]
	if end := bytes.IndexAny(rest, "\r\n"); end >= 0 {
		return start + end + 1, rest[:end], nil
	}
	if len(rest) > 0 && (atEOF || len(rest) >= bufio.MaxScanTokenSize/2) {
		return len(data), rest, nil
	}
	return start, nil, nil
}

// report acts on what follows the prefix, and says whether it meant anything.
func (s *stderrReader) report(line []byte) bool {
	if status, found := bytes.CutPrefix(line, []byte("status:")); found {
		s.attempt.SetStatus(string(bytes.TrimSpace(status)))
		s.attempt.Advanced()
		return true
	}
	fields, found := bytes.CutPrefix(line, []byte("counter:"))
	if !found {
		return false
	}
	// Java's split drops empty fields at the end.
	group, rest, _ := bytes.Cut(bytes.TrimRight(bytes.TrimSpace(fields), ","), []byte(","))
	name, digits, _ := bytes.Cut(rest, []byte(","))
	amount, err := strconv.ParseInt(string(digits), 10, 64)
	if err != nil {
		s.attempt.Warn(fmt.Sprintf("Ignored lines on stderr that are not of the form %scounter:GROUP,NAME,AMOUNT.", s.prefix))
		return false
	}
	if !s.muted {
		s.attempt.Count(func(counters *counter.Set) { counters.AddUser(group, name, amount, s.attempt.CounterLimits) })
	}
	s.attempt.Advanced()
	return true
}
