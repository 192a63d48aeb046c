package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEachLibraryReadsWhatItWrote(t *testing.T) {
	dir := t.TempDir()
	text, packed, counts := filepath.Join(dir, "text"), filepath.Join(dir, "packed"), filepath.Join(dir, "counts")
	if err := os.WriteFile(text, []byte(strings.Repeat(tinyText, 5000)), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, c := range codecs {
		if err := errors.Join(c.compressFile(text, packed), c.countFile(packed, counts)); err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		if got, _ := os.ReadFile(counts); string(got) != "20000\t275000\n" {
			t.Errorf("%s counts %q", c.name, got)
		}
	}
}
