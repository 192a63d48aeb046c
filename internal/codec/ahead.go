package codec

import (
	"io/fs"
	"math"
	"sync"
)

const (
	pieceSize   = 256 << 10
	piecesAhead = 4
)

// piece is a stretch of decoded data, and the error that follows it.
type piece struct {
	data []byte
	err  error
}

// A piece has room to spare, so that a chunk which straddles pieceSize fits.
var pieces = sync.Pool{New: func() any { return &piece{data: make([]byte, 0, 2*pieceSize)} }}

// aheadReader decodes the first piece of a stream itself, which is all of a small
// file, and leaves the rest to a goroutine that keeps ahead of the caller.
type aheadReader struct {
	stream  *stream
	current *piece
	unread  []byte
	ready   chan *piece // closed when the goroutine ends
	stop    chan struct{}
}

func (r *aheadReader) Read(p []byte) (int, error) {
	if r.stream == nil {
		return 0, fs.ErrClosed
	}
	for len(r.unread) == 0 {
		switch {
		case r.current == nil:
			if r.current = r.decodePiece(); r.current.err == nil {
				r.ready, r.stop = make(chan *piece, piecesAhead), make(chan struct{})
				go r.decodeAhead()
			}
		case r.current.err != nil:
			return 0, r.current.err
		default:
			pieces.Put(r.current)
			r.current = <-r.ready
		}
		r.unread = r.current.data
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *aheadReader) decodePiece() *piece {
	p := pieces.Get().(*piece)
	for p.data, p.err = p.data[:0], nil; p.err == nil && len(p.data) < pieceSize; {
		p.data, p.err = r.stream.next(p.data, math.MaxInt)
	}
	return p
}

func (r *aheadReader) decodeAhead() {
	defer close(r.ready)
	for more := true; more; {
		p := r.decodePiece()
		more = p.err == nil
		select {
		case r.ready <- p:
		case <-r.stop:
			return
		}
	}
}

func (r *aheadReader) Close() error {
	if r.stream == nil {
		return nil
	}
	if r.stop != nil {
		close(r.stop)
		for p := range r.ready {
			pieces.Put(p)
		}
	}
	if r.current != nil {
		pieces.Put(r.current)
	}
	r.stream.release()
	*r = aheadReader{}
	return nil
}
