package format

import (
	"bufio"
	"bytes"
	"io"

	"github.com/howdah-mr/howdah/internal/codec"
)

// bzip2Lines is the data of a split's blocks, and then the rest of a line from
// the blocks after them. That rest is exactly what the next split skips.
type bzip2Lines struct {
	blocks    *codec.SplitReader
	delimiter []byte
	rest      *restOfLine
}

func (r *bzip2Lines) Read(p []byte) (int, error) {
	if r.rest == nil {
		if n, err := r.blocks.Read(p); err != io.EOF {
			return n, err
		}
		r.blocks.ReadBeyond()
		r.rest = newRestOfLine(r.blocks, r.delimiter)
	}
	return r.rest.Read(p)
}

func skipLine(stream io.Reader, delimiter []byte) (rest io.Reader, skipped int64, err error) {
	line := newRestOfLine(stream, delimiter)
	skipped, err = io.Copy(io.Discard, line)
	return line.stream, skipped, err
}

// restOfLine reads from somewhere in a text through the first terminator that is
// one for certain, whatever came before. Under the delimiter "\n\n", a text that
// goes on "\n\nx" may have had a delimiter ending at either newline.
type restOfLine struct {
	stream    *bufio.Reader
	delimiter []byte
	at        int64
	doubtful  int64 // bytes before this may be inside a delimiter that began earlier
	end       int64 // 0 until the terminator is found
}

func newRestOfLine(stream io.Reader, delimiter []byte) *restOfLine {
	return &restOfLine{stream: bufio.NewReaderSize(stream, 4096+len(delimiter)), delimiter: delimiter}
}

func (r *restOfLine) Read(p []byte) (n int, err error) {
	for ; n < len(p); n++ {
		if r.end == 0 {
			ahead, err := r.stream.Peek(max(2, len(r.delimiter)))
			if err != nil && err != io.EOF {
				return n, err
			}
			r.examine(ahead)
		} else if r.at == r.end {
			return n, io.EOF
		}
		if p[n], err = r.stream.ReadByte(); err != nil {
			return n, err
		}
		r.at++
	}
	return n, nil
}

// examine looks for a terminator at the start of ahead.
func (r *restOfLine) examine(ahead []byte) {
	if len(r.delimiter) == 0 {
		if bytes.HasPrefix(ahead, []byte("\r\n")) {
			r.end = r.at + 2
		} else if len(ahead) > 0 && (ahead[0] == '\r' || ahead[0] == '\n') {
			r.end = r.at + 1
		}
		return
	}
	for n := 1; r.at == 0 && n < len(r.delimiter); n++ {
		if bytes.HasPrefix(ahead, r.delimiter[len(r.delimiter)-n:]) {
			r.doubtful = int64(n)
		}
	}
	switch after := r.at + int64(len(r.delimiter)); {
	case !bytes.HasPrefix(ahead, r.delimiter):
	case r.at < r.doubtful:
		r.doubtful = after
	default:
		r.end = after
	}
}
