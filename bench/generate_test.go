package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func generated(t *testing.T, generate generator, seed uint64, size int64) []byte {
	t.Helper()
	in := input{path: filepath.Join(t.TempDir(), "input"), generate: generate, seed: seed, size: size}
	if err := in.ensure(); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(in.path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestGeneratorsAreSeededAndShaped(t *testing.T) {
	const size, record = 20_000, `[ -~]{10}\t[ -~]{88}`
	for name, test := range map[string]struct {
		generate generator
		line     string
	}{
		"random":   {records(randomKeys), record},
		"sorted":   {records(sortedKeys), record},
		"reversed": {records(reversedKeys), record},
		"equal":    {records(equalKeys), record},
		"short":    {shortRecords(randomKeys), `[ -~]{10}\t\d{9}`},
		"events":   {events, `user[0-4]\d{5}\t\d{1,6}\t[ -~]{20}`},
		"urls":     {urls, regexp.QuoteMeta(urlPrefix[:32]) + `\w+/\w+/[\w-]+/item-\d+\.html\t\d+`},
		"prose":    {prose, `[a-z]+( [a-z]+)+`},
	} {
		t.Run(name, func(t *testing.T) {
			text := generated(t, test.generate, 1, size)
			if !bytes.Equal(text, generated(t, test.generate, 1, size)) {
				t.Error("one seed gave two inputs")
			}
			if bytes.Equal(text, generated(t, test.generate, 2, size)) {
				t.Error("two seeds gave one input")
			}
			if len(text) < size || len(text) > size+250 {
				t.Errorf("%d bytes, want %d rounded up to a line", len(text), size)
			}
			shape := regexp.MustCompile("^" + test.line + "\n$")
			for line := range bytes.Lines(text) {
				if !shape.Match(line) {
					t.Fatalf("%q does not match %s", line, shape)
				}
			}
		})
	}
}

func TestKeyOrders(t *testing.T) {
	lines := func(order keyOrder) [][]byte {
		return slices.Collect(bytes.Lines(generated(t, records(order), 1, 100_001)))
	}
	reversed := lines(reversedKeys)
	slices.Reverse(reversed)
	if !slices.IsSortedFunc(lines(sortedKeys), byKey) || !slices.IsSortedFunc(reversed, byKey) {
		t.Error("sorted or reversed keys are out of order")
	}
	if slices.IsSortedFunc(lines(randomKeys), byKey) {
		t.Error("random keys are sorted")
	}
}

func TestOneKeyHasDistinctValues(t *testing.T) {
	const count = 10_000
	keys, values := map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(string(generated(t, shortRecords(equalKeys), 1, count*shortRecordBytes))) {
		key, value, _ := strings.Cut(line, "\t")
		keys[key], values[value] = true, true
	}
	if len(keys) != 1 || len(values) != count {
		t.Errorf("%d keys and %d values, want 1 and %d", len(keys), len(values), count)
	}
}
