package plan

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/program/builtin"
	"github.com/howdah-mr/howdah/internal/program/streaming"
	"github.com/howdah-mr/howdah/internal/record"
)

// How records travel through a command's pipes.
const (
	textProtocol    = "text"
	keyOnlyProtocol = "keyonlytext"
)

var protocolProperties = []conf.Property[string]{conf.MapInput, conf.MapOutput, conf.ReduceInput, conf.ReduceOutput}

// stage is the mapper, combiner or reducer as given, with the settings that apply to it.
type stage struct {
	role    streaming.Role
	text    string
	classes classFamily

	command, inputProtocol, inputSeparator, outputProtocol, outputSeparator conf.Property[string]
	keyFields                                                               conf.Property[int]
}

func (o Streaming) stages() [3]stage {
	reducer := stage{
		streaming.Reducer, o.Reducer, reducers, conf.ReduceCommand,
		conf.ReduceInput, conf.ReduceInputSeparator, conf.ReduceOutput, conf.ReduceOutputSeparator, conf.ReduceOutputKeyFields,
	}
	combiner := reducer
	combiner.role, combiner.text, combiner.classes, combiner.command = streaming.Combiner, o.Combiner, combiners, conf.CombineCommand
	return [3]stage{{
		streaming.Mapper, o.Mapper, mappers, conf.MapCommand,
		conf.MapInput, conf.MapInputSeparator, conf.MapOutput, conf.MapOutputSeparator, conf.MapOutputKeyFields,
	}, combiner, reducer}
}

func (st stage) isCommand() bool { return st.text != "" && !st.classes.namesClass(st.text) }

func (st stage) cutter(s *conf.Settings) record.Cutter {
	if st.outputProtocol.Get(s) == keyOnlyProtocol {
		return record.Cutter{}
	}
	return record.Cutter{Separator: separator(s, st.outputSeparator), Fields: max(1, st.keyFields.Get(s))}
}

func (j *Job) planPrograms(o Streaming) (err error) {
	s, stages := j.Settings, o.stages()
	mapper, combiner, reducer := stages[0], stages[1], stages[2]
	keysIgnored := mapper.isCommand() && conf.MapInput.Get(s) == textProtocol &&
		lookupOr(conf.MapIgnoreKey, s, inputFormats.chosen(s) == textInput)
	j.planInput(keysIgnored)
	if j.Mapper, err = j.program(mapper, j.Input.Schema()); err != nil {
		return err
	}
	if command, ok := j.Mapper.(*streaming.Command); ok {
		command.Input.OmitKey = keysIgnored
	}
	if j.Reduces == 0 {
		return nil
	}
	shuffled := j.Mapper.Schema()
	if combiner.isCommand() || combiners.chosen(s) != "" {
		if j.Combiner, err = j.program(combiner, shuffled); err != nil {
			return err
		}
	}
	if command, ok := j.Combiner.(*streaming.Command); ok {
		if shuffled.Key != record.Text {
			return fmt.Errorf("a combiner command writes text keys, but the keys are offsets; give a -mapper, or -inputformat %s", keyValueInput)
		}
		command.Cut = combinerCut(command.Input.Separator, mapper.cutter(s), reducer.cutter(s))
	}
	j.Reducer, err = j.program(reducer, shuffled)
	return err
}

func (j *Job) program(st stage, in record.Schema) (program.Program, error) {
	s := j.Settings
	if !st.isCommand() {
		return builtin.Identity(in), nil
	}
	if st.role == streaming.Reducer && strings.EqualFold(st.text, "aggregate") {
		return nil, fmt.Errorf("-reducer %s is not built yet", st.text)
	}
	words := streaming.SplitWords(st.text)
	if len(words) == 0 || words[0] == "" {
		return nil, fmt.Errorf("-%s %q names no program", st.role, st.text)
	}
	j.shipScript(words)
	st.command.Force(s, url.QueryEscape(st.text))
	command := &streaming.Command{
		Role: st.role, Text: st.text, Words: words, Cut: st.cutter(s).Cut,
		Input: record.Layout{
			Schema: in, Separator: separator(s, st.inputSeparator), OmitValue: st.inputProtocol.Get(s) == keyOnlyProtocol,
		},
		Rules: streaming.Rules{
			Limit: recordLimit(s), ReporterPrefix: conf.ReporterPrefix.Get(s),
			KillGrace: conf.KillGrace.Get(s), JoinDelay: conf.JoinDelay.Get(s),
			AnyExitStatus: !conf.NonZeroExitFails.Get(s),
		},
	}
	if st.outputProtocol.Get(s) == keyOnlyProtocol {
		command.Output.Value = record.Null
	}
	return command, nil
}

// combinerCut cuts a combiner's lines so that keys come back as they were given.
// They were given before separator, which occurs in them if the mapper's lines
// were cut at a later one. A line without it is cut as a reducer's would be, or
// failing that as a mapper's, since a combiner is often a copy of one of those.
func combinerCut(separator []byte, mapper, reducer record.Cutter) func(*record.Batch) {
	if mapper.Separator == nil {
		return mapper.Cut
	}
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
