package streaming

import (
	"context"
	"sync"

	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/record"
)

// Bypass is a combiner that is not given the records whose keys hold Separator.
// Such a key could not be told from its value when it came back, and a record
// may always go uncombined.
type Bypass struct {
	program.Program
	Separator []byte
}

// Run implements program.Program.
func (p Bypass) Run(ctx context.Context, attempt *program.Attempt, in record.Source, out record.Sink) error {
	var writing sync.Mutex
	shared := record.SinkFunc(func(b *record.Batch) error {
		writing.Lock()
		defer writing.Unlock()
		return out.Write(b)
	})
	var plain, ambiguous record.Batch
	return p.Program.Run(ctx, attempt, record.SourceFunc(func() (*record.Batch, error) {
		for plain.Spans = plain.Spans[:0]; len(plain.Spans) == 0; {
			b, err := in.Next()
			if err != nil {
				return nil, err
			}
			plain.Data, ambiguous.Data, ambiguous.Spans = b.Data, b.Data, ambiguous.Spans[:0]
			for _, s := range b.Spans {
				if record.Index(b.Key(s), p.Separator) < 0 {
					plain.Spans = append(plain.Spans, s)
				} else {
					ambiguous.Spans = append(ambiguous.Spans, s)
				}
			}
			if len(ambiguous.Spans) > 0 {
				if err := shared.Write(&ambiguous); err != nil {
					return nil, err
				}
			}
		}
		return &plain, nil
	}), shared)
}
