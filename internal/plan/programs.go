package plan

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/program/streaming"
	"github.com/howdah-mr/howdah/internal/record"
)

// stage is the mapper, combiner or reducer as given, with the settings that apply to it.
type stage struct {
	role    program.Role
	text    string
	classes classFamily

	command, inputProtocol, inputSeparator, outputProtocol, outputSeparator conf.Property[string]
	keyFields                                                               conf.Property[int]
}

func (o Streaming) stages() [3]stage {
	reducer := stage{
		program.Reducer, o.Reducer, reducers, conf.ReduceCommand,
		conf.ReduceInput, conf.ReduceInputSeparator, conf.ReduceOutput, conf.ReduceOutputSeparator, conf.ReduceOutputKeyFields,
	}
	combiner := reducer
	combiner.role, combiner.text, combiner.classes, combiner.command = program.Combiner, o.Combiner, combiners, conf.CombineCommand
	return [3]stage{{
		program.Mapper, o.Mapper, mappers, conf.MapCommand,
		conf.MapInput, conf.MapInputSeparator, conf.MapOutput, conf.MapOutputSeparator, conf.MapOutputKeyFields,
	}, combiner, reducer}
}

func (st stage) isCommand() bool { return st.text != "" && !st.classes.namesClass(st.text) }

func protocol(s *conf.Settings, property conf.Property[string]) streaming.Protocol {
	return streaming.Protocol(property.Get(s))
}

func (st stage) cutter(s *conf.Settings) record.Cutter {
	if protocol(s, st.outputProtocol) == streaming.KeyOnly {
		return record.Cutter{}
	}
	return record.Cutter{Separator: separator(s, st.outputSeparator), Fields: max(1, st.keyFields.Get(s))}
}

// ignoresKeys reports whether the mapper is given only the values of its input.
func (o Streaming) ignoresKeys(s *conf.Settings) bool {
	return o.stages()[0].isCommand() && protocol(s, conf.MapInput) == streaming.Text &&
		lookupOr(conf.MapIgnoreKey, s, readsPlainText(s))
}

const idleReducerWarning = "The job has no reduces, so no reducer or combiner runs."

func (j *Job) planPrograms(o Streaming) (err error) {
	s, stages := j.Settings, o.stages()
	mapper, combiner, reducer := stages[0], stages[1], stages[2]
	feed := &j.Feeds[0]
	if feed.Mapper, err = j.program(mapper, feed.Schema); err != nil {
		return err
	}
	if command, ok := feed.Mapper.(*streaming.Command); ok {
		command.Input.OmitKey = o.ignoresKeys(s)
		j.warnOfPackedFileName(command)
	}
	// Only a binary part file records its types.
	typedOutput := outputFormats.chosen(s) != textOutput && outputFormats.chosen(s) != nullOutput
	if j.Reduces == 0 {
		if o.Combiner != "" || o.Reducer != "" && o.Reducer != noReducer {
			j.warn(idleReducerWarning)
		}
		j.warnOfNoShuffle(o.Earlier != nil)
		return outputTypes.settle(s, feed.Mapper, typedOutput)
	}
	if err := errors.Join(mapTypes.settle(s, feed.Mapper, true), j.planKeys(j.MapSchema().Key, keyOptions{})); err != nil {
		return err
	}
	if combiner.isCommand() || combiners.chosen(s) != "" {
		if err := j.planCombiner(combiner, mapper, reducer); err != nil {
			return err
		}
	}
	if j.Reducer, err = j.program(reducer, j.MapSchema()); err != nil {
		return err
	}
	return outputTypes.settle(s, j.Reducer, typedOutput)
}

func (j *Job) planCombiner(combiner, mapper, reducer stage) (err error) {
	shuffled := j.MapSchema()
	if j.Combiner, err = j.program(combiner, shuffled); err != nil || j.Combiner == nil {
		return err
	}
	j.TrustsCombiner = !combiner.isCommand()
	if command, ok := j.Combiner.(*streaming.Command); ok && command.Output.Protocol.IsLines() {
		var mapperCut record.Cutter
		if mapper.isCommand() {
			mapperCut = mapper.cutter(j.Settings)
		}
		separator := command.Input.Separator
		command.Output = streaming.Output{Protocol: streaming.Text, Cut: combinerCut(separator, mapperCut, reducer.cutter(j.Settings))}
		if shuffled == streaming.KeyOnly.Schema() {
			command.Input.Protocol = streaming.KeyOnly
			command.Output = streaming.Output{Protocol: streaming.KeyOnly, Cut: record.Cutter{}.Cut}
		} else if !bytes.Equal(separator, mapperCut.Separator) {
			j.Combiner = streaming.Bypass{Program: command, Separator: separator}
		}
	}
	if written := j.Combiner.Schema(); written != shuffled {
		return fmt.Errorf("the combiner writes %s, but must write what the mapper does: %s", written, shuffled)
	}
	return nil
}

func (j *Job) program(st stage, in record.Schema) (program.Program, error) {
	s := j.Settings
	if !st.isCommand() {
		return j.builtin(st, in)
	}
	words := streaming.SplitWords(st.text)
	if len(words) == 0 || words[0] == "" {
		return nil, fmt.Errorf("-%s %q names no program", st.role, st.text)
	}
	var script string
	if conf.Shell.Get(s) {
		script = streaming.RewriteShell(st.text, j.shipScript)
		words = streaming.ShellWords(script)
	} else {
		j.shipScript(words)
	}
	st.command.Force(s, url.QueryEscape(st.text))
	command := streaming.New(streaming.Command{
		Role: st.role, Text: st.text, Words: words, Script: script, Reads: in,
		Input:  streaming.Input{Protocol: protocol(s, st.inputProtocol), Separator: separator(s, st.inputSeparator)},
		Output: streaming.Output{Protocol: protocol(s, st.outputProtocol), Cut: st.cutter(s).Cut},
		Limit:  RecordLimit(s), ReporterPrefix: conf.ReporterPrefix.Get(s),
		KillGrace: conf.KillGrace.Get(s), JoinDelay: conf.JoinDelay.Get(s),
		AnyExitStatus: !conf.NonZeroExitFails.Get(s),
	})
	j.Commands = append(j.Commands, command)
	return command, nil
}

// combinerCut cuts a combiner's lines so that keys come back as they were given.
// They were given before separator, which occurs in them if the mapper's lines
// were cut at a later one. A line without it is cut as a reducer's would be, or
// failing that as a mapper's, since a combiner is often a copy of one of those.
func combinerCut(separator []byte, mapper, reducer record.Cutter) func(*record.Batch) {
	given := record.Cutter{Separator: separator, Fields: 1}
	if bytes.Equal(separator, mapper.Separator) {
		given.Fields = mapper.Fields
	}
	return func(lines *record.Batch) {
		for i := range lines.Spans {
			for _, cutter := range [...]record.Cutter{given, reducer, mapper} {
				if cutter.CutAtMost(lines.Data, &lines.Spans[i]) > 0 {
					break
				}
			}
		}
	}
}
