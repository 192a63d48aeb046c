package shuffle

import (
	"container/heap"
	"io"

	"github.com/howdah-mr/howdah/internal/diskio"
	"github.com/howdah-mr/howdah/internal/mem"
)

// merge is a blockSource of several segments in key order.
//
// It does not compare record by record through a heap. It opens blocks in the
// order of their first keys until it has a window's worth; the first key of the
// next unopened block is then a bound that no unopened record comes before.
// Everything opened that does come before it is a window:
//
//	segment 0   [a c f] [h k m]              bound: j
//	segment 1   [b d e] [j l n]              window: a c f h, b d e, g i
//	segment 2   [g i p]                      kept for later: k m, p
//
// Windows are cut one after another but sorted at the same time, each by a radix
// sort whose cost does not grow with the number of segments. Equal keys are
// ordered by segment, in the bound too, so one key may span many windows.
type merge struct {
	cursors    []*cursor
	unopened   cursorHeap // the cursors that have a next block
	prefix     []byte     // what every segment leaves out of its keys
	windowSize int
	lowest     []byte // no key still to come is below this
	failed     error

	form       form
	parallel   int
	coreIsFree func() bool
	queue      []*window // being cut or sorted, in order
	returned   *window   // holds the blocks last returned

	readBuffers []byte
	owned       []*spillFile // results of earlier passes
}

func newMerge(segments []segment, shape mergeShape) (*merge, error) {
	m := &merge{windowSize: shape.windowSize, parallel: shape.parallel, coreIsFree: shape.coreIsFree}
	// Reading ahead needs two aligned halves, and an extent may start anywhere.
	bufferSize := func(g *segment) int {
		const leastReads, worthARead = 8, 128 << 10 // fresh memory for all of a segment costs more than its reads
		return 2 * (int(min(g.size+diskio.Alignment, max(g.size/leastReads, worthARead), int64(shape.readSize))+diskio.Alignment-1) &^ (diskio.Alignment - 1))
	}
	total := 0
	for i := range segments {
		if segments[i].file != nil {
			total += bufferSize(&segments[i])
		}
	}
	if total > 0 {
		var err error
		if m.readBuffers, err = mem.Map(total, 0); err != nil {
			return nil, err
		}
	}
	for i, g := range segments {
		if i == 0 {
			m.prefix = g.prefix
		}
		m.prefix = m.prefix[:commonPrefix(m.prefix, g.prefix)]
	}
	free := m.readBuffers
	for rank := range segments {
		g := &segments[rank]
		c := &cursor{rank: rank, memory: g.memory, prefix: g.prefix[len(m.prefix):]}
		if g.file != nil {
			size := bufferSize(g)
			c.disk = &spillReader{file: g.file, left: g.size, stream: g.file.NewReader(g.offset, g.size, free[:size])}
			free = free[size:]
		}
		m.cursors = append(m.cursors, c)
	}
	for _, c := range m.cursors {
		if err := c.advance(); err != nil {
			m.close()
			return nil, err
		}
		heap.Push(&m.unopened, c)
	}
	return m, nil
}

// cut fills w with the next window, which is empty only at the end.
func (m *merge) cut(w *window) error {
	w.reset()
	if m.failed != nil || len(m.unopened) == 0 {
		return m.failed
	}
	// The last window took all that came before this key.
	m.lowest = append(m.lowest[:0], m.unopened[0].nextKey...)
	for opened := 0; opened < m.windowSize && len(m.unopened) > 0; {
		c := m.unopened[0]
		w.add(c.rank, c.current)
		if m.failed = c.advance(); m.failed != nil {
			return m.failed
		}
		if opened += len(c.current); len(m.prefix) > 0 {
			opened += max(0, blockSize-len(c.current)) // as it may be once its keys are whole
		}
		if c.next == nil {
			heap.Pop(&m.unopened)
		} else {
			heap.Fix(&m.unopened, 0)
		}
	}
	var bound *cursor
	if len(m.unopened) > 0 {
		bound = m.unopened[0]
		w.shared = commonPrefix(m.lowest, bound.nextKey)
	}
	for _, c := range m.cursors {
		w.add(c.rank, c.takeBefore(bound))
	}
	return nil
}

func (m *merge) nextBlocks() ([]byte, error) {
	w, err := m.nextWindow()
	return w.blocks, err
}

// nextWindow returns a sorted window that is valid until the next call, or io.EOF.
func (m *merge) nextWindow() (*window, error) {
	w := m.returned
	if w == nil {
		w = windows.Get().(*window)
	}
	// Handing windows between cores is a loss unless one would be idle.
	share := m.parallel > 1 && m.coreIsFree()
	if !share && len(m.queue) == 0 {
		if w.err = m.cut(w); w.err == nil {
			w.sort(m.prefix, m.form)
		}
	} else {
		if share {
			m.start(w)
		} else {
			windows.Put(w)
		}
		for share && len(m.queue) < m.parallel {
			m.start(windows.Get().(*window))
		}
		w = m.queue[0]
		m.queue = append(m.queue[:0], m.queue[1:]...)
		<-w.sorted
	}
	if m.returned = w; w.err == nil && len(w.pieces) == 0 {
		return w, io.EOF
	}
	return w, w.err
}

// start has w cut, after the window before it, and sorted in the background.
func (m *merge) start(w *window) {
	var previous chan struct{}
	if len(m.queue) > 0 {
		previous = m.queue[len(m.queue)-1].cut
	}
	w.cut, w.sorted = make(chan struct{}), make(chan struct{})
	m.queue = append(m.queue, w)
	go func() {
		defer close(w.sorted)
		if previous != nil {
			<-previous
		}
		w.err = m.cut(w)
		if close(w.cut); w.err == nil {
			w.sort(m.prefix, m.form)
		}
	}()
}

func (m *merge) close() {
	for _, w := range m.queue {
		<-w.sorted
		windows.Put(w)
	}
	// One that has records may still be lent to a Go function that was left behind.
	if m.returned != nil && len(m.returned.pieces) == 0 {
		windows.Put(m.returned)
	}
	for _, c := range m.cursors {
		if c.disk != nil {
			c.disk.stream.Close()
		}
	}
	mem.Unmap(m.readBuffers)
	closeAll(m.owned)
	*m = merge{}
}

func closeAll(files []*spillFile) {
	for _, file := range files {
		_ = file.Close() // its contents are of no more use
	}
}
