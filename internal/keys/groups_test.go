package keys

import (
	"slices"
	"testing"
)

func TestGroupsContinueAcrossBatches(t *testing.T) {
	groups := Groups{Order: &FieldOrder{Separator: []byte("."), Ranges: []Range{{StartField: 1, StartChar: 1, EndField: 1}}}}
	for _, step := range []struct {
		keys   []string
		bounds []int
	}{
		{[]string{"", "", "a.1"}, []int{0, 2, 3}},
		{[]string{"a.2", "a.3"}, []int{2}},
		{[]string{"a.4", "b", "c"}, []int{1, 2, 3}},
		{[]string{"d"}, []int{0, 1}},
	} {
		if got := groups.Bounds(batchOf(step.keys...)); !slices.Equal(got, step.bounds) {
			t.Errorf("%q: got %v, want %v", step.keys, got, step.bounds)
		}
	}
}
