package jobtracker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/protocol"
)

// eventLog is the scheduler's decisions, a line each, in a file for each day.
type eventLog struct {
	dir   string
	lines *protocol.Outbox[string]
}

func newEventLog(s *conf.Settings) (*eventLog, error) {
	logDir, err := plan.ResolveLogDir(s)
	l := &eventLog{dir: filepath.Join(logDir, "fairscheduler"), lines: protocol.NewOutbox[string]()}
	if err == nil {
		err = os.MkdirAll(l.dir, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot keep the log that %s asks for: %w", conf.EventLog.Name(), err)
	}
	return l, nil
}

// add does nothing to a nil log.
func (l *eventLog) add(name, format string, args ...any) {
	if l != nil {
		l.lines.Post(time.Now().UTC().Format("2006-01-02T15:04:05.000Z") + "\t" + name + "\t" + fmt.Sprintf(format, args...) + "\n")
	}
}

// write lasts until ctx ends. Lines that cannot be written are dropped.
func (l *eventLog) write(ctx context.Context, log *slog.Logger) {
	context.AfterFunc(ctx, l.lines.Close)
	failing := false
	_ = l.lines.Drain(func(lines []string) error {
		file, err := os.OpenFile(filepath.Join(l.dir, lines[0][:len(time.DateOnly)]+".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err == nil {
			_, err = file.WriteString(strings.Join(lines, ""))
			err = errors.Join(err, file.Close())
		}
		if err != nil && !failing {
			log.Error("cannot write the scheduler's event log", "cause", err.Error())
		}
		failing = err != nil
		return nil
	})
}
