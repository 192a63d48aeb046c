package mem

import "golang.org/x/sys/unix"

func adviseHuge(region []byte) {
	// Only advice: a kernel without huge pages is slower, not wrong.
	_ = unix.Madvise(region, unix.MADV_HUGEPAGE)
}
