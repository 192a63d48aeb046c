package seqfile

import (
	"runtime"
	"sync"
)

// chunkSize is about how many bytes of frames are handled at a time.
const chunkSize = 256 << 10

// pipeline works on a few items at once, and hands them back in order. Its
// goroutines end by themselves, so it may be abandoned.
type pipeline[T any] struct {
	started []*job[T]
	bytes   int
	spare   []*T
}

type job[T any] struct {
	item  *T
	bytes int
	done  sync.WaitGroup
}

// full bounds the memory in use: other tasks have pipelines too.
func (p *pipeline[T]) full() bool {
	return len(p.started) >= min(8, runtime.GOMAXPROCS(0)) || p.bytes >= 8<<20
}

func (p *pipeline[T]) empty() bool { return len(p.started) == 0 }

func (p *pipeline[T]) start(item *T, bytes int, work func(*T)) {
	j := &job[T]{item: item, bytes: bytes}
	p.started, p.bytes = append(p.started, j), p.bytes+bytes
	j.done.Go(func() { work(item) })
}

// finish waits for the oldest item.
func (p *pipeline[T]) finish() *T {
	j := p.started[0]
	p.started, p.bytes = p.started[1:], p.bytes-j.bytes
	j.done.Wait()
	return j.item
}

// recycle offers an item's buffers to a later call of fresh.
func (p *pipeline[T]) recycle(item *T) { p.spare = append(p.spare, item) }

func (p *pipeline[T]) fresh() *T {
	if len(p.spare) == 0 {
		return new(T)
	}
	item := p.spare[len(p.spare)-1]
	p.spare = p.spare[:len(p.spare)-1]
	return item
}
