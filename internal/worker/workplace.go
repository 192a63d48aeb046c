package worker

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/proc"
	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/scratch"
	"github.com/howdah-mr/howdah/internal/ship"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// workplaces makes the directories and environments in which commands run.
type workplaces struct {
	job          *plan.Job
	dirs         []string
	shipped      string // holds the job's copy of each shipped file
	tmpDir       string
	environments [2]environment // by tracker.Kind
	guard        *proc.Guard
	warnings     []string
}

func newWorkplaces(ctx context.Context, job *plan.Job, dirs []string, guard *proc.Guard) (*workplaces, error) {
	w := &workplaces{
		job: job, dirs: dirs, guard: guard,
		shipped: filepath.Join(dirs[0], "shipped"), tmpDir: conf.TaskTmpDir.Get(job.Settings),
	}
	if len(job.Shipped) > 0 {
		if err := ship.Localize(ctx, job.Shipped, w.shipped); err != nil {
			return nil, err
		}
	}
	shared := filepath.Join(dirs[0], "work")
	if err := os.Mkdir(shared, 0o777); err != nil {
		return nil, err
	}
	conf.JobLocalDir.Force(job.Settings, shared)
	job.ListShipped(conf.LocalCacheFiles, conf.LocalCacheArchives, func(item ship.Item) string {
		return filepath.Join(w.shipped, item.Name)
	})
	var properties []string
	properties, w.warnings = job.Settings.Environment()
	for kind := range w.environments {
		w.environments[kind] = newEnvironment(job, tracker.Kind(kind), properties)
	}
	return w, nil
}

// workplace is one attempt's, made only if a command needs it.
type workplace struct {
	prepare func() (program.Workplace, error)
	dir     string // empty until it is made
}

func (w *workplaces) lazily(id tracker.AttemptID, outputDir vfs.Path) *workplace {
	p := &workplace{}
	p.prepare = sync.OnceValues(func() (program.Workplace, error) {
		// A retry goes to the next disk.
		p.dir = filepath.Join(w.dirs[(id.Task.Index+id.Number)%len(w.dirs)], id.String())
		facts := attemptFacts{id: id, dir: p.dir, tmpDir: w.tmpDir, outputURI: outputDir.URI()}
		if !filepath.IsAbs(facts.tmpDir) {
			facts.tmpDir = filepath.Join(p.dir, facts.tmpDir)
		}
		if id.Task.Kind == tracker.Map {
			facts.split = &w.job.Splits[id.Task.Index]
			facts.inputURI = facts.split.File.Path.URI()
		}
		if err := w.furnish(p.dir, facts.tmpDir); err != nil {
			return program.Workplace{}, fmt.Errorf("cannot prepare the task's directory: %w", err)
		}
		return program.Workplace{Dir: p.dir, Env: w.environments[id.Task.Kind].with(facts), Guard: w.guard}, nil
	})
	return p
}

func (w *workplaces) furnish(dir, tmpDir string) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	for _, item := range w.job.Shipped {
		if err := os.Symlink(filepath.Join(w.shipped, item.Name), filepath.Join(dir, item.Name)); err != nil {
			return err
		}
	}
	return os.MkdirAll(tmpDir, 0o777)
}

func (p *workplace) release() {
	if p.dir != "" {
		_ = scratch.RemoveAll(p.dir) // what resists is reported when the job's scratch space goes
	}
}
