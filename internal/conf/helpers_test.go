package conf

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A fataler is a test, a benchmark or a rapid check.
type fataler interface {
	Helper()
	Fatal(...any)
}

func environment(pairs ...string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		for _, pair := range pairs {
			if value, found := strings.CutPrefix(pair, name+"="); found {
				return value, true
			}
		}
		return "", false
	}
}

// load adds each "name=value" to the sources as a -D. The environment is empty
// unless the sources have one.
func load(t fataler, sources Sources, defines ...string) *Settings {
	t.Helper()
	if sources.LookupEnv == nil {
		sources.LookupEnv = environment()
	}
	for _, text := range defines {
		assignment, err := ParseAssignment(text, "-D")
		if err != nil {
			t.Fatal(err)
		}
		sources.Assignments = append(sources.Assignments, assignment)
	}
	s, err := Load(sources)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func define(t fataler, defines ...string) *Settings {
	t.Helper()
	return load(t, Sources{}, defines...)
}

// inDirWith runs the rest of a test in a new directory that has these files.
func inDirWith(t testing.TB, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// siteXML writes each "name=value" as a property, the first on line 2. Anything
// that starts with "<" is copied as it is.
func siteXML(items ...string) string {
	lines := []string{"<configuration>"}
	for _, item := range items {
		if name, value, _ := strings.Cut(item, "="); !strings.HasPrefix(item, "<") {
			item = fmt.Sprintf("<property><name>%s</name><value>%s</value></property>", name, value)
		}
		lines = append(lines, item)
	}
	return strings.Join(append(lines, "</configuration>\n"), "\n")
}

func wantValues(t *testing.T, s *Settings, pairs ...string) {
	t.Helper()
	for _, pair := range pairs {
		name, want, _ := strings.Cut(pair, "=")
		if got := s.resolve(name).value; got != want {
			t.Errorf("%s = %q, want %q", name, got, want)
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error %q lacks %q", err, part)
		}
	}
}
