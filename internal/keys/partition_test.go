package keys

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/howdah-mr/howdah/internal/record"
)

func partsOf(p Partitioner, keys ...string) []uint32 {
	parts := make([]uint32, len(keys))
	p.Partition(parts, batchOf(keys...))
	return parts
}

func TestEveryTypeHashesAsItsWritable(t *testing.T) {
	long := func(n int64) []byte { return record.AppendLong(nil, n) }
	for _, c := range []struct {
		key      record.Type
		field    []byte
		hashCode int32
	}{
		{record.Bytes, []byte{0xff}, 30}, {record.TypedBytes, []byte{1, 2}, 994}, {record.Null, nil, 0},
		{record.Long, long(1<<40 + 5), 5}, {record.VLong, long(1<<40 + 5), 5},
		{record.Int, long(-3), -3}, {record.VInt, long(-3), -3}, {record.Short, long(-3), -3}, {record.Byte, long(-3), -3},
		{record.Boolean, long(1), 0}, {record.Boolean, long(0), 1},
		{record.Float, record.AppendFloat(nil, 1.5), 0x3fc00000},
		{record.Float, record.AppendFloat(nil, math.Float32frombits(0x7fc00123)), 0x7fc00000},
		{record.Double, record.AppendDouble(nil, 0.1), -1717986918}, {record.Double, record.AppendDouble(nil, math.NaN()), 0},
	} {
		const reduces = 1_000_003
		got := partsOf(HashPartitioner{Key: c.key, Reduces: reduces}, string(c.field))[0]
		if want := c.hashCode & math.MaxInt32 % reduces; int32(got) != want {
			t.Errorf("%s %s goes to %d, want %d", c.key, c.key.AppendText(nil, c.field), got, want)
		}
	}
}

func TestBinaryPartitionerHashesItsRange(t *testing.T) {
	for _, c := range []struct {
		left, right int
		key, hashed string
	}{
		{0, -1, "abcd", "abcd"}, {1, -2, "abcd", "bc"}, {0, 5, "abcd", "ab"}, {3, 1, "abcd", ""},
		{-6, -1, "abcd", "abcd"}, {0, -6, "abcd", ""}, {1, -2, "", ""},
	} {
		got := partsOf(BinaryPartitioner{Left: c.left, Right: c.right, Reduces: 1009}, c.key)[0]
		if want := naiveHash(1, c.hashed) % 1009; int32(got) != want {
			t.Errorf("%+v: got %d, want %d", c, got, want)
		}
	}
}

func TestTotalOrderCountsTheCutPointsNotAfterAKey(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 3))
		fields := randomFields(random)
		compare := func(a, b string) int { return naiveCompare(fields, a, b) }
		keys := randomKeys(random, fields.Separator)
		cuts := slices.SortedFunc(slices.Values(keys[:8]), compare)
		cuts = slices.CompactFunc(cuts, func(a, b string) bool { return compare(a, b) == 0 })
		p, err := NewTotalOrderPartitioner(batchOf(cuts...), record.Text, (*FieldOrder)(&fields))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for i, part := range partsOf(p, keys...) {
			want := slices.DeleteFunc(slices.Clone(cuts), func(cut string) bool { return compare(cut, keys[i]) > 0 })
			if int(part) != len(want) {
				t.Fatalf("seed %d: %q goes to %d, want %d", seed, keys[i], part, len(want))
			}
		}
	}
}

func TestCutPointsMustRise(t *testing.T) {
	for _, cuts := range [][]string{{"a", "a"}, {"a", "c", "b"}} {
		if _, err := NewTotalOrderPartitioner(batchOf(cuts...), record.Text, nil); err == nil {
			t.Errorf("%q were accepted", cuts)
		}
	}
}
