package gofunc

import (
	"fmt"

	"github.com/howdah-mr/howdah/internal/record"
)

// batchBytes keeps a batch of long records within the processor's cache.
const batchBytes = 64 << 10

// Output gathers the records that a call emits into batches.
type Output struct {
	record.Batch
	call *Call
	sink record.Sink
}

// Add takes data, which is the output's Data and then a key and a value.
func (o *Output) Add(data []byte, keyEnd int) {
	start := len(o.Data)
	if limit := &o.call.Limit; len(data)-start > limit.Bytes {
		o.call.Fail(&RecordError{fmt.Sprintf("it emitted a record of %d bytes, but %s is %d", len(data)-start, limit.Property, limit.Bytes)})
	}
	o.Data = data
	o.Spans = append(o.Spans, record.Span{Key: uint32(start), KeyEnd: uint32(keyEnd), Value: uint32(keyEnd), ValueEnd: uint32(len(data))})
	if len(o.Spans) == record.BatchRecords || len(data) >= batchBytes {
		o.flush()
	}
}

func (o *Output) flush() {
	if len(o.Spans) == 0 {
		return
	}
	err := o.call.fenced(func() error { return o.sink.Write(&o.Batch) })
	o.Reset()
	if err != nil {
		o.call.exit(err)
	}
}

// NamedOutput starts another output of the task, which takes records of a form.
func (c *Call) NamedOutput(name string, form Form) (*Output, error) {
	schema, convert := form.Schema(), func(sink record.Sink) record.Sink { return sink }
	if c.Separator != nil {
		schema, convert = form.printed(c.Separator)
	}
	output := &Output{call: c}
	err := c.fenced(func() error {
		sink, err := c.Attempt.Task.NamedOutput(name, schema)
		output.sink = convert(sink)
		return err
	})
	c.outputs = append(c.outputs, output)
	return output, err
}
