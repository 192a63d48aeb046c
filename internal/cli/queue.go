package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/howdah-mr/howdah/internal/cli/option"
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/jobshell"
	"github.com/howdah-mr/howdah/internal/launch/cluster"
	"github.com/howdah-mr/howdah/internal/protocol"
)

func newQueueCommand() *cobra.Command {
	return newRemoteCommand("queue", "Show a cluster's queues", []action{
		{Name: "list", Help: "show every queue", run: listQueues},
		{
			Name: "info", Arg: "QUEUE", Help: "show one queue", run: describeQueue,
			modifiers: []option.Option{{Name: "showJobs", Help: "with -info, list the unfinished jobs that you may view"}},
		},
		{Name: "showacls", Help: "show what you may do in each queue", run: showQueueACLs},
	})
}

func getQueues(r *remote) (*protocol.Queues, error) {
	return call(r, protocol.GetQueues, protocol.QueueQuery{User: os.Getenv(cluster.ProxyUserVariable)})
}

func printQueue(r *remote, q protocol.Queue) {
	state := "running"
	if q.Stopped {
		state = "stopped"
	}
	r.print("======================\nQueue Name : %s \nQueue State : %s \nScheduling Info : Unfinished jobs: %d \n", q.Name, state, q.Unfinished)
}

func listQueues(r *remote, _ string) error {
	answer, err := getQueues(r)
	if err != nil {
		return err
	}
	for _, q := range answer.Queues {
		printQueue(r, q)
	}
	return nil
}

func describeQueue(r *remote, name string) error {
	answer, err := getQueues(r)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(answer.Queues, func(q protocol.Queue) bool { return q.Name == name })
	if i < 0 {
		r.print("Queue %q does not exist.\n", name)
		return exitWith(jobshell.Failed)
	}
	printQueue(r, answer.Queues[i])
	if !r.Has("showJobs") {
		return nil
	}
	all, err := openJobs(r.settings, true)
	if err != nil {
		return err
	}
	jobs := queuedJobs{all, name}
	return exitWith(jobshell.Shell{Jobs: jobs, Program: "howdah queue", Stdout: r.out, Stderr: os.Stderr}.Run(r.ctx, []string{"-list"}))
}

// queuedJobs lists only those of one queue.
type queuedJobs struct {
	jobshell.Jobs
	queue string
}

func (q queuedJobs) List(ctx context.Context, all bool) ([]*history.Record, error) {
	records, err := q.Jobs.List(ctx, all)
	return slices.DeleteFunc(records, func(r *history.Record) bool { return r.Queue != q.queue }), err
}

func showQueueACLs(r *remote, _ string) error {
	answer, err := getQueues(r)
	if err != nil {
		return err
	}
	var rows []string
	for _, q := range answer.Queues {
		var operations []string
		if q.MayAdminister {
			operations = append(operations, "administer-jobs")
		}
		if q.MaySubmit {
			operations = append(operations, "submit-job")
		}
		if operations != nil {
			rows = append(rows, q.Name+"  "+strings.Join(operations, ",")+"\n")
		}
	}
	if rows == nil {
		r.print("User %s does not have access to any queue. \n\n", answer.User)
	} else {
		r.print("Queue acls for user :  %s\n\nQueue  Operations\n=====================\n%s", answer.User, strings.Join(rows, ""))
	}
	return nil
}
