package codec

import (
	"io"

	"github.com/howdah-mr/howdah/internal/codec/bzblock"
)

// window is a sliding view of a bzip2 file. It never overwrites a byte, so other
// goroutines may keep the slices that it returns.
type window struct {
	file io.Reader
	data []byte
	base int64 // the offset of data[0]
	err  error // why the file has no more
}

// bytes returns size bytes from offset, or as many as there are.
func (w *window) bytes(offset int64, size int) []byte {
	from := int(offset - w.base)
	for len(w.data) < from+size && w.err == nil {
		if len(w.data) == cap(w.data) {
			w.data = append(make([]byte, 0, 2*len(w.data)+32<<10), w.data...)
		}
		w.data, w.err = appendRead(w.data, w.file)
	}
	return w.data[min(from, len(w.data)):min(from+size, len(w.data))]
}

func (w *window) dropBefore(offset int64) {
	n := min(int(offset-w.base), len(w.data))
	w.data, w.base = w.data[n:], w.base+int64(n)
}

// findMagic returns the first block magic that starts at a bit in [from, to). It
// looks no further than the longest block, and otherwise returns where it gave up.
func (w *window) findMagic(from, to int64) (bit int64, found bool) {
	origin := from &^ 7
	to = min(to, origin+8*bzblock.MaxPackedSize)
	data := w.bytes(origin/8, int(to-origin+bzblock.MagicBits+7)/8)
	if at := bzblock.Find(data, int(from-origin)); at >= 0 && origin+int64(at) < to {
		return origin + int64(at), true
	}
	return to, false
}
