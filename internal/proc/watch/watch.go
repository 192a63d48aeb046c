// Package watch is the whole life of a guard's helper process. Any program that links
// it can serve as its own helper, tests too.
//
// Go initializes a package as soon as its imports allow. This one imports only what
// is ready early (not strings, fmt or reflect), so that the helper takes over before
// the large libraries start.
package watch

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
	"time"
)

// Name is the argv[0] under which a program acts as the helper. Its one argument is a
// mark for KillMarked. Its input is Messages.
const Name = "howdah-guard"

const (
	messageSize = 4
	// gathering is a pause that saves a wake-up for each message.
	gathering = 10 * time.Millisecond
)

// Message tells of a process group that has started or, by its negative, of one that is gone.
func Message(group int) []byte {
	return []byte{byte(group), byte(group >> 8), byte(group >> 16), byte(group >> 24)}
}

func init() {
	if len(os.Args) != 2 || os.Args[0] != Name {
		return
	}
	for group := range groupsLeft() {
		_ = syscall.Kill(-int(group), syscall.SIGKILL)
	}
	KillMarked(os.Args[1])
	os.Exit(0)
}

func groupsLeft() map[int32]bool {
	groups, buffer := map[int32]bool{}, make([]byte, 64<<10)
	for ; ; time.Sleep(gathering) {
		n, err := os.Stdin.Read(buffer)
		if err != nil {
			return groups
		}
		for m := buffer[:n]; len(m) >= messageSize; m = m[messageSize:] {
			if group := int32(m[0]) | int32(m[1])<<8 | int32(m[2])<<16 | int32(m[3])<<24; group > 0 {
				groups[group] = true
			} else {
				delete(groups, -group)
			}
		}
	}
}

// KillMarked kills the processes that have mark in their environment. It finds none where there is no /proc.
func KillMarked(mark string) {
	killed := map[int]bool{}
	// A victim may fork before it dies, so look until there is nothing new.
	for again := true; again; {
		again = false
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			if err != nil || killed[pid] {
				continue
			}
			if env, _ := os.ReadFile("/proc/" + entry.Name() + "/environ"); bytes.Contains(env, []byte(mark+"\x00")) {
				_ = syscall.Kill(pid, syscall.SIGKILL)
				killed[pid], again = true, true
			}
		}
	}
}
