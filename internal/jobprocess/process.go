package jobprocess

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/fetch"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/proc"
	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/protocol"
	"github.com/howdah-mr/howdah/internal/scratch"
	"github.com/howdah-mr/howdah/internal/shuffle"
	"github.com/howdah-mr/howdah/internal/task"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/worker"
)

type process struct {
	protocol.Start
	recipe            plan.Recipe
	control, handOver *net.UnixConn
	orders            *cbor.Decoder
	reports           *protocol.Outbox[protocol.Report]

	// problem, if not nil, is why no task can run here.
	problem     error
	space       *scratch.Space
	worker      *worker.Job
	results     chan worker.Result
	fetcher     *fetch.Fetcher
	running     map[tracker.AttemptID]bool
	notices     []string // for the first attempt that ends
	trimmed     bool
	stopServing func()
}

const pollInterval = 100 * time.Millisecond

// run obeys the TaskTracker until that hangs up, and leaves nothing running.
func (p *process) run(functions *plan.Functions) error {
	worker.TuneRuntime()
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()
	// The TaskTracker may be gone before the last lines are written to it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	p.reports, p.running = protocol.NewOutbox[protocol.Report](), map[tracker.AttemptID]bool{}
	encoder := protocol.NewEncoder(p.control)
	go func() { _ = p.reports.Drain(func(reports []protocol.Report) error { return encoder.Encode(reports) }) }()
	orders := make(chan []protocol.Order, 64)
	go func() {
		defer stop()
		for {
			var batch []protocol.Order
			if p.orders.Decode(&batch) != nil {
				return
			}
			orders <- batch
		}
	}()
	if p.problem == nil {
		p.problem = p.open(ctx, functions)
	}

	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for ctx.Err() == nil {
		select {
		case batch := <-orders:
			for _, order := range batch {
				p.obey(order)
			}
		case result := <-p.results:
			p.report(result)
		case <-poll.C:
			p.poll()
		case <-ctx.Done():
		}
	}
	return p.close()
}

func (p *process) open(ctx context.Context, functions *plan.Functions) (err error) {
	defer p.showLife()()
	adoptUmask(p.Output)
	s := p.Settings.Restore()
	for _, setting := range p.Machine {
		s.Force(setting.Name, setting.Value)
	}
	p.Slots = [2]int{max(1, p.Slots[tracker.Map]), max(1, p.Slots[tracker.Reduce])} // a machine may take only one kind
	conf.LocalMapSlots.Force(s, strconv.Itoa(p.Slots[tracker.Map]))
	conf.LocalReduceSlots.Force(s, strconv.Itoa(p.Slots[tracker.Reduce]))
	if p.space, err = scratch.Open(scratch.For(s, p.Spec.ID.String())); err != nil {
		return err
	}
	for _, skipped := range p.space.Skipped() {
		p.notices = append(p.notices, skipped.Error())
	}
	shipped, err := p.linkFiles(filepath.Join(p.space.Dirs()[0], "received"))
	if err != nil {
		return err
	}
	job, err := p.recipe.Plan(p.Spec, s, plan.Place{Functions: functions, Shipped: shipped, User: p.User, Memory: p.Memory, Machines: p.Machines})
	if err != nil {
		return err
	}
	tls, err := p.Key.TLS()
	if err != nil {
		return err
	}
	p.fetcher = &fetch.Fetcher{Rules: job.FetchRules(), TLS: tls, Maps: len(job.Splits), Self: p.Name, Outputs: p.output}
	p.results = make(chan worker.Result, p.Slots[tracker.Map]+p.Slots[tracker.Reduce]+p.Ephemeral)
	options := worker.Options{UnderDaemon: true, Gather: p.gather, ClientEnv: p.Paperwork.Pairs}
	output, err := p.Output.Open()
	if err != nil {
		return err
	}
	if p.worker, err = worker.Open(ctx, job, p.Slots, p.space.Dirs(), output, p.results, options); err != nil {
		return err
	}
	p.notices = append(p.notices, p.worker.Warnings()...)
	p.stopServing = p.serveShuffle()
	return nil
}

// showLife keeps the TaskTracker from taking the process for stuck, until stop.
func (p *process) showLife() (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		for {
			select {
			case <-time.After(pollInterval):
				p.reports.Post(protocol.Report{})
			case <-ctx.Done():
				return
			}
		}
	}()
	return stop
}

// linkFiles gives the shipped files, which are only descriptors, the names that say what they are.
func (p *process) linkFiles(dir string) (paths []string, err error) {
	first := protocol.FirstBlobFD + len(p.Blobs()) - len(p.Files)
	for i, item := range p.recipe.Shipped {
		path := filepath.Join(dir, strconv.Itoa(i), filepath.Base(item.File))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.Symlink(proc.DescriptorPath(first+i), path)); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func (p *process) mapAttempt(index, number int) tracker.AttemptID {
	return tracker.AttemptID{Task: tracker.TaskID{Job: p.Spec.ID, Kind: tracker.Map, Index: index}, Number: number}
}

func (p *process) output(index, number int) *shuffle.Output {
	return p.worker.MapOutput(p.mapAttempt(index, number))
}

func (p *process) gather(ctx context.Context, t *task.Task, inbox *shuffle.Inbox) ([]*shuffle.Output, error) {
	return p.fetcher.Gather(ctx, fetch.Reduce{
		Partition: t.ID.Task.Index, Inbox: inbox, Alive: t.Attempt.Advanced,
		Failed: func(output fetch.Location, final bool) {
			p.reports.Post(protocol.Report{FetchFailed: &tracker.FetchFailed{Reduce: t.ID, Map: p.mapAttempt(output.Map, output.Attempt), Final: final}})
		},
	})
}

// serveShuffle answers other machines' reduces, until stop.
func (p *process) serveShuffle() (stop func()) {
	var serving sync.WaitGroup
	ctx, cancel := context.WithCancel(context.Background())
	serving.Go(func() {
		for {
			conn, err := proc.ReceiveConn(p.handOver)
			if err != nil {
				return
			}
			if conn != nil {
				serving.Go(func() {
					defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
					fetch.Serve(conn, p.fetcher.TLS, p.worker.Store(), p.output)
				})
			}
		}
	})
	return func() {
		_ = p.handOver.Close()
		cancel()
		serving.Wait()
	}
}

func (p *process) obey(order protocol.Order) {
	switch {
	case p.problem != nil && order.Launch != nil:
		p.reports.Post(protocol.Report{Ended: &protocol.Ended{
			Attempt: order.Launch.Attempt, Failure: &protocol.Failure{Cause: fmt.Sprint("the job cannot start here: ", p.problem)},
		}})
	case p.problem != nil:
	case order.Launch != nil:
		p.running[order.Launch.Attempt] = true
		p.worker.Launch(*order.Launch)
	case order.Kill != nil:
		p.worker.Kill(order.Kill.Attempt, order.Kill.Cause())
	case order.Discard != nil:
		if err := p.worker.Settle(*order.Discard, tracker.Killed); err != nil {
			p.notices = append(p.notices, fmt.Sprint("Could not remove a failed attempt's output: ", err))
		}
	case order.Maps != nil:
		for _, packed := range order.Maps.Locations {
			locations, err := packed.Unpack()
			if err != nil {
				panic(err) // which fails the attempts, where a gap in the news would hang them
			}
			p.fetcher.Directory.Add(locations)
		}
		if order.Maps.Finished && !p.trimmed {
			p.trimmed = true
			p.worker.Trim()
		}
	}
}

// inheritedSecrets are those of this machine's environment, which the JobTracker cannot mask.
var inheritedSecrets = sync.OnceValue(func() *conf.Filter { return conf.NewMasker(conf.Snapshot{}.Restore(), nil, nil).Filter() })

func (p *process) report(result worker.Result) {
	delete(p.running, result.Attempt)
	_ = p.worker.Settle(result.Attempt, tracker.Succeeded) // which keeps its files until they are discarded
	end := &protocol.Ended{
		Attempt: result.Attempt,
		Fatal:   result.Fatal, Permanent: result.Permanent, Again: result.Again, Skip: result.Skip,
		InputBytes: result.InputBytes, OutputBytes: result.OutputBytes, Counters: result.Counters.Listing(),
		Warnings: result.Warnings, Notices: append(p.notices, result.Notices...), Log: result.Log, HeavyKeys: result.HeavyKeys,
	}
	if p.notices = nil; result.Err != nil {
		cause, detail := worker.Export(result.Attempt, result.Err)
		end.Failure = &protocol.Failure{Cause: inheritedSecrets().Report(cause), Detail: inheritedSecrets().Report(detail)}
		// What will not start on this machine may on another.
		end.Permanent = end.Permanent && !worker.IsMachineFault(result.Err)
	}
	p.reports.Post(protocol.Report{Ended: end})
}

func (p *process) poll() {
	if len(p.running) == 0 {
		return
	}
	report := protocol.Report{Progress: p.worker.Poll()}
	resident := p.worker.Resident()
	for _, progress := range report.Progress {
		report.Resident = append(report.Resident, resident[progress.Attempt])
	}
	p.reports.Post(report)
}

var errReleased = errors.New("the job has no more use for this machine")

func (p *process) close() error {
	if p.worker != nil {
		for id := range p.running {
			p.worker.Kill(id, program.Urgently(errReleased))
		}
		for range p.running {
			<-p.results
		}
		p.stopServing()
		p.worker.Close(tracker.Killed) // a machine that others share keeps no strays
	}
	p.Output.Sweep()
	if p.space == nil {
		return nil
	}
	return p.space.Close()
}
