package format

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/internal/codec"
)

// bzip2Streams makes a stream, and so a block, of each part.
func bzip2Streams(parts ...string) string {
	var packed []byte
	for _, part := range parts {
		packed = codec.Bzip2.Compress(packed, []byte(part), codec.Levels{Bzip2: 1})
	}
	return string(packed)
}

func withoutOffsets(records []string) (lines []string) {
	for _, r := range records {
		_, line, _ := strings.Cut(r, ":")
		lines = append(lines, line)
	}
	return lines
}

func TestBzip2SplitsReadEachRecordOnce(t *testing.T) {
	dir := t.TempDir()
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 3))
		parts := make([]string, 1+random.IntN(8))
		parts[0] = []string{"", "", "\xef\xbb\xbf"}[random.IntN(3)]
		delimiter := []string{"", "", ";", ";;", "a;", "a;a", ";;;"}[random.IntN(7)]
		alphabet := "a;;"
		if delimiter == "" {
			alphabet = "a\r\n"
		}
		for i := range parts {
			for range random.IntN(7) {
				parts[i] += string(alphabet[random.IntN(3)])
			}
		}
		want, err := readAll(inputFile(t, dir, "in", strings.Join(parts, "")), delimiter, math.MaxInt64)
		if err != nil {
			t.Fatal(err)
		}
		size := 3 + random.Int64N(90)
		got, err := readAll(inputFile(t, dir, "in.bz2", bzip2Streams(parts...)), delimiter, size)
		if err != nil || !slices.Equal(withoutOffsets(got), withoutOffsets(want)) {
			t.Fatalf("%q cut at %q in splits of %d: error %v\ngot  %q\nwant %q", parts, delimiter, size, err, got, want)
		}
	}
}

func TestBzip2KeysCountFromTheStartOfTheSplit(t *testing.T) {
	first := bzip2Streams("one\ntw")
	file := inputFile(t, t.TempDir(), "in.bz2", first+bzip2Streams("o\nthree\nfour\n"))
	got, err := readAll(file, "", 30)
	if want := []string{"0:one", "4:two", "32:three", "38:four"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBzip2SplitFindsDamageInTheBlockAfterItsLastLine(t *testing.T) {
	first := bzip2Streams("one\n")
	packed := []byte(first + bzip2Streams("two\n", "three\n"))
	packed[len(first)+len("BZh1")] ^= 1
	_, err := readAll(inputFile(t, t.TempDir(), "in.bz2", string(packed)), "", 10)
	if damage, ok := errors.AsType[*codec.DamageError](err); !ok || damage.Offset != int64(len(first)+len("BZh1")) {
		t.Errorf("got %v", err)
	}
}
