package codec

import (
	"io"
	"io/fs"
	"sync"
)

// block is a part of a stream that can be compressed on its own.
type block struct {
	history, data []byte // history is the data just before
	first, last   bool
	packed        []byte
	bzip2Blocks   int // how many of bzip2's own blocks packed holds
	done          sync.WaitGroup
}

var blocks = sync.Pool{New: func() any { return new(block) }}

// framing makes one stream out of blocks.
type framing interface {
	// pack sets b.packed. It runs on any goroutine.
	pack(b *block)
	// join is given the packed blocks in order, and returns the bytes to write.
	join(b *block) []byte
}

// blockWriter cuts data at fixed offsets and packs the blocks in parallel. The
// last block is packed by Close, so a small file starts no goroutine.
type blockWriter struct {
	out                    io.Writer
	framing                framing
	blockSize, historySize int
	filling                *block
	queue                  []*block
	err                    error
}

func newBlockWriter(out io.Writer, f framing, blockSize, historySize int) *blockWriter {
	w := &blockWriter{out: out, framing: f, blockSize: blockSize, historySize: historySize, filling: newBlock(nil)}
	w.filling.first = true
	return w
}

func newBlock(history []byte) *block {
	b := blocks.Get().(*block)
	b.history, b.data, b.packed = append(b.history[:0], history...), b.data[:0], b.packed[:0]
	b.first, b.last = false, false
	return b
}

func (w *blockWriter) Write(p []byte) (written int, err error) {
	for written < len(p) && w.err == nil {
		if len(w.filling.data) == w.blockSize {
			w.dispatch()
		}
		n := min(len(p)-written, w.blockSize-len(w.filling.data))
		w.filling.data = append(w.filling.data, p[written:written+n]...)
		written += n
	}
	return written, w.err
}

func (w *blockWriter) dispatch() {
	b := w.filling
	onSpareCore(&b.done, func() { w.framing.pack(b) })
	w.queue, w.filling = append(w.queue, b), newBlock(b.data[len(b.data)-w.historySize:])
	if len(w.queue) >= blocksInFlight() {
		w.emit(w.queue[0])
		w.queue = w.queue[1:]
	}
}

func (w *blockWriter) emit(b *block) {
	b.done.Wait()
	if w.err == nil {
		_, w.err = w.out.Write(w.framing.join(b))
	}
	blocks.Put(b)
}

func (w *blockWriter) Close() error {
	if w.filling == nil {
		return nil
	}
	w.filling.last = true
	w.framing.pack(w.filling)
	for _, b := range append(w.queue, w.filling) {
		w.emit(b)
	}
	err := w.err
	w.queue, w.filling, w.err = nil, nil, fs.ErrClosed
	return err
}

// appender is a writer that cannot fail.
type appender []byte

func (a *appender) Write(p []byte) (int, error) {
	*a = append(*a, p...)
	return len(p), nil
}

// take returns the bytes and lets go of them.
func (a *appender) take() []byte {
	data := *a
	*a = nil
	return data
}

// must is for a library call that only a bad option or a failing writer could fail.
func must[T any](result T, err error) T {
	check(err)
	return result
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
