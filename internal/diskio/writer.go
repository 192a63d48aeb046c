// Package diskio moves large sequential files past the page cache.
//
// Part files are synced and spills exist because memory ran out, so caching
// either buys little, while filling the cache costs more CPU than sorting the
// same bytes. Small files, and file systems without direct I/O, use the cache.
package diskio

import (
	"errors"
	"os"
	"syscall"

	"github.com/howdah-mr/howdah/internal/mem"
)

const (
	// Alignment is what direct I/O needs of offsets, lengths and addresses.
	Alignment = 4096
	// WriterMemory is the most that a Writer holds, once its file is large.
	WriterMemory = 2 * largestStage

	cachedBytes = 4 << 20
	// Smaller files are better written back together, when they are synced.
	leastWriteBack = 128 << 10
	leastStage     = 64 << 10
	largestStage   = mem.HugePage
)

// Writer appends to a new file. Past the first few megabytes it fills one
// buffer while another is written in the background.
type Writer struct {
	file    *os.File
	offset  int64 // of the next byte given to Write
	lasting bool  // it has a name, and so will most likely be synced

	stageSize    int
	region       []byte // both buffers; nil while the file is small
	stage, spare []byte
	writing      chan error // non-nil while spare is being written
	err          error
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
		case w.region == nil:
			w.err = w.goDirect()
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

func (w *Writer) goDirect() (err error) {
	if w.region, err = mem.Map(2*w.stageSize, 0); err != nil {
		return err
	}
	w.stage, w.spare = w.region[:0:w.stageSize], w.region[w.stageSize:w.stageSize]
	setDirect(w.file, true)
	return nil
}

func (w *Writer) writeStage() {
	if w.wait(); w.err != nil {
		return
	}
	data, at, done := w.stage, w.offset-int64(len(w.stage)), make(chan error, 1)
	w.stage, w.spare, w.writing = w.spare[:0], w.stage, done
	if w.lasting {
		settle(w.file, int64(len(data)))
	}
	go func() {
		done <- w.orCached(func() error {
			_, err := w.file.WriteAt(data, at)
			return err
		})
	}()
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

func (w *Writer) wait() {
	if w.writing != nil {
		w.err, w.writing = errors.Join(w.err, <-w.writing), nil
	}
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
	w.wait()
	return w.err
}

// Park flushes and gives the buffers back until they are needed again.
func (w *Writer) Park() error {
	err := w.Flush()
	mem.Unmap(w.region)
	w.region, w.stage, w.spare = nil, nil, nil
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
