package builtin

import (
	"github.com/howdah-mr/howdah/internal/record"
)

// batchBytes ends a batch of long records early.
const batchBytes = 256 << 10

// output gathers the records that a class makes into batches. It keeps the
// first error, of the sink or of the class, and drops what comes after.
type output struct {
	sink  record.Sink
	batch record.Batch
	err   error
}

func (o *output) add(key, value []byte) {
	if o.batch.Append(key, value); len(o.batch.Spans) == record.BatchRecords || len(o.batch.Data) >= batchBytes {
		o.flush()
	}
}

func (o *output) fail(err error) {
	if o.err == nil {
		o.err = err
	}
}

func (o *output) flush() {
	if o.err == nil && len(o.batch.Spans) > 0 {
		o.err = o.sink.Write(&o.batch)
	}
	o.batch.Reset()
}

// transform gives each batch of in to each, which adds to the output, and then
// calls end, if any, for what is still held.
func (o *output) transform(in record.Source, each func(*record.Batch), end func()) error {
	err := record.Copy(record.SinkFunc(func(b *record.Batch) error {
		each(b)
		return o.err
	}), in)
	if err != nil {
		return err
	}
	if end != nil {
		end()
	}
	o.flush()
	return o.err
}
