package worker

import (
	"os"
	"path/filepath"
	"testing"
)

func TestNoAttemptSeesWhatAnotherLeft(t *testing.T) {
	write := func(name string) func(string) error {
		return func(dir string) error { return os.WriteFile(filepath.Join(dir, name), nil, 0o600) }
	}
	for name, use := range map[string]func(dir string) error{
		"nothing":        func(string) error { return nil },
		"a file":         write("left"),
		"a file between": write("a/left"),
		"a temporary":    write("a/tmp/left"),
		"a lost link":    func(dir string) error { return os.Remove(filepath.Join(dir, "script")) },
		"a mode":         func(dir string) error { return os.Chmod(dir, 0o500) },
	} {
		k := &disk{root: t.TempDir(), links: []string{"/shipped/script"}, tmpDir: "a/tmp"}
		first, err := k.newDir("first")
		if err == nil {
			err = use(first.path)
		}
		if err != nil {
			t.Fatal(err)
		}
		first.release()
		if reused := len(k.spare) > 0; reused != (name == "nothing") {
			t.Errorf("%s: reused is %v", name, reused)
		}
		second, err := k.newDir("second")
		if err != nil {
			t.Fatal(err)
		}
		dirs, _ := os.ReadDir(k.root)
		entries, _ := os.ReadDir(second.path)
		temporaries, err := os.ReadDir(second.tmpPath())
		if err != nil || len(dirs) != 1 || len(entries) != 2 || len(temporaries) != 0 {
			t.Errorf("%s: found %v, %v and %v; error %v", name, dirs, entries, temporaries, err)
		}
	}
}
