package conf

import "testing"

func TestPrioritiesReadAsTheyAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"very_low": "VERY_LOW", "2500": "LOW", "default": "NORMAL", "0": "NORMAL", " HIGH ": "HIGH", "10000": "VERY_HIGH", "5001": "5001",
		"": "", " ": "", "10001": "", "URGENT": "",
	} {
		if level, ok := ParsePriority(text); ok != (want != "") || ok && PriorityName(level) != want {
			t.Errorf("%q: got %d, %t; want %q", text, level, ok, want)
		}
	}
}
