package clients

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/howdah-mr/howdah/test/internal/harness"
)

// mrjob reads the log through a terminal, and one colour code loses it every counter.
func TestLogIsPlainOnATerminal(t *testing.T) {
	for _, start := range []string{"hadoop streaming", "howdah jar hadoop-streaming.jar"} {
		t.Run(start, func(t *testing.T) {
			dir := t.TempDir()
			site, err := harness.Configure(dir)
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, "in"), []byte("a\n"), 0o644)
			}
			if err != nil {
				t.Fatal(err)
			}
			job := exec.Command("sh", "-c", start+" -input in -output out -mapper cat")
			job.Dir, job.Env = dir, append(os.Environ(), site, "TERM=xterm")
			terminal, err := pty.Start(job)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = terminal.Close() }()
			screen, _ := io.ReadAll(terminal) // Linux ends it with EIO
			log := string(screen)
			if err := job.Wait(); err != nil || !strings.Contains(log, "INFO mapreduce.Job: Counters: ") || strings.Contains(log, "\x1b") {
				t.Errorf("the job ended with %v and logged %q", err, log)
			}
		})
	}
}
