package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/cli/foreground"
	"github.com/howdah-mr/howdah/internal/cli/option"
	"github.com/howdah-mr/howdah/internal/launch"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/report"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// submitForConsole is "howdah streaming" in protocol.SubmitRole. It answers as soon as the job has started.
func submitForConsole() int {
	herald := &herald{Reporter: report.NewPlain(io.Discard, 0)}
	return foreground.Run(func(ctx context.Context) error {
		err := herald.submit(ctx)
		if err != nil {
			herald.answer(protocol.Submitted{Problem: err.Error()})
		}
		return err
	})
}

// herald is a reporter that tells only of a job's start.
type herald struct {
	report.Reporter
	// standing says that the job needs nothing more of this process once it has started.
	standing bool
	answered bool
}

func (h *herald) submit(ctx context.Context) error {
	var command protocol.Command
	if err := protocol.NewDecoder(os.Stdin).Decode(&command); err != nil {
		return err
	}
	if command.Dir != "" {
		if err := os.Chdir(command.Dir); err != nil {
			return errors.New("cannot enter the working directory: " + err.Error())
		}
	}
	if command.Credential != nil {
		credential, err := auth.Parse(command.Credential)
		if err != nil {
			return err
		}
		ctx, command.Args = launch.WithCredential(ctx, credential), append(command.Args, "-jt="+credential.Address)
	}
	parsed, err := option.Parse(streamingOptions, command.Args)
	if err != nil {
		return err
	}
	step := launch.Step{Plan: func(id tracker.JobID, _ [][]vfs.Input) (*plan.Job, error) {
		job, err := planStreaming(parsed, id)
		h.standing = err == nil && job.Venue.Standing
		if err == nil && !h.standing && command.Credential != nil {
			return nil, errors.New("a job from a JobTracker's console runs on that cluster, but its properties send it elsewhere")
		}
		return job, err
	}}
	_, err = launch.Run(ctx, []launch.Step{step}, func(time.Duration) report.Reporter { return h })
	return err
}

func (h *herald) Started(job report.JobInfo) {
	if h.answer(protocol.Submitted{Job: job.ID}) && h.standing {
		os.Exit(0)
	}
}

// answer reports whether it was heard.
func (h *herald) answer(answer protocol.Submitted) bool {
	first := !h.answered
	h.answered = true
	return first && protocol.NewEncoder(os.Stdout).Encode(answer) == nil
}
