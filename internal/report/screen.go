package report

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// assumedWidth stands in for the width of a terminal that does not tell.
const assumedWidth = 80

// Select Graphic Rendition codes.
const (
	boldRed    = "1;31"
	boldGreen  = "1;32"
	boldYellow = "1;33"
)

// screen is a terminal with a few live rows at the bottom, which are redrawn
// in place while messages scroll by above them.
type screen struct {
	file         *os.File
	dumb, colour bool
	rowsDrawn    int
}

func newScreen(f *os.File) *screen {
	dumb := os.Getenv("TERM") == "dumb" || !term.IsTerminal(int(f.Fd()))
	return &screen{file: f, dumb: dumb, colour: !dumb && os.Getenv("NO_COLOR") == ""}
}

// draw replaces the live rows with message, which stays, and then rows. A row
// must be narrower than the screen.
func (s *screen) draw(message string, rows []string) {
	if s.dumb || s.inBackground() {
		// The shell has written below any rows drawn earlier.
		s.rowsDrawn, rows = 0, nil
	}
	var frame strings.Builder // one write, so that nothing flickers
	if s.rowsDrawn > 0 {
		// The carriage return undoes the echo of a Ctrl-C.
		fmt.Fprintf(&frame, "\r\x1b[%dA\x1b[J", s.rowsDrawn)
	}
	frame.WriteString(message)
	for _, row := range rows {
		frame.WriteString(row + "\n")
	}
	s.rowsDrawn = len(rows)
	if frame.Len() > 0 {
		_, _ = s.file.WriteString(frame.String())
	}
}

// inBackground is false for a terminal other than the process's own.
func (s *screen) inBackground() bool {
	foreground, err := unix.IoctlGetInt(int(s.file.Fd()), unix.TIOCGPGRP)
	return err == nil && foreground != unix.Getpgrp()
}

func (s *screen) width() int {
	width, _, err := term.GetSize(int(s.file.Fd()))
	if err != nil || width <= 0 {
		return assumedWidth
	}
	return width
}

func (s *screen) paint(style, text string) string {
	if !s.colour {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}
