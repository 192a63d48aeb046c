package diskio

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/howdah-mr/howdah/internal/mem"
)

func randomBytes(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestFileHoldsExactlyWhatWasWritten(t *testing.T) {
	for _, size := range []int{0, 1, cachedBytes, cachedBytes + 1, cachedBytes + largestStage, cachedBytes + 3*largestStage + 77} {
		name, data := filepath.Join(t.TempDir(), "file"), randomBytes(size)
		w, err := Create(name)
		if err != nil {
			t.Fatal(err)
		}
		_, err = io.CopyBuffer(w, struct{ io.Reader }{bytes.NewReader(data)}, make([]byte, 99_991))
		err = errors.Join(err, w.Close())
		if got, _ := os.ReadFile(name); err != nil || !bytes.Equal(got, data) {
			t.Errorf("%d bytes: read %d, error %v", size, len(got), err)
		}
	}
}

func TestAStalledDiskFillsTheBacklogInOrderAndNoMore(t *testing.T) {
	const borrowed = 3
	defer AllowBacklog(borrowed * largestStage)()
	name, data := filepath.Join(t.TempDir(), "file"), randomBytes(cachedBytes+20*largestStage+5)
	w, err := Create(name)
	if err != nil {
		t.Fatal(err)
	}
	written := cachedBytes + 1
	if _, err := w.Write(data[:written]); err != nil {
		t.Fatal(err)
	}
	stall := &write{done: make(chan struct{})}
	w.queue = append(w.queue, stall)
	upTo := cachedBytes + (ownStages+borrowed)*largestStage
	if _, err := w.Write(data[written:upTo]); err != nil || w.stages != ownStages+borrowed || borrowStage() {
		t.Fatalf("%d stages, %d left to borrow, error %v", w.stages, backlog.Load(), err)
	}
	w.queue = w.queue[1:]
	close(stall.done)
	_, err = w.Write(data[upTo:])
	err = errors.Join(err, w.Close())
	if got, _ := os.ReadFile(name); err != nil || !bytes.Equal(got, data) || backlog.Load() != borrowed {
		t.Errorf("read %d bytes of %d, with %d stages given back, error %v", len(got), len(data), backlog.Load(), err)
	}
}

func TestFlushedRangesReadBackFromAFileWithNoName(t *testing.T) {
	dir, data := t.TempDir(), randomBytes(3<<20+5)
	w, err := CreateUnnamed(dir, 1_000_000)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	if names, _ := os.ReadDir(dir); len(names) > 0 {
		t.Errorf("the file has a name: %v", names)
	}
	buffer, err := mem.Map(16*Alignment, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer mem.Unmap(buffer)
	for round, flush := range []func() error{w.Flush, w.Flush, w.Park, w.Flush} {
		offset := w.Offset()
		_, err := w.Write(data)
		if err = errors.Join(err, flush()); err != nil {
			t.Fatal(err)
		}
		r := w.NewReader(offset+9, int64(len(data)-9), buffer)
		got, err := io.ReadAll(r)
		if r.Close(); err != nil || !bytes.Equal(got, data[9:]) {
			t.Errorf("round %d: read %d bytes, error %v", round, len(got), err)
		}
	}
	if _, err := io.ReadAll(w.NewReader(w.Offset()-10, 20, buffer)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("reading past the end gave %v", err)
	}
}
