//go:build amd64 || arm64

package mem

// Prefetch starts bringing size bytes at each offset into the cache. Unlike a
// load, which is all that Go can express, it does not wait for them.
//
//go:noescape
func Prefetch(region []byte, offsets []uint32, size int)
