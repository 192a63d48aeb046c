package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/blob"
	"github.com/howdah-mr/howdah/internal/commit"
	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/proc"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/scratch"
	"github.com/howdah-mr/howdah/internal/ship"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// ProxyUserVariable names the user to act for, as it does for Hadoop.
const ProxyUserVariable = "HADOOP_PROXY_USER"

// prepare sends the JobTracker the job's files, and returns the job for it.
func (c *Cluster) prepare(ctx context.Context, job *plan.Job, paperwork protocol.Paperwork, output *commit.Output, earlier []string) (_ *protocol.Job, err error) {
	s := job.Settings
	recipe, settings := job.Recipe()
	submission := &protocol.Job{
		Version: protocol.Version, Spec: job.Spec(), Nonce: rand.Text(), Name: job.Name, Settings: settings,
		Budgets: job.Budgets(), Interim: job.Interim, Inputs: someInputs(job), ClientHost: history.ThisMachine(),
		Paperwork: paperwork,
	}
	if !c.Private {
		submission.User = os.Getenv(ProxyUserVariable)
	}
	if submission.Output, err = output.Ticket(earlier); err != nil {
		return nil, err
	}
	sources := map[protocol.Blob]vfs.Path{}
	if len(job.Shipped) > 0 {
		space, err := scratch.Open(scratch.For(s, job.ID.String()))
		if err != nil {
			return nil, err
		}
		defer func() { _ = space.Close() }() // otherwise the next job removes it
		for _, item := range job.Shipped {
			packed, err := ship.Pack(ctx, item, space.Dirs()[0])
			if err != nil {
				return nil, err
			}
			b, err := sum(ctx, packed.Source)
			if err != nil {
				return nil, fmt.Errorf("cannot ship %s: %w", item.Source, err)
			}
			submission.Files, sources[b] = append(submission.Files, b), packed.Source
			recipe.Shipped = append(recipe.Shipped, plan.FoundItem{URI: item.Source.URI(), Name: item.Name, File: packed.Source.Base(), Archive: packed.Archive})
		}
	}
	if recipe.Go != nil {
		if !recipe.Go.Served {
			return nil, fmt.Errorf("a cluster runs the job %s in copies of this program, so main must begin by giving howdah.Serve that very job, not one of the same name that is built apart", recipe.Go.Job)
		}
		program, err := thisProgram()
		if err != nil {
			return nil, fmt.Errorf("cannot ship this program: %w", err)
		}
		submission.Program, submission.Platform, sources[program.Blob] = &program.Blob, protocol.Platform, program.path
	}
	if submission.Recipe, err = (protocol.Codec{}).Marshal(recipe); err != nil {
		return nil, err
	}
	// This is also the first call, which is not tried again: the address may be wrong.
	missing, err := protocol.MissingBlobs.Call(ctx, c.Client, &protocol.Upload{User: submission.User, Blobs: submission.Blobs()})
	if err != nil {
		return nil, err
	}
	for _, b := range slices.Compact(missing.Blobs) {
		if err := c.upload(ctx, submission.User, b, sources[b]); err != nil {
			return nil, fmt.Errorf("cannot ship %s: %w", sources[b], err)
		}
	}
	return submission, handOver(submission)
}

// handOver gives the output to the user whom root acts for. Nobody else can, and
// the TaskTrackers will say so if the user cannot write there.
func handOver(submission *protocol.Job) error {
	if submission.User == "" || os.Geteuid() != 0 {
		return nil
	}
	account, err := auth.SystemAccount(submission.User)
	if err == nil {
		err = submission.Output.GiveTo(int(account.UID), int(account.GID))
	}
	if err != nil {
		return fmt.Errorf("cannot give the output to %s: %w", submission.User, err)
	}
	return nil
}

// someInputs picks files from all over the job's input.
func someInputs(job *plan.Job) (files []protocol.File) {
	const perFeed = 32
	for _, feed := range job.Feeds {
		for i := 0; i < len(feed.Files); i += len(feed.Files)/perFeed + 1 {
			if path, onDisk := feed.Files[i].Path.OnDisk(); onDisk {
				files = append(files, protocol.File{Path: path.Name, Size: feed.Files[i].Size})
			}
		}
	}
	return files
}

func sum(ctx context.Context, path vfs.Path) (b protocol.Blob, err error) {
	if info, err := vfs.Stat(path); err == nil && info.Size() > protocol.LargestBlob {
		return b, fmt.Errorf("it has %d bytes, and a cluster takes at most %d GiB; have tasks read it where it is", info.Size(), protocol.LargestBlob>>30)
	}
	file, err := path.FS.Open(path.Name)
	if err != nil {
		return b, err
	}
	b.Digest, b.Size, err = blob.Sum(interruptible{ctx, file})
	return b, errors.Join(err, file.Close())
}

// interruptible lets a signal end the reading of a large file.
type interruptible struct {
	ctx    context.Context
	source io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := context.Cause(r.ctx); err != nil {
		return 0, err
	}
	return r.source.Read(p)
}

type program struct {
	protocol.Blob
	path vfs.Path
}

var thisProgram = sync.OnceValues(func() (p program, err error) {
	p.path.FS = vfs.Local{}
	if p.path.Name, err = proc.Executable(); err == nil {
		p.Blob, err = sum(context.Background(), p.path)
	}
	return p, err
})

func (c *Cluster) upload(ctx context.Context, user string, b protocol.Blob, source vfs.Path) error {
	if source.FS == nil {
		return errors.New("the JobTracker asked for a file that the job does not have")
	}
	file, err := source.FS.Open(source.Name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	ctx, cancel := context.WithTimeout(ctx, protocol.BlobTimeout(b.Size))
	defer cancel()
	return c.Client.PutBlob(ctx, user, b, io.LimitReader(file, b.Size))
}
