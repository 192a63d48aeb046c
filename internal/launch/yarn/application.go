package yarn

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/pause"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// Application is the client's hold on what it has submitted.
type Application struct {
	*Launcher
	// JobTracker is the address that takes jobs.
	JobTracker string

	id        string
	staging   vfs.Path
	submitted bool
	connected time.Time
	hangUp    func() // nil until there is a lifeline
	released  atomic.Bool
	ended     chan error
}

const (
	// endPatience is how long an application has to end by itself, and then again once it is killed.
	endPatience = 20 * time.Second
	// managerPatience is how long a ResourceManager may be away, as it is when another takes over.
	managerPatience = 2 * time.Minute
	// quietWait is how long a wait for containers goes without a word.
	quietWait = 5 * time.Second

	shortestPause = 10 * time.Millisecond
)

// pauseAfter makes a long wait ask less and less often.
func pauseAfter(began time.Time) time.Duration { return shortestPause + time.Since(began)/20 }

// watch asks for reports until one is enough.
func (a *Application) watch(ctx context.Context, enough func(appReport) bool) (appReport, error) {
	for began, heard := time.Now(), time.Now(); ; {
		report, err := a.rest.report(ctx, a.id)
		if err == nil {
			heard = time.Now()
		}
		if err == nil && enough(report) || time.Since(heard) > managerPatience {
			return report, err
		}
		if pause.For(ctx, min(pauseAfter(began), 5*time.Second)) != nil {
			return report, context.Cause(ctx)
		}
	}
}

func (a *Application) describeEnd(report appReport) error {
	return fmt.Errorf("YARN's %s has ended as %s: %s", a.id, report.FinalStatus, strings.TrimSpace(report.Diagnostics))
}

// connect waits for the ApplicationMaster, and opens the lifeline.
func (a *Application) connect(ctx context.Context, credential *auth.Credential) error {
	began, said := time.Now(), false
	report, err := a.watch(ctx, func(report appReport) bool {
		if !said && report.State == "ACCEPTED" && time.Since(began) > quietWait {
			a.say(fmt.Sprintf("Waiting for YARN to start %s. %s", a.id, report.Diagnostics))
			said = true
		}
		return report.isOver() || report.State == "RUNNING"
	})
	if err != nil {
		return err
	} else if report.isOver() {
		return a.describeEnd(report)
	}
	line, err := openLifeline(ctx, report.AMRPCAddress, credential)
	if err != nil {
		return fmt.Errorf("cannot reach the ApplicationMaster at %s: %w", report.AMRPCAddress, err)
	}
	a.JobTracker, a.hangUp, a.connected = line.jobTracker, line.hangUp, time.Now()
	go func() {
		defer close(a.ended)
		if line.relay(a.say); a.released.Load() {
			return
		}
		if report, err := a.awaitEnd(); err == nil {
			a.ended <- a.describeEnd(report)
		} else {
			a.ended <- fmt.Errorf("lost the connection to the ApplicationMaster of %s", a.id)
		}
	}()
	return nil
}

func (a *Application) awaitEnd() (appReport, error) {
	ctx, cancel := context.WithTimeout(context.Background(), endPatience)
	defer cancel()
	return a.watch(ctx, appReport.isOver)
}

// Ended gives the reason once the application has ended without Release.
func (a *Application) Ended() <-chan error { return a.ended }

// Release ends the application, and removes its files.
func (a *Application) Release() {
	a.released.Store(true)
	defer func() {
		if err := a.staging.FS.RemoveAll(a.staging.Name); err != nil && !vfs.IsAbsent(err) {
			a.say(fmt.Sprint("Could not remove the staged files: ", err))
		}
	}()
	if a.hangUp != nil {
		a.hangUp()
		if _, err := a.awaitEnd(); err == nil {
			return
		}
	}
	if !a.submitted {
		return
	}
	err := a.rest.kill(context.Background(), a.id)
	if err == nil {
		_, err = a.awaitEnd()
	}
	if err != nil {
		a.say(fmt.Sprintf("YARN has yet to confirm the end of %s (%v); check with yarn application -list.", a.id, err))
	}
}

// Waiting says why no TaskTracker has joined, once that is worth saying.
func (a *Application) Waiting(context.Context) (string, error) {
	if time.Since(a.connected) < quietWait {
		return "", nil
	}
	return fmt.Sprintf("Waiting for YARN to grant and start the containers of %s.", a.id), nil
}
