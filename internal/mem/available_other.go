//go:build !linux

package mem

import "github.com/KimMachineGun/automemlimit/memlimit"

// Available returns how many bytes of memory the machine has.
func Available() int64 {
	total, _ := memlimit.FromSystem()
	return int64(total)
}
