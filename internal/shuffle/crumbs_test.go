package shuffle

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestManySmallMapsAreMergedStablyInWindowsThatFitTheBudget(t *testing.T) {
	const maps, memory = 1500, 64 << 20
	store, random := newTestStore(t, testConfig(1, memory)), rand.New(rand.NewPCG(1, 2))
	var all []pair
	var outputs []*Output
	for i := range maps {
		pairs := make([]pair, 150)
		if i%500 == 7 {
			pairs = make([]pair, 5000) // no crumb
		}
		for j := range pairs {
			pairs[j] = pair{strconv.Itoa(random.IntN(100_000)), strconv.Itoa(len(all) + j)}
		}
		output, _ := collect(t, store, plainAttempt, pairs)
		all, outputs = append(all, pairs...), append(outputs, output)
	}
	slices.SortStableFunc(all, func(a, b pair) int { return strings.Compare(a.key, b.key) })
	if got, _, err := reduce(t.Context(), store, outputs, 0); err != nil || !slices.Equal(got, all) {
		t.Fatalf("%d records for %d, error %v", len(got), len(all), err)
	}

	r, err := store.NewReader(t.Context(), outputs, 0, plainAttempt)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for {
		w, err := r.merge.nextWindow()
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil || int64(len(w.data)) > r.Bytes/4 {
			t.Fatalf("a window holds %d bytes of %d, error %v", len(w.data), r.Bytes, err)
		}
	}
}
