package streaming

import (
	"io"

	"github.com/howdah-mr/howdah/internal/record"
)

// Protocol is how records travel through a pipe. The values are Hadoop's names.
type Protocol string

// The protocols.
const (
	Text       Protocol = "text"
	KeyOnly    Protocol = "keyonlytext"
	RawBytes   Protocol = "rawbytes"
	TypedBytes Protocol = "typedbytes"
)

// Schema gives the types of the records that are read in this protocol.
func (p Protocol) Schema() record.Schema {
	switch p {
	case KeyOnly:
		return record.Schema{Value: record.Null}
	case RawBytes:
		return record.Schema{Key: record.Bytes, Value: record.Bytes}
	case TypedBytes:
		return record.Schema{Key: record.TypedBytes, Value: record.TypedBytes}
	default:
		return record.Schema{}
	}
}

// IsLines reports whether a record is a line.
func (p Protocol) IsLines() bool { return p == Text || p == KeyOnly }

// Input is how a command is given records.
type Input struct {
	Protocol  Protocol
	Separator []byte // in Text, between key and value
	OmitKey   bool   // in Text
}

type encoder interface {
	record.Sink
	Flush() error
	Close()
}

func (in Input) newEncoder(pipe io.Writer, schema record.Schema) encoder {
	if !in.Protocol.IsLines() {
		return record.NewPairWriter(pipe, in.Protocol.Schema().Key, schema)
	}
	// On a pipe bytes go as they are, not as the hexadecimal of a text file.
	for _, t := range []*record.Type{&schema.Key, &schema.Value} {
		if t.IsBytes() {
			*t = record.Text
		}
	}
	return record.NewLineWriter(pipe, record.Layout{
		Schema: schema, Separator: in.Separator, OmitKey: in.OmitKey, OmitValue: in.Protocol == KeyOnly,
	})
}

// Output is how records are made of what a command writes.
type Output struct {
	Protocol Protocol
	// Cut divides lines into keys and values.
	Cut func(lines *record.Batch)
}

func (out Output) newDecoder(pipe io.Reader, limit record.Limit) (source record.Source, done func()) {
	if !out.Protocol.IsLines() {
		pairs := record.NewPairReader(pipe, out.Protocol.Schema().Key, limit)
		return pairs, pairs.Close
	}
	lines := record.NewLineReader(pipe, record.LineOptions{Limit: limit})
	return record.SourceFunc(func() (*record.Batch, error) {
		batch, err := lines.Next()
		if err == nil {
			out.Cut(batch)
		}
		return batch, err
	}), lines.Close
}
