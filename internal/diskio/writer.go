// Package diskio moves large sequential files past the page cache.
//
// Part files are synced and spills exist because memory ran out, so caching
// either buys little, while filling the cache costs more CPU than sorting the
// same bytes. Small files, and file systems without direct I/O, use the cache.
package diskio

import (
	"cmp"
	"errors"
	"os"
	"syscall"

	"github.com/howdah-mr/howdah/internal/mem"
)

const (
	// Alignment is what direct I/O needs of offsets, lengths and addresses.
	Alignment = 4096
	// WriterMemory is the most that a Writer holds of its own, once its file is large.
	WriterMemory = ownStages * largestStage
	ownStages    = 2

	cachedBytes = 4 << 20
	// Smaller files are better written back together, when they are synced.
	leastWriteBack = 128 << 10
	leastStage     = 64 << 10
	largestStage   = mem.HugePage
)

// Writer appends to a new file. Past the first few megabytes it fills one
// stage while others are written in the background.
type Writer struct {
	file    *os.File
	offset  int64 // of the next byte given to Write
	lasting bool  // it has a name, and so will most likely be synced

	stageSize int
	stages    int      // how many are mapped; none while the file is small
	stage     []byte   // being filled
	queue     []*write // being written, oldest first
	free      [][]byte
	err       error
}

// write is a stage on its way to the disk.
type write struct {
	stage []byte
	err   error
	done  chan struct{}
}

// Create makes the file name, which must not exist, and hurries its bytes to the disk.
func Create(name string) (*Writer, error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return &Writer{file: file, lasting: true, stageSize: largestStage}, nil
}

// CreateUnnamed makes a file in dir that vanishes when it is closed or the
// process dies. Its buffers take about memory bytes.
func CreateUnnamed(dir string, memory int) (*Writer, error) {
	file, err := os.CreateTemp(dir, "spill-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Writer{file: file, stageSize: min(largestStage, max(leastStage, memory/2)) &^ (Alignment - 1)}, nil
}

// Offset is where the next byte will be written.
func (w *Writer) Offset() int64 { return w.offset }

// Write appends p. An error may belong to earlier bytes, and is final.
func (w *Writer) Write(p []byte) (int, error) {
	rest := p
	for len(rest) > 0 && w.err == nil {
		var n int
		switch {
		case w.offset < cachedBytes:
			n, w.err = w.file.WriteAt(rest[:min(len(rest), cachedBytes-int(w.offset))], w.offset)
		case w.stage == nil:
			w.nextStage()
		case len(w.stage) == cap(w.stage):
			w.writeStage()
		default:
			n = min(len(rest), cap(w.stage)-len(w.stage))
			w.stage = append(w.stage, rest[:n]...)
		}
		w.offset += int64(n)
		rest = rest[n:]
	}
	return len(p) - len(rest), w.err
}

// nextStage finds an empty stage, and waits for the disk only if it can have no more.
func (w *Writer) nextStage() {
	if w.stages == 0 {
		setDirect(w.file, true)
	}
	for len(w.queue) > 0 && w.queue[0].ended() {
		w.awaitOldest()
	}
	if len(w.free) == 0 {
		if w.stages < ownStages || w.lasting && borrowStage() {
			stage, err := mem.Map(w.stageSize, 0)
			w.stages, w.stage, w.err = w.stages+1, stage[:0], cmp.Or(w.err, err)
			return
		}
		w.awaitOldest()
	}
	w.stage, w.free = w.free[len(w.free)-1], w.free[:len(w.free)-1]
}

func (w *Writer) writeStage() {
	this, at := &write{stage: w.stage, done: make(chan struct{})}, w.offset-int64(len(w.stage))
	var previous *write
	if len(w.queue) > 0 {
		previous = w.queue[len(w.queue)-1]
	}
	w.stage, w.queue = nil, append(w.queue, this)
	go func() {
		defer close(this.done)
		if previous != nil {
			<-previous.done
		}
		this.err = w.orCached(func() error {
			_, err := w.file.WriteAt(this.stage, at)
			return err
		})
		if w.lasting {
			settle(w.file, int64(len(this.stage)))
		}
	}()
}

func (w *write) ended() bool {
	select {
	case <-w.done:
		return true
	default:
		return false
	}
}

func (w *Writer) awaitOldest() {
	oldest := w.queue[0]
	<-oldest.done
	w.queue, w.free, w.err = w.queue[1:], append(w.free, oldest.stage[:0]), cmp.Or(w.err, oldest.err)
}

// orCached repeats an operation through the cache if the file system accepts
// the direct flag but not our alignment.
func (w *Writer) orCached(operation func() error) error {
	err := operation()
	if errors.Is(err, syscall.EINVAL) {
		setDirect(w.file, false)
		return operation()
	}
	return err
}

// Flush makes all that was written readable. It may move Offset forward,
// leaving a gap of undefined bytes.
func (w *Writer) Flush() error {
	if len(w.stage) > 0 && w.err == nil {
		padding := -len(w.stage) & (Alignment - 1)
		w.stage = w.stage[:len(w.stage)+padding]
		w.offset += int64(padding)
		w.writeStage()
	}
	for len(w.queue) > 0 {
		w.awaitOldest()
	}
	return w.err
}

// Park flushes and gives the buffers back until they are needed again.
func (w *Writer) Park() error {
	err := w.Flush()
	for _, stage := range append(w.free, w.stage) {
		mem.Unmap(stage)
	}
	backlog.Add(int64(max(0, w.stages-ownStages)))
	w.stages, w.stage, w.free = 0, nil, nil
	return err
}

// Close writes what is buffered and closes the file. It does not sync.
func (w *Writer) Close() error {
	size := w.offset
	err := w.Park()
	if err == nil && w.offset != size {
		err = w.file.Truncate(size)
	}
	if err == nil && w.lasting && size >= leastWriteBack {
		startWriteBack(w.file)
		settle(w.file, min(size, cachedBytes))
	}
	return errors.Join(err, w.file.Close())
}
