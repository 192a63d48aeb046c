//go:build !linux

package mem

func adviseHuge([]byte) {}

// Populate does nothing here.
func Populate([]byte) {}
