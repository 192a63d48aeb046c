package mem

import (
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"golang.org/x/sys/unix"
)

// Available returns how many bytes this process could use now: what the
// machine has to spare, within its container's and its own limits.
func Available() int64 {
	available, _ := memlimit.FromSystem()
	if info, err := os.ReadFile("/proc/meminfo"); err == nil {
		var kilobytes uint64
		_, line, _ := strings.Cut(string(info), "MemAvailable:")
		if _, err := fmt.Sscan(line, &kilobytes); err == nil {
			available = kilobytes << 10
		}
	}
	if limit, err := memlimit.FromCgroup(); err == nil && limit > 0 {
		available = min(available, limit)
	}
	var addressSpace unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &addressSpace) == nil {
		available = min(available, addressSpace.Cur/2) // Go reserves much that it never uses
	}
	return int64(min(available, math.MaxInt64))
}
