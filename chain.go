package howdah

import (
	"errors"
	"fmt"
	"slices"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/launch"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// chain is a job's steps, each after those that it reads.
type chain struct {
	links []link
	known map[product]int
	// copies are what commands read of the datasets that functions read too.
	copies map[Dataset]Dataset
}

// product is a dataset in the form that its reader needs.
type product struct {
	dataset Dataset
	reader  plan.Reader
}

type link struct {
	step
	reader  plan.Reader
	earlier []int // for each source, the link that it is, or -1
}

func newChain(job Job) (*chain, error) {
	switch {
	case job.Name == "":
		return nil, errors.New("the job has no Name")
	case job.Result == nil:
		return nil, fmt.Errorf("the job %s has no Result", job.Name)
	}
	c, err := linkSteps(job.Result, nil)
	if err != nil {
		return nil, err
	}
	// A step writes one form, and running it for each would count and write twice.
	copies := map[Dataset]Dataset{}
	for p := range c.known {
		if _, both := c.known[product{p.dataset, plan.FunctionReader}]; both && p.reader == plan.CommandReader {
			copies[p.dataset] = p.dataset.copied()
		}
	}
	if len(copies) == 0 {
		return c, nil
	}
	return linkSteps(job.Result, copies)
}

func linkSteps(result Dataset, copies map[Dataset]Dataset) (*chain, error) {
	c := &chain{known: map[product]int{}, copies: copies}
	_, err := c.add(product{result, plan.NoReader})
	return c, err
}

func (c *chain) add(p product) (index int, err error) {
	if copied := c.copies[p.dataset]; copied != nil && p.reader == plan.CommandReader {
		p.dataset = copied
	}
	if index, found := c.known[p]; found {
		return index, nil
	}
	l, reader := link{step: p.dataset.step(), reader: p.reader}, plan.FunctionReader
	if l.streaming != nil {
		reader = plan.CommandReader
	}
	for _, from := range l.sources {
		index = -1
		if from.earlier != nil {
			if index, err = c.add(product{from.earlier, reader}); err != nil {
				return 0, err
			}
		}
		if index >= 0 && c.links[index].streaming != nil && l.streaming == nil {
			l.functions.Feeds[len(l.earlier)].Reading = plan.SequenceFilesAsText // a class may write numbers
		}
		if index >= 0 && l.streaming != nil {
			l.settings = slices.Concat(plainLines(), l.settings)
		}
		l.earlier = append(l.earlier, index)
	}
	c.known[p], c.links = len(c.links), append(c.links, l)
	return len(c.links) - 1, l.err
}

// plainLines undoes what the settings say of the job's input, for a command that reads an earlier step.
func plainLines() (undo []conf.Assignment) {
	for _, p := range []interface {
		Name() string
		DefaultText() string
	}{conf.RecordReader, conf.RecordDelimiter, conf.KeyValueSeparator, conf.LineMaxLength} {
		undo = append(undo, conf.Assignment{Name: p.Name(), Value: p.DefaultText(), Origin: "reading an earlier step"})
	}
	return undo
}

// inputs says how many INPUT arguments the job takes, and whether it takes more.
func (c *chain) inputs() (count int, orMore bool) {
	for _, l := range c.links {
		for _, from := range l.sources {
			if from.earlier == nil && !from.files.fixed {
				count, orMore = max(count, from.files.arg, 1), orMore || from.files.arg == 0
			}
		}
	}
	return count, orMore
}

func (c *chain) steps(job Job, o Options) (steps []launch.Step, err error) {
	switch count, orMore := c.inputs(); {
	case len(o.Inputs) < count || len(o.Inputs) > count && !orMore:
		return nil, fmt.Errorf("the job %s has been given %d inputs, but reads %d", job.Name, len(o.Inputs), count)
	case o.Output == "":
		return nil, fmt.Errorf("the job %s has been given no output directory", job.Name)
	case c.links[len(c.links)-1].streaming != nil && job.Format == Raw:
		return nil, errors.New("a streaming step cannot write the Raw format")
	}
	for i, l := range c.links {
		steps = append(steps, launch.Step{Reads: slices.DeleteFunc(slices.Clone(l.earlier), func(index int) bool { return index < 0 })})
		steps[i].Plan = func(id tracker.JobID, parts [][]vfs.Input) (*plan.Job, error) {
			s, err := conf.Load(o.sources(job, l.settings))
			if err == nil && i == 0 {
				err = c.findLaterInputs(job, o)
			}
			if err != nil {
				return nil, err
			}
			return l.plan(id, s, c.name(job, i), i, job, o, parts)
		}
	}
	return steps, nil
}

func (c *chain) name(job Job, index int) string {
	if len(c.links) == 1 {
		return job.Name
	}
	return fmt.Sprintf("%s (step %d of %d)", job.Name, index+1, len(c.links))
}

// findLaterInputs spares the first steps of a job that a later one would fail.
func (c *chain) findLaterInputs(job Job, o Options) error {
	for _, l := range c.links[1:] {
		for _, from := range l.sources {
			if from.earlier != nil || from.reading == plan.Numbers {
				continue
			}
			s, err := conf.Load(o.sources(job, l.settings))
			if err == nil {
				_, err = plan.Source{Paths: from.files.globs(o)}.List(s, from.reading == plan.SequenceFiles)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (l link) plan(id tracker.JobID, s *conf.Settings, name string, index int, job Job, o Options, parts [][]vfs.Input) (*plan.Job, error) {
	common := plan.Request{
		Name: name, Output: o.Output, Reader: l.reader, Embedded: true,
		Files: slices.Concat(job.Files, o.Files), Archives: o.Archives,
	}
	if l.streaming != nil {
		streaming := *l.streaming
		streaming.Request, streaming.OutputFormat = common, conf.OutputFormat.Get(s)
		if l.earlier[0] >= 0 {
			streaming.Earlier = parts[l.earlier[0]]
		} else {
			streaming.Inputs = l.sources[0].files.lists(o)
		}
		return streaming.Plan(id, s)
	}
	functions := l.functions
	functions.Request, functions.Raw = common, job.Format == Raw
	functions.Step = goStep(job, index, functions)
	for i, from := range l.sources {
		if l.earlier[i] >= 0 {
			functions.Feeds[i].Earlier = parts[l.earlier[i]]
		} else {
			functions.Feeds[i].Paths = from.files.globs(o)
		}
	}
	return functions.Plan(id, s)
}
