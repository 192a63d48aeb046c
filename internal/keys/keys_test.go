package keys

import (
	"bytes"
	"cmp"
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/internal/record"
)

func batchOf(keys ...string) *record.Batch {
	b := &record.Batch{}
	for _, key := range keys {
		b.Append([]byte(key), nil)
	}
	return b
}

func naiveRange(key, separator string, r Range) (string, bool) {
	fields := strings.Split(key, separator)
	startOf := func(field int) int { return len(strings.Join(fields[:field], separator)) - len(fields[field-1]) }
	if r.StartField > len(fields) || startOf(r.StartField)+r.StartChar > len(key) {
		return "", false
	}
	start, end := startOf(r.StartField)+r.StartChar-1, len(key)
	if r.EndField > 0 && r.EndField <= len(fields) {
		end = min(end, startOf(r.EndField)+cmp.Or(r.EndChar, len(fields[r.EndField-1])))
	}
	return key[start:max(start, end)], true
}

var numberSyntax = regexp.MustCompile(`^[ \t]*(-?)(\d*)(?:\.(\d*))?`)

func naiveNumber(text string) *big.Rat {
	match := numberSyntax.FindStringSubmatch(text)
	n, _ := new(big.Rat).SetString(match[1] + "0" + match[2] + "." + match[3] + "0")
	return n
}

func naiveCompare(f Fields, a, b string) int {
	for _, r := range f.Ranges {
		x, hasX := naiveRange(a, string(f.Separator), r)
		y, hasY := naiveRange(b, string(f.Separator), r)
		order := strings.Compare(x, y)
		switch {
		case hasX && !hasY:
			order = 1
		case hasY && !hasX:
			order = -1
		case r.Numeric:
			order = naiveNumber(x).Cmp(naiveNumber(y))
		}
		if r.Reverse {
			order = -order
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

func randomFields(random *rand.Rand) Fields {
	f := Fields{Separator: []byte([]string{"\t", "::", "."}[random.IntN(3)])}
	for range 1 + random.IntN(3) {
		f.Ranges = append(f.Ranges, Range{
			StartField: 1 + random.IntN(3), StartChar: 1 + random.IntN(2)*random.IntN(4),
			EndField: random.IntN(4), EndChar: random.IntN(2) * random.IntN(5),
			Numeric: random.IntN(2) == 0, Reverse: random.IntN(2) == 0,
		})
	}
	return f
}

func randomKeys(random *rand.Rand, separator []byte, extra ...string) (keys []string) {
	parts := append([]string{
		string(separator), string(separator), "0", "0", "1", "9", "12", "-", ".", " ", "a", "\x00", "\x01", "\x02", "\x03",
		"abcdefgh", "9876543", "/", ":", strings.Repeat("7", 124), "é",
	}, extra...)
	for range 24 {
		var key strings.Builder
		for range random.IntN(8) {
			key.WriteString(parts[random.IntN(len(parts))])
		}
		keys = append(keys, key.String())
	}
	return keys
}

func TestSortKeysOrderAsTheNaiveComparator(t *testing.T) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 1))
		fields := randomFields(random)
		keys := randomKeys(random, fields.Separator, "\xff")
		var encoded record.Batch
		(*FieldOrder)(&fields).Encode(&encoded, batchOf(keys...))
		for i, a := range keys {
			for j, b := range keys[:i] {
				got := bytes.Compare(encoded.Key(encoded.Spans[i]), encoded.Key(encoded.Spans[j]))
				if want := naiveCompare(fields, a, b); got != want {
					t.Fatalf("seed %d, %+v: %q against %q gives %d, want %d", seed, fields, a, b, got, want)
				}
			}
		}
	}
}

func naiveHash(hash int32, text string) int32 {
	for _, c := range []byte(text) {
		hash = 31*hash + int32(int8(c))
	}
	return hash
}

func TestPartitionersAgreeWithJavaArithmetic(t *testing.T) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 2))
		fields, reduces := randomFields(random), 1+random.Int32N(1000)
		keys := randomKeys(random, fields.Separator, "配置")
		whole, ranged := make([]uint32, len(keys)), make([]uint32, len(keys))
		HashPartitioner{Reduces: uint32(reduces)}.Partition(whole, batchOf(keys...))
		(&FieldPartitioner{Fields: fields, Reduces: uint32(reduces)}).Partition(ranged, batchOf(keys...))
		for i, key := range keys {
			var hash int32
			for _, r := range fields.Ranges {
				field, _ := naiveRange(key, string(fields.Separator), r)
				hash = naiveHash(hash, field)
			}
			if int32(whole[i]) != naiveHash(1, key)&0x7fffffff%reduces || int32(ranged[i]) != hash&0x7fffffff%reduces {
				t.Fatalf("seed %d, %+v: %q goes to %d and %d", seed, fields, key, whole[i], ranged[i])
			}
		}
	}
}

func TestInvalidUTF8IsReplacedAsInJava(t *testing.T) {
	for text, want := range map[string]string{
		"a\xffb": "a?b", "\xff\xfe": "??", "\xe9\x85a": "?a", "\xf0\x9f\x98": "?", "\xed\xa0\x80": "?",
		"\xc0\x80": "??", "\xe0\x80\x80": "???", "\xed\xa0a": "?a",
	} {
		if got := string(appendAsJavaDecodes(nil, []byte(text))); got != strings.ReplaceAll(want, "?", "\ufffd") {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestParseRanges(t *testing.T) {
	for options, want := range map[string]string{
		"":                   "[] []",
		"-rn":                "[{1 1 0 0 true true}] []",
		"-k 2 -r -k3.2n,4.5": "[{2 1 0 0 false true} {3 2 4 5 true false}] []",
		"-k1,1 -t, -f":       "[{1 1 1 0 false false}] [-t, -f]",
	} {
		ranges, ignored, err := ParseRanges(options)
		if got := fmt.Sprint(ranges, ignored); err != nil || got != want {
			t.Errorf("%q: got %s, %v", options, got, err)
		}
	}
	if i := slices.IndexFunc([]string{"-kx", "-k1,", "-k1g", "-k1.0", "-k1,1,1"}, func(options string) bool {
		_, _, err := ParseRanges(options)
		return err == nil
	}); i >= 0 {
		t.Errorf("bad options %d were accepted", i)
	}
}
