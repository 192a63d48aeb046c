package node

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/pause"
	"github.com/howdah-mr/howdah/internal/vfs"
)

const (
	spaceInterval = time.Second
	// diskPatience is how long a check may hang before its directory counts as failed.
	diskPatience = time.Minute
)

// Status is what the checks last found.
type Status struct {
	Unhealthy   string   // the reason, or "" for a healthy node
	LocalDirs   []string // those that can be written, as the settings spell them
	DirProblems []string // what is wrong with each of the others
	LowOnSpace  bool
	// KillForSpace asks for one DiskVictim each heartbeat while it lasts. Having
	// killed, a TaskTracker takes no work until it is idle.
	KillForSpace bool
}

// TakesWork reports whether the node may be given new attempts.
func (s Status) TakesWork() bool { return s.Unhealthy == "" && !s.LowOnSpace }

// A Monitor runs the health script and checks the local directories.
type Monitor struct {
	settings      *conf.Settings
	checkWritable func(s *conf.Settings, dir string) error
	freeBytes     func(dir string) int64
}

// NewMonitor returns a monitor that does nothing until Watch.
func NewMonitor(s *conf.Settings) *Monitor { return &Monitor{s, checkWritable, freeBytes} }

// Watch reports the status once every check has run, and then whenever it
// changes. A slow reader gets only the latest. The channel closes when ctx has
// ended and the script has been killed.
func (m *Monitor) Watch(ctx context.Context) <-chan Status {
	changes := make(chan Status)
	go m.run(ctx, changes)
	return changes
}

// A volume is what is known of one local directory.
type volume struct {
	index   int
	dir     string
	problem string
	free    int64
}

func (m *Monitor) run(ctx context.Context, changes chan<- Status) {
	defer close(changes)
	// Each check has its own goroutine, so that one that hangs delays no other.
	verdicts, findings := make(chan string), make(chan volume)
	dirs := conf.LocalDirs.Get(m.settings)
	for i, dir := range dirs {
		go m.watchVolume(ctx, volume{index: i, dir: dir}, findings)
	}
	go m.watchScript(ctx, verdicts)

	volumes := make([]volume, len(dirs))
	var verdict string
	var reported *Status
	for scriptRan := false; ; {
		status := m.judge(verdict, volumes)
		var news chan<- Status
		if scriptRan && !slices.Contains(volumes, volume{}) && !reflect.DeepEqual(&status, reported) {
			news = changes
		}
		select {
		case news <- status:
			reported = &status
		case found := <-findings:
			volumes[found.index] = found
		case latest, open := <-verdicts:
			if !open {
				return
			}
			verdict, scriptRan = latest, true
		}
	}
}

func (m *Monitor) judge(scriptVerdict string, volumes []volume) Status {
	status := Status{Unhealthy: scriptVerdict}
	var mostUsable, most int64
	for _, v := range volumes {
		most = max(most, v.free)
		if v.problem != "" {
			status.DirProblems = append(status.DirProblems, v.problem)
			continue
		}
		status.LocalDirs, mostUsable = append(status.LocalDirs, v.dir), max(mostUsable, v.free)
	}
	if len(status.LocalDirs) == 0 {
		reasons := append([]string{scriptVerdict, "no local directory is usable"}, status.DirProblems...)
		status.Unhealthy = strings.TrimSpace(strings.Join(reasons, "\n"))
		mostUsable = most // a disk may have failed its check because it is full
	}
	reached := func(floor conf.Property[int64]) bool {
		bytes := floor.Get(m.settings)
		return bytes > 0 && mostUsable <= bytes
	}
	status.KillForSpace = reached(conf.MinSpaceToRun)
	status.LowOnSpace = status.KillForSpace || reached(conf.MinSpaceToStart)
	return status
}

func (m *Monitor) watchScript(ctx context.Context, verdicts chan<- string) {
	defer close(verdicts)
	if conf.HealthScript.Get(m.settings) == "" {
		verdicts <- ""
		<-ctx.Done()
		return
	}
	for {
		if verdict := runHealthScript(ctx, m.settings); ctx.Err() == nil {
			verdicts <- verdict
		}
		if pause.For(ctx, conf.HealthScriptInterval.Get(m.settings)) != nil {
			return
		}
	}
}

func (m *Monitor) watchVolume(ctx context.Context, v volume, findings chan<- volume) {
	report := func(found volume) {
		select {
		case findings <- found:
		case <-ctx.Done():
		}
	}
	writeTicks := time.Tick(conf.VolumeCheckInterval.Get(m.settings))
	var spaceTicks <-chan time.Time
	if conf.MinSpaceToStart.Get(m.settings) > 0 || conf.MinSpaceToRun.Get(m.settings) > 0 {
		spaceTicks = time.Tick(spaceInterval)
	}
	for write := true; ; {
		checked := make(chan volume, 1)
		go func(v volume) { checked <- m.check(v, write) }(v)
		select {
		case v = <-checked:
		case <-time.After(diskPatience):
			v.problem = fmt.Sprintf("%s has not responded for %v", v.dir, diskPatience)
			report(v)
			v = <-checked
		}
		report(v)
		select {
		case <-writeTicks:
			write = true
		case <-spaceTicks:
			write = false
		case <-ctx.Done():
			return
		}
	}
}

func (m *Monitor) check(v volume, write bool) volume {
	if write {
		v.problem = ""
		if err := m.checkWritable(m.settings, v.dir); err != nil {
			v.problem = fmt.Sprintf("cannot write in %s: %v", v.dir, vfs.WithoutPath(err)) // the probe's name would make each failure look new
		}
	}
	v.free = m.freeBytes(v.dir)
	return v
}
