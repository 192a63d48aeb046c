//go:build !amd64 && !arm64

package mem

// Prefetch is only a hint, which this processor goes without.
func Prefetch([]byte, []uint32, int) {}
