package howdah

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/howdah-mr/howdah/internal/program/gofunc"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// Task is one attempt at a map or a reduce, as a [Records.MapTask] or [Pairs.ReduceTask] sees it.
// Context, Setting, Log, SetStatus, Progress and a Counter's Add may be called from any
// goroutine.
type Task struct {
	call     *gofunc.Call
	counters map[[2]string]*Counter
	outputs  map[string]any // each a func(K, V)
}

// Context is cancelled when the attempt is over, or must stop.
func (t *Task) Context() context.Context { return t.call.Context }

// ID returns the attempt's id, as in attempt_1700000000000_0001_m_000003_0.
func (t *Task) ID() string { return t.call.Attempt.ID }

// Index returns the task's number among the maps or the reduces, counting from 0.
func (t *Task) Index() int { return t.call.Attempt.Index }

// Setting returns the value of a property, with its variables expanded. It is
// empty if the property is not set, or holds a secret such as a password.
func (t *Task) Setting(name string) string { return t.call.Setting(name) }

// Place returns the file of the record that a map is on, and the record's offset
// in it. In a compressed file the offset counts decoded bytes. Outside a map's
// loop the file is empty.
func (t *Task) Place() (file string, offset int64) {
	place, _ := t.call.Place()
	return place.File, place.Offset
}

// Log returns the logger of the attempt's syslog file, under hadoop.log.dir. Its
// level is mapreduce.map.log.level or mapreduce.reduce.log.level. Logging is not [Task.Progress].
func (t *Task) Log() *slog.Logger { return t.call.Attempt.Logger() }

// SetStatus sets the line shown beside the attempt's progress.
func (t *Task) SetStatus(status string) {
	t.call.Attempt.SetStatus(status)
	t.Progress()
}

// Progress says that the task is alive. One that neither takes a record or key,
// counts nor calls this for mapreduce.task.timeout fails. Emitting shows life only
// once a batch is full.
func (t *Task) Progress() { t.call.Attempt.Advanced() }

// SideFile returns the local path of a side file, or of a file in an archive, by
// the name it was shipped under. Tasks share the file, and must not change it.
func (t *Task) SideFile(name string) (string, error) {
	dir, err := t.call.Dir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err != nil || !filepath.IsLocal(name) {
		return "", fmt.Errorf("the job has no side file named %s; add it to the job's Files, or give -files", name)
	}
	return path, nil
}

// Counter is a total that the job reports. Only attempts that succeed add to it.
type Counter struct {
	task  *Task
	total atomic.Int64
}

// Counter returns the counter of this group and name.
func (t *Task) Counter(group, name string) *Counter {
	if c := t.counters[[2]string{group, name}]; c != nil {
		return c
	}
	if t.counters == nil {
		t.counters = map[[2]string]*Counter{}
	}
	c := &Counter{task: t}
	t.counters[[2]string{group, name}] = c
	t.call.AddCounter(group, name, c.total.Load)
	return c
}

// Add adds to the counter.
func (c *Counter) Add(amount int64) {
	c.total.Add(amount)
	c.task.Progress()
}

// NamedOutput returns a function that emits to another file of the job's output,
// NAME-m-00000 for a map or NAME-r-00000 for a reduce, whichever step the task is
// of; a step's numbers follow on from those of the steps before it. The file is
// made if it gets a record, and committed with the job. A name may have folders,
// as in "errors/parse"; one that would leave the output directory or be hidden in
// it fails the task.
func NamedOutput[K, V any](task *Task, name string) (emit func(K, V)) {
	fail := func(problem string) {
		task.call.Fail(&gofunc.RecordError{Problem: fmt.Sprintf("cannot write the named output %q: %s", name, problem)})
	}
	if known, found := task.outputs[name]; found {
		emit, sameTypes := known.(func(K, V))
		if !sameTypes {
			fail(fmt.Sprintf("it has been used as a %T", known))
		}
		return emit
	}
	for element := range strings.SplitSeq(name, "/") {
		if !vfs.IsPlainName(element) {
			fail("no part of the name may be empty, or start with a dot or an underscore")
		}
	}
	form, err := formOf[K, V]()
	if err != nil {
		fail(err.Error())
	}
	out, err := task.call.NamedOutput(name, form)
	if err != nil {
		task.call.Fail(err)
	}
	emit = emitTo[K, V](out, form)
	if task.outputs == nil {
		task.outputs = map[string]any{}
	}
	task.outputs[name] = emit
	return emit
}
