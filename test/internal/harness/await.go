package harness

import (
	"testing"
	"time"
)

// Patience bounds a wait for something that should take a moment.
const Patience = 90 * time.Second

// Await waits until done reports true, and fails the test if it never does.
func Await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
