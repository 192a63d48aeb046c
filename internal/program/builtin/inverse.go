package builtin

import (
	"context"

	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/record"
)

// Inverse is InverseMapper, for input of a schema.
type Inverse record.Schema

// Schema implements program.Program.
func (i Inverse) Schema() record.Schema { return record.Schema{Key: i.Value, Value: i.Key} }

// Run implements program.Program.
func (Inverse) Run(_ context.Context, _ *program.Attempt, in record.Source, sink record.Sink) error {
	out := output{sink: sink}
	return out.transform(in, func(b *record.Batch) {
		for _, span := range b.Spans {
			out.add(b.Value(span), b.Key(span))
		}
	}, nil)
}
