package record

import (
	"bytes"
	"io"
)

// Window buffers a stream for a parser that looks ahead. It grows only as bytes
// arrive, so a false length in a short stream costs nothing.
type Window struct {
	stream io.Reader
	buffer bytes.Buffer
	offset int64
	step   int // of the next read: small at first, for the sake of small files
	ended  bool
}

// NewWindow reads stream, which begins at offset.
func NewWindow(stream io.Reader, offset int64) *Window {
	return &Window{stream: stream, offset: offset, step: 4 << 10}
}

// Peek returns all the buffered bytes, which are fewer than n only at the end
// of the stream. They are valid until the next Peek.
func (w *Window) Peek(n int) ([]byte, error) {
	for w.buffer.Len() < n && !w.ended {
		w.buffer.Grow(w.step + bytes.MinRead)
		_, err := io.CopyN(&w.buffer, w.stream, int64(w.step))
		w.step = min(2*w.step, chunkSize)
		if w.ended = err == io.EOF; err != nil && !w.ended {
			return nil, err
		}
	}
	return w.buffer.Bytes(), nil
}

// Skip passes n buffered bytes.
func (w *Window) Skip(n int) { w.offset += int64(len(w.buffer.Next(n))) }

// Offset returns the place in the stream of the first buffered byte.
func (w *Window) Offset() int64 { return w.offset }

// Ended reports whether the rest of the stream is buffered.
func (w *Window) Ended() bool { return w.ended }
