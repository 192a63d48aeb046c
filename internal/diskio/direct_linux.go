package diskio

import (
	"os"

	"golang.org/x/sys/unix"
)

func setDirect(file *os.File, direct bool) {
	flags := 0
	if direct {
		flags = unix.O_DIRECT
	}
	// A file system that refuses goes on using the cache.
	_, _ = unix.FcntlInt(file.Fd(), unix.F_SETFL, flags)
}

// startWriteBack does not wait, and leaves any error for a later sync to find.
func startWriteBack(file *os.File) {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
}
