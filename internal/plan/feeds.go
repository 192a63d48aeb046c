package plan

import (
	"fmt"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// Source names some input files.
type Source struct {
	Paths []string // globs
	// Earlier, if not nil, is the part files of an earlier job, in place of Paths.
	Earlier []vfs.Input
}

// InputError says that the input cannot be found or listed.
type InputError struct{ error }

func (e InputError) Unwrap() error { return e.error }

// List finds a source's files. Among SequenceFiles, a MapFile stands for its data.
func (source Source) List(s *conf.Settings, sequenceFiles bool) ([]vfs.Input, error) {
	if source.Earlier != nil {
		return source.Earlier, nil
	}
	options := vfs.ListOptions{
		Recursive: conf.InputRecursive.Get(s), IgnoreSubdirs: conf.InputIgnoreSubdirs.Get(s),
		RecursiveProperty: conf.InputRecursive.Name(),
	}
	if sequenceFiles {
		options.SubdirFile = format.MapFileData
	}
	files, err := Paths(s).ListInputs(source.Paths, options)
	if err == nil && conf.MapFailuresPercent.Get(s) == 0 {
		err = vfs.CheckReadable(files)
	}
	if err != nil {
		return nil, InputError{err}
	}
	return files, nil
}

// The values of conf.Header.
const noHeader, repeatHeader = "none", "repeat"

// checkHeader refuses a header for a job that reads the user's files, but none by lines.
func checkHeader(s *conf.Settings, inputs []format.Input, sources []Source) (err error) {
	for i, input := range inputs {
		if sources[i].Earlier != nil || conf.Header.Get(s) == noHeader {
			continue
		}
		if format.HasLines(input) {
			return nil
		}
		err = conf.Header.Invalid(s, "only lines of text have a header, and the job reads its input in another format")
	}
	return err
}

// adapt applies -packInputs and -header to a feed of the user's files.
func (f *Feed) adapt(s *conf.Settings) error {
	header := conf.Header.Get(s)
	byLines, isNLine := f.format.(format.NLineInput)
	if isNLine && header != noHeader {
		byLines.Headers = 1
		f.format, f.Input = byLines, byLines
	}
	if conf.PackInputs.Get(s) {
		if isNLine {
			return conf.PackInputs.Invalid(s, fmt.Sprintf("%s decides how many lines a map gets", nLineInput))
		}
		packed := format.PackedInput{Input: f.format}
		if conf.JobMaps.IsSet(s) {
			packed.Maps = conf.JobMaps.Get(s)
		}
		f.Input = packed
	}
	if header != noHeader && format.HasLines(f.format) {
		f.Input = format.HeaderInput{Input: f.Input, Repeat: header == repeatHeader}
	}
	return nil
}

// RepeatsHeader reports whether each of the feed's splits starts with a header.
func (f Feed) RepeatsHeader() bool {
	input, _ := f.Input.(format.HeaderInput)
	return input.Repeat
}

func (j *Job) filesOf(feed int, input format.Input, source Source) ([]vfs.Input, error) {
	j.recipe.Feeds = append(j.recipe.Feeds, FoundFeed{IsEarlier: source.Earlier != nil})
	if j.following != nil {
		return j.following.files(j.Settings, feed)
	}
	_, isSequence := input.(*format.SequenceInput)
	return source.List(j.Settings, isSequence)
}

// planFeeds finds the splits of each source, and the types of their records.
func (j *Job) planFeeds(inputs []format.Input, sources []Source) error {
	s, paths := j.Settings, Paths(j.Settings)
	sizes := format.SplitSizes{
		Maps: conf.JobMaps.Get(s), Block: conf.LocalBlockSize.Get(s),
		Min: conf.SplitMinSize.Get(s), Max: conf.SplitMaxSize.Get(s),
	}
	if err := checkHeader(s, inputs, sources); err != nil {
		return err
	}
	var uris []string
	for i, input := range inputs {
		files, err := j.filesOf(i, input, sources[i])
		if err != nil {
			return err
		}
		feed := Feed{Input: input, Files: files, format: input, patterns: sources[i].Paths}
		if sources[i].Earlier == nil {
			if err := feed.adapt(s); err != nil {
				return err
			}
		}
		if feed.RepeatsHeader() {
			j.Skips[tracker.Map].Pinned = 1
		}
		splits, err := feed.Input.Cut(files, sizes)
		if err != nil {
			return err
		}
		for k := range splits {
			splits[k].Feed = i
		}
		j.Feeds, j.Splits = append(j.Feeds, feed), append(j.Splits, splits...)
		if limit := conf.JobMaxMaps.Get(s); limit >= 0 && len(j.Splits) > limit {
			return conf.JobMaxMaps.Invalid(s, fmt.Sprintf("the job has %d maps", len(j.Splits)))
		}
		if j.Feeds[i].Schema, err = input.Schema(files); err != nil {
			return err
		}
		for _, pattern := range sources[i].Paths {
			if path, err := paths.Resolve(pattern); err == nil {
				pattern = path.URI()
			}
			uris = append(uris, pattern)
		}
	}
	format.Number(j.Splits)
	j.warnOfUnsplitFile()
	conf.InputPaths.Force(s, strings.Join(uris, ","))
	return nil
}
