// Package mem maps large buffers outside the Go heap, where they cost the
// collector nothing, may use huge pages and go back to the system on request.
package mem

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// HugePage is the size of a transparent huge page.
const HugePage = 2 << 20

// Map returns size zeroed, page-aligned bytes. Pages are paid for when first
// touched. The first small bytes use ordinary pages, so that a buffer which
// stays nearly empty does not pay for clearing a huge one.
func Map(size, small int) ([]byte, error) {
	region, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, fmt.Errorf("cannot allocate %d bytes of memory: %w", size, err)
	}
	if small < size {
		adviseHuge(region[small:])
	}
	return region, nil
}

// Unmap releases a region from Map. A nil region is ignored.
func Unmap(region []byte) {
	if region == nil {
		return
	}
	if err := unix.Munmap(region[:cap(region)]); err != nil {
		panic(fmt.Errorf("mem: releasing a region that is not mapped: %w", err))
	}
}

// Carve takes n values of the pointer-free type T from the front of free,
// which must be aligned for T, and returns them with the rest of free.
func Carve[T any](free []byte, n int) ([]T, []byte) {
	var zero T
	size := n * int(unsafe.Sizeof(zero))
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(free[:size]))), n), free[size:]
}
