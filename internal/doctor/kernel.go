package doctor

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/howdah-mr/howdah/internal/conf"
)

func size(bytes int64) string { return humanize.IBytes(uint64(bytes)) }

func (e *examination) hugePages() {
	const topic, dir = "huge pages", "/sys/kernel/mm/transparent_hugepage/"
	const deferCompaction = "as root: echo defer > " + dir + "defrag"
	chosen := func(name string) string {
		_, rest, _ := strings.Cut(e.read(dir+name), "[")
		choice, _, _ := strings.Cut(rest, "]")
		return choice
	}
	stalls, failures := e.numbers("/proc/vmstat", "compact_stall ")[0], e.numbers("/proc/vmstat", "compact_fail ")[0]
	switch defrag := chosen("defrag"); {
	case chosen("enabled") == "never":
		e.warn(topic, "as root: echo madvise > "+dir+"enabled", "transparent huge pages are off, which slows sorting")
	case defrag == "always":
		e.warn(topic, deferCompaction, "a process that wants a huge page waits while the kernel compacts memory, so tasks can stall")
	case strings.HasSuffix(defrag, "madvise") && stalls >= 1000 && 2*failures > stalls:
		e.warn(topic, deferCompaction, "memory is fragmented: %d of %d waits for compaction were in vain, and sort buffers wait too", failures, stalls)
	}
}

// slots is the most tasks that a job runs at a time.
func (e *examination) slots() int64 {
	return int64(max(cmp.Or(conf.LocalMapSlots.Get(e.settings), e.Cores), cmp.Or(conf.LocalReduceSlots.Get(e.settings), e.Cores)))
}

// openFiles goes by the hard limit, to which Go raises the soft one.
func (e *examination) openFiles() {
	const perSlot = 32
	needed := max(1024, perSlot*e.slots())
	if limit := e.numbers("/proc/self/limits", "Max open files")[1]; limit > 0 && limit < needed {
		e.warn("open files", fmt.Sprintf("raise the hard limit to %d: nofile in /etc/security/limits.conf, LimitNOFILE in a systemd unit, or --ulimit for a container", needed),
			"at most %d files may be open, which %d tasks at a time may exceed", limit, e.slots())
	}
}

func (e *examination) pipes() {
	const topic, wantedSize, usualPages = "pipes", 1 << 20, 16384
	if most := e.number("/proc/sys/fs/pipe-max-size"); most > 0 && most < wantedSize {
		e.warn(topic, fmt.Sprintf("as root: sysctl fs.pipe-max-size=%d", wantedSize), "a pipe holds at most %s, which slows commands", size(most))
	}
	for _, limit := range []string{"pipe-user-pages-soft", "pipe-user-pages-hard"} {
		if pages := e.number("/proc/sys/fs/" + limit); pages > 0 && pages < usualPages {
			e.warn(topic, fmt.Sprintf("as root: sysctl fs.%s=%d", limit, usualPages), "a user's pipes may hold only %d pages in all, past which they shrink or fail", pages)
		}
	}
}

// cgroupLimit returns the least that the process's control groups allow, or 0.
// controller is empty for version 2.
func (e *examination) cgroupLimit(controller string, read func(dir string) int64) (least int64) {
	for line := range strings.Lines(e.read("/proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 || !strings.Contains(","+fields[1]+",", ","+controller+",") {
			continue
		}
		for group, last := path.Clean("/"+fields[2]), ""; group != last; group, last = path.Dir(group), group {
			const unlimited = 1 << 60 // version 1 has no word for it
			if limit := read(path.Join("/sys/fs/cgroup", controller, group)); limit > 0 && limit < unlimited && (least == 0 || limit < least) {
				least = limit
			}
		}
	}
	return least
}

func (e *examination) container() {
	const topic, leastMemory, processesPerSlot = "container", 512 << 20, 16
	limit := func(controller, newFile, oldFile string) int64 {
		return max(
			e.cgroupLimit("", func(dir string) int64 { return e.number(dir + "/" + newFile) }),
			e.cgroupLimit(controller, func(dir string) int64 { return e.number(dir + "/" + oldFile) }))
	}
	switch memory, budget := limit("memory", "memory.max", "memory.limit_in_bytes"), conf.Memory.Get(e.settings); {
	case memory > 0 && budget > memory>>20*3/4:
		e.warn(topic, fmt.Sprintf("unset %s, or set it to %d", conf.Memory.Name(), memory>>20/2),
			"%s is %d, but the container has %s for that and the commands, so the kernel may kill jobs", conf.Memory.Name(), budget, size(memory))
	case memory > 0 && memory < leastMemory:
		e.warn(topic, "give the container "+size(leastMemory)+" or more", "the container has only %s of memory, so jobs spill early and commands may be killed", size(memory))
	}
	if processes, needed := limit("pids", "pids.max", "pids.max"), 32+processesPerSlot*e.slots(); processes > 0 && processes < needed {
		e.warn(topic, fmt.Sprintf("raise pids.max (--pids-limit, TasksMax) to %d", needed), "the container allows %d processes and threads, which %d tasks at a time may exceed", processes, e.slots())
	}
	thousandths := func(quota, period int64) int64 { return quota * 1000 / max(1, period) }
	cpu := max(
		e.cgroupLimit("", func(dir string) int64 {
			share := e.numbers(dir+"/cpu.max", "")
			return thousandths(share[0], share[1])
		}),
		e.cgroupLimit("cpu", func(dir string) int64 {
			return thousandths(e.number(dir+"/cpu.cfs_quota_us"), e.number(dir+"/cpu.cfs_period_us"))
		}))
	if cpu > 0 && 2*cpu < 1000*e.slots() {
		e.warn(topic, fmt.Sprintf("raise the CPU limit, or lower %s and %s", conf.LocalMapSlots.Name(), conf.LocalReduceSlots.Name()),
			"the container has %g CPUs for %d tasks at a time, so they will be throttled", float64(cpu)/1000, e.slots())
	}
}
