// Package howdahtest runs jobs inside unit tests, on input given as strings.
//
// The job runs on the real engine. If it has a combiner or a fold, it runs again
// with none, and with the values of each key combined in other groupings. The
// test fails if any of those changes the result.
package howdahtest

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah"
	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/launch"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// Result is what a job did.
type Result struct {
	howdah.Report
	// Lines are those of the part files, in order, without their line ends.
	Lines []string
	// Files holds every file of the output but _SUCCESS, by its path in the directory.
	Files map[string]string
}

// Run runs a job, and fails the test if the job fails. Each input is the content
// of a file, named input0, input1 and so on, that is one of its INPUT arguments.
// Settings and side files come from the job; site files are not read.
func Run(t testing.TB, job howdah.Job, inputs ...string) Result {
	t.Helper()
	prefix := cmp.Or(job.Settings[conf.PartPrefix.Name()], conf.PartPrefix.DefaultText())
	return checked(t, job, inputs, func(ctx context.Context, options howdah.Options) (result Result, text []string, err error) {
		if result.Report, err = howdah.Run(ctx, job, options); err != nil {
			return result, nil, err
		}
		if result.Files, err = readFiles(strings.TrimPrefix(options.Output, "file://")); err != nil {
			return result, nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(result.Files)) {
			for line := range strings.Lines(result.Files[name]) {
				line = strings.TrimSuffix(line, "\n")
				text = append(text, line)
				if isPart(name, prefix) {
					result.Lines = append(result.Lines, line)
				}
			}
		}
		return result, text, nil
	})
}

// Collect is [Run] for a job whose Result is a *howdah.Pairs[K, V]. It returns the pairs.
func Collect[K, V any](t testing.TB, job howdah.Job, inputs ...string) []howdah.Pair[K, V] {
	t.Helper()
	return checked(t, job, inputs, func(ctx context.Context, options howdah.Options) (pairs []howdah.Pair[K, V], text []string, err error) {
		pairs, _, err = howdah.Collect[K, V](ctx, job, options)
		for _, pair := range pairs {
			text = append(text, fmt.Sprintf("%+v\t%+v", pair.Key, pair.Value))
		}
		return pairs, text, err
	})
}

// checked returns the result of run, once it has compared its text under each way to combine.
func checked[R any](t testing.TB, job howdah.Job, inputs []string, run func(context.Context, howdah.Options) (R, []string, error)) R {
	t.Helper()
	dir := t.TempDir()
	options := howdah.Options{Settings: map[string]string{
		conf.TmpDir.Name(): filepath.Join(dir, "tmp"), conf.StateDir.Name(): filepath.Join(dir, "state"),
	}}
	for i, content := range inputs {
		path := filepath.Join(dir, fmt.Sprint("input", i))
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		options.Inputs = append(options.Inputs, "file://"+vfs.EscapeGlob(path))
	}
	runs := 0
	runWith := func(when string, rewrite func(*plan.Job)) (R, []string) {
		t.Helper()
		runs++
		options.Output = "file://" + filepath.Join(dir, fmt.Sprint("output", runs))
		result, text, err := run(launch.WithTest(t.Context(), rewrite), options)
		if err != nil {
			t.Fatalf("the job %s failed%s: %v", job.Name, when, err)
		}
		return result, text
	}

	combines := false
	result, normal := runWith("", func(j *plan.Job) { combines = combines || j.Combines() })
	if !combines {
		return result
	}
	_, want := runWith(" without its combiner", func(j *plan.Job) { j.TakeCombiner() })
	compare := func(when string, got []string) {
		t.Helper()
		if difference := firstDifference(got, want); difference != "" {
			t.Fatalf("the combiner or fold of the job %s changes its result%s:\n%s", job.Name, when, difference)
		}
	}
	compare("", normal)
	for _, way := range groupings {
		_, got := runWith(way.when, func(j *plan.Job) {
			if combiner := j.TakeCombiner(); combiner != nil {
				j.Combiner = regrouping{combiner, way.inFirst}
			}
		})
		compare(way.when, got)
	}
	return result
}

// isPart tells part-00000 from a named output's name-r-00000.
func isPart(name, prefix string) bool {
	number, found := strings.CutPrefix(name, prefix+"-")
	return found && number != "" && '0' <= number[0] && number[0] <= '9'
}

func readFiles(dir string) (map[string]string, error) {
	files, root := map[string]string{}, os.DirFS(dir)
	return files, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == "_SUCCESS" {
			return err
		}
		content, err := fs.ReadFile(root, name)
		files[name] = string(content)
		return err
	})
}
