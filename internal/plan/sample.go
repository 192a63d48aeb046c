package plan

import (
	"context"
	"slices"

	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/keys"
	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/program/streaming"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// A sample takes the first records of this many pieces of at most this many files.
const (
	samplePieces, sampleFiles = 100, 32

	sampleRecords, sampleRecordsPerReduce = 20_000, 200
	sampleBytes                           = 64 << 20
)

// WantsSample reports whether the job must be given a sample of its keys before it runs.
func (j *Job) WantsSample() bool { return j.Reduces > 0 && j.Partitioner == nil }

// Sampling returns a map-only job that writes the keys that the mappers make of
// some of their input.
func (j *Job) Sampling(id tracker.JobID) (*Job, error) {
	sampling := &Job{
		ID: id, Name: j.Name + " (sample)", Settings: j.Settings, Feeds: slices.Clone(j.Feeds),
		Output: format.NullOutput{}, Parts: format.LazyOutput{Output: format.SequenceOutput{}}, PartPrefix: j.PartPrefix,
		OutputDir: j.OutputDir, Interim: true, Shipped: j.Shipped, CommandEnv: j.CommandEnv, Embedded: j.Embedded, Skips: j.Skips,
		Commands: j.Commands,
	}
	sampling.Rules, sampling.Venue, sampling.asked, sampling.recipe, sampling.following = j.Rules, j.Venue, j.asked, j.recipe, j.following
	sampling.recipe.IsSample = true
	sampling.TakeCombiner() // what a fold lets through depends on its memory
	sizes := make([]float64, len(j.Feeds))
	for _, split := range j.Splits {
		sizes[split.Feed] += float64(split.Length)
	}
	for i := range sampling.Feeds {
		feed := &sampling.Feeds[i]
		sample := format.SampleInput{Input: format.Unjoined(feed.format)}
		splits, parts, err := sample.Spread(feed.Files, samplePieces, sampleFiles)
		if err != nil {
			return nil, err
		}
		share := sizes[i] / float64(max(1, j.InputBytes())) / float64(max(1, parts)) // of the sample, for each part
		sample.Records = int(share*float64(max(sampleRecords, sampleRecordsPerReduce*j.Reduces))) + 1
		sample.Bytes = int(share*sampleBytes) + 1
		for k := range splits {
			splits[k].Feed = i
		}
		sampling.Splits = append(sampling.Splits, splits...)
		header, hasHeader := feed.Input.(format.HeaderInput)
		feed.Input = sample
		if hasHeader {
			header.Input = sample
			feed.Input = header
		}
		// A command may fail on a sample alone, as grep does. If it is broken, the job itself will say so.
		if command, ok := feed.Mapper.(*streaming.Command); ok && j.Skips[tracker.Map].Allowance == 0 {
			lenient := *command
			lenient.AnyExitStatus, lenient.UnlessKilled, feed.Mapper = true, !command.AnyExitStatus, &lenient
		}
		feed.Mapper = onlyKeys(feed.Mapper)
	}
	format.Number(sampling.Splits)
	return sampling, nil
}

// keysOf is a program less its values.
type keysOf struct{ program.Program }

type adaptableKeysOf struct{ keysOf }

func onlyKeys(p program.Program) program.Program {
	if _, adapts := p.(program.Adaptable); adapts {
		return adaptableKeysOf{keysOf{p}}
	}
	return keysOf{p}
}

func (k adaptableKeysOf) Reading(schema record.Schema) program.Program {
	return keysOf{k.Program.(program.Adaptable).Reading(schema)}
}

func (k keysOf) Schema() record.Schema {
	return record.Schema{Key: k.Program.Schema().Key, Value: record.Null}
}

func (k keysOf) Run(ctx context.Context, attempt *program.Attempt, in record.Source, out record.Sink) error {
	var only record.Batch
	return k.Program.Run(ctx, attempt, in, record.SinkFunc(func(b *record.Batch) error {
		only.Reset()
		for _, span := range b.Spans {
			only.Append(b.Key(span), nil)
		}
		return out.Write(&only)
	}))
}

// UseSample divides the keys among the reduces in order, given the part files of the job's Sampling.
func (j *Job) UseSample(parts []vfs.Input) error {
	sample := keys.Sample{Order: j.rangeOrder}
	for _, part := range parts {
		if _, err := ReadSequenceFile(j.Settings, part.Path, &sample); err != nil {
			return err
		}
	}
	j.Partitioner = sample.Partitioner(j.Reduces)
	return nil
}
