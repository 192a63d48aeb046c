package mem

import "golang.org/x/sys/unix"

// Populate pays now for the pages of part of a region, where the system can.
func Populate(part []byte) { _ = unix.Madvise(part, unix.MADV_POPULATE_WRITE) }

func adviseHuge(region []byte) {
	// Only advice: a kernel without huge pages is slower, not wrong.
	_ = unix.Madvise(region, unix.MADV_HUGEPAGE)
}
