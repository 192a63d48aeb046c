// Package protocol is what clients, the JobTracker, TaskTrackers and jobs'
// processes say to each other.
//
//	client --calls--> JobTracker <--one stream--> TaskTracker <--socket--> job's process
//
// Messages are CBOR, with fields by name and strings as bytes: paths and commands
// need not be UTF-8. Calls are Connect's, and all is over TLS.
package protocol

import (
	"io"
	"math"
	"runtime"
	"sync"

	"github.com/fxamacker/cbor/v2"
)

// Version rises with any change that an older peer would misread. Peers must agree on it.
const Version = 1

// Platform is that of this program.
const Platform = runtime.GOOS + "/" + runtime.GOARCH

var (
	encoding = sync.OnceValue(func() cbor.UserBufferEncMode {
		return must(cbor.EncOptions{String: cbor.StringToByteString, Time: cbor.TimeUnixMicro, OmitEmpty: cbor.OmitEmptyGoValue}.UserBufferEncMode())
	})
	decoding = sync.OnceValue(func() cbor.DecMode {
		return must(cbor.DecOptions{
			ByteStringToString: cbor.ByteStringToStringAllowed, FieldNameByteString: cbor.FieldNameByteStringAllowed,
			MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
		}.DecMode())
	})
)

func must[T any](mode T, err error) T {
	if err != nil {
		panic(err)
	}
	return mode
}

// Codec is a connect.Codec. The journal uses it too.
type Codec struct{}

// Name implements connect.Codec.
func (Codec) Name() string { return "cbor" }

// Marshal implements connect.Codec.
func (Codec) Marshal(message any) ([]byte, error) { return encoding().Marshal(message) }

// Unmarshal implements connect.Codec.
func (Codec) Unmarshal(data []byte, message any) error { return decoding().Unmarshal(data, message) }

// NewEncoder writes messages to a stream.
func NewEncoder(to io.Writer) *cbor.Encoder { return encoding().NewEncoder(to) }

// NewDecoder reads messages from a stream.
func NewDecoder(from io.Reader) *cbor.Decoder { return decoding().NewDecoder(from) }
