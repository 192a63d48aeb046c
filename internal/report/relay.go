package report

import (
	"io"
	"os"
	"sync"
	"unicode/utf8"

	"golang.org/x/term"
)

// Relay passes on a stream of untrusted bytes: escaped to a terminal, and as they
// are to anything else. Any goroutine may write to it. Close leaves out open.
func Relay(out io.Writer) io.WriteCloser {
	file, isFile := out.(*os.File)
	return &relay{out: out, escapes: isFile && term.IsTerminal(int(file.Fd()))}
}

type relay struct {
	mutex   sync.Mutex
	out     io.Writer
	escapes bool
	pending []byte // the start of a character
}

func (r *relay) Write(data []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.escapes {
		return r.out.Write(data)
	}
	r.pending = append(r.pending, data...)
	whole := 0
	for utf8.FullRune(r.pending[whole:]) {
		_, size := utf8.DecodeRune(r.pending[whole:])
		whole += size
	}
	_, err := Escaping(r.out).Write(r.pending[:whole])
	r.pending = append(r.pending[:0], r.pending[whole:]...)
	return len(data), err
}

func (r *relay) Close() error {
	_, err := Escaping(r.out).Write(r.pending)
	return err
}
