package shuffle

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// keyMaker returns random keys of a random kind: short or long, alike or not.
func keyMaker(random *rand.Rand) func() string {
	alphabet := []string{"a", "ab", "\x00\x01\xff", "0123456789", "abcdefghijklmnopqrstuvwxyz/.-"}[random.IntN(5)]
	prefix := strings.Repeat("p", random.IntN(2)*random.IntN(40))
	longest := []int{1, 3, 9, 30, 200}[random.IntN(5)]
	fresh := func() string {
		key := []byte(prefix)
		for range random.IntN(longest + 1) {
			key = append(key, alphabet[random.IntN(len(alphabet))])
		}
		return string(key)
	}
	if random.IntN(2) == 0 {
		return fresh
	}
	pool := make([]string, 1+random.IntN(300))
	for i := range pool {
		pool[i] = fresh()
	}
	return func() string { return pool[random.IntN(1+random.IntN(len(pool)))] }
}

func TestRadixSortIsAStableSort(t *testing.T) {
	var s sorter
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 1))
		newKey, n := keyMaker(random), random.IntN(1<<random.IntN(14))
		var data []byte
		entries := make([]entry, n)
		for i := range entries {
			key := newKey()
			entries[i].key = uint32(len(data) + headSize)
			data = append(appendWord(appendWord(data, 4), len(key)), key+"junk"...)
		}
		data = append(data, "padding!"...)
		for i, e := range entries {
			entries[i] = newEntry(data, int(e.key)-headSize, 0)
		}
		want := slices.Clone(entries)
		slices.SortStableFunc(want, func(a, b entry) int { return bytes.Compare(a.bytes(data), b.bytes(data)) })
		s.sort(data, entries, make([]entry, n), 0)
		if !slices.EqualFunc(entries, want, func(a, b entry) bool { return a.key == b.key }) {
			t.Fatalf("seed %d: %d entries are out of order", seed, n)
		}
	}
}
