package vfs

import (
	"fmt"
	"slices"
	"testing"
)

func TestForEachAsksOnceAboutEveryIndex(t *testing.T) {
	for _, n := range []int{0, 1, 511, 513, 10_007} {
		asked := make([]int, n)
		err := forEach(n, func(i int) error { asked[i]++; return nil })
		if at := slices.IndexFunc(asked, func(times int) bool { return times != 1 }); err != nil || at >= 0 {
			t.Errorf("of %d: wrong at index %d, error %v", n, at, err)
		}
	}
}

func TestForEachGivesTheFirstError(t *testing.T) {
	err := forEach(10_000, func(i int) error {
		if i >= 2400 {
			return fmt.Errorf("index %d", i)
		}
		return nil
	})
	if fmt.Sprint(err) != "index 2400" {
		t.Errorf("got %v", err)
	}
}
