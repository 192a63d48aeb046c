package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"sync"
)

// chunkSize is how much text moves in one system call.
const chunkSize = 256 << 10

// workArea is the memory of one reader or writer of lines.
type workArea struct {
	chunk [chunkSize]byte
	spans [BatchRecords]Span
}

var workAreas = sync.Pool{New: func() any { return new(workArea) }}

// Limit is the size of the longest record allowed, and the setting that says so.
type Limit struct {
	Bytes    int
	Property string
}

// TooLongError reports a record beyond the Limit.
type TooLongError struct {
	Offset int64
	Limit  Limit
}

func (e *TooLongError) Error() string {
	return fmt.Sprintf("the record at offset %d is longer than %d bytes, the limit set by %s",
		e.Offset, e.Limit.Bytes, e.Limit.Property)
}

// LineOptions says how a stream is cut into lines.
type LineOptions struct {
	// Delimiter ends a line. When it is empty, LF, CR and CRLF do.
	Delimiter []byte
	Limit     Limit
	// DropFrom, if positive, drops lines that reach this length with their terminator.
	DropFrom int64
	// Join lets one value hold many lines, with an LF between each two. It is for
	// lines that will only be written out again, which need not be found.
	Join bool
}

// LineReader is a Source whose values are the lines of a stream, without their
// terminators. Keys are empty. The caller may change the spans of a batch.
type LineReader struct {
	LineOptions
	// Dropped counts the lines lost to DropFrom.
	Dropped int64

	stream      io.Reader
	first, last int64 // only lines that start in this range are wanted
	area        *workArea
	batch       Batch // Data is all that is buffered
	base        int64 // the offset of Data[0]
	start       int   // of the first line not yet returned
	nextCR      int   // the first CR from start on, or len(Data)
	headless    bool  // the line at start is unwanted, and its beginning is gone
	ended       bool
}

// NewLineReader reads every line of stream.
func NewLineReader(stream io.Reader, options LineOptions) *LineReader {
	area := workAreas.Get().(*workArea)
	return &LineReader{
		LineOptions: options, stream: stream, last: math.MaxInt64,
		area: area, batch: Batch{Data: area.chunk[:0]},
	}
}

// Restrict says that the stream begins at offset, and that only lines which
// start from first to last, inclusive, are wanted. It comes before any Next.
func (r *LineReader) Restrict(offset, first, last int64) {
	r.base, r.first, r.last = offset, first, last
}

// SetOrigin says that the stream is file's own bytes, at the same offsets.
func (r *LineReader) SetOrigin(file *os.File) { r.batch.Origin.File = file }

// Offset returns where a line of the current batch starts in the stream.
func (r *LineReader) Offset(line Span) int64 { return r.base + int64(line.Key) }

// Position returns the offset that reading has reached.
func (r *LineReader) Position() int64 { return r.base + int64(r.start) }

// Close ends the life of the reader's batch. One that has lines is not
// recycled, since it may still be lent to a Go function that was left behind.
func (r *LineReader) Close() {
	if len(r.batch.Spans) == 0 {
		workAreas.Put(r.area)
	}
	r.area, r.batch = nil, Batch{}
}

// Next implements Source.
func (r *LineReader) Next() (*Batch, error) {
	for r.Position() <= r.last {
		r.scan()
		switch {
		case len(r.batch.Spans) > 0:
			if err := r.filter(); err != nil {
				return nil, err
			}
			if len(r.batch.Spans) > 0 {
				return &r.batch, nil
			}
		case r.ended:
			return nil, io.EOF
		default:
			if err := r.fill(); err != nil {
				return nil, err
			}
		}
	}
	r.batch.Spans = nil
	return nil, io.EOF
}

// scan sets the batch to the next whole lines among the buffered bytes.
func (r *LineReader) scan() {
	r.batch.Spans, r.batch.Joined, r.batch.Origin.Offset = r.area.spans[:0], 0, r.base
	switch {
	case len(r.Delimiter) > 0:
		r.scanDelimited()
	case r.Join && r.allPlain():
		r.scanJoined()
	default:
		r.scanNewlines()
	}
	if end := len(r.batch.Data); r.ended && r.start < end && len(r.batch.Spans) == 0 {
		r.batch.Spans = append(r.batch.Spans, lineSpan(r.start, end))
		r.start = end
	}
}

func lineSpan(start, end int) Span {
	return Span{uint32(start), uint32(start), uint32(start), uint32(end)}
}

// indexFrom returns the position of the first c in data[from:], or len(data).
func indexFrom(data []byte, from int, c byte) int {
	if i := bytes.IndexByte(data[from:], c); i >= 0 {
		return from + i
	}
	return len(data)
}

func (r *LineReader) scanNewlines() {
	data, spans := r.batch.Data, r.batch.Spans
	start, cr, lf := r.start, r.nextCR, -1
	for len(spans) < cap(spans) {
		if lf < start {
			lf = indexFrom(data, start, '\n')
		}
		end, next := lf, lf+1
		if cr < lf {
			if cr+1 == len(data) && !r.ended {
				break // an LF may follow
			}
			if end = cr; cr+1 < lf || lf == len(data) {
				next = cr + 1
			}
			cr = indexFrom(data, next, '\r')
		} else if lf == len(data) {
			break
		}
		spans = append(spans, lineSpan(start, end))
		start = next
	}
	r.batch.Spans, r.start, r.nextCR = spans, start, cr
}

// allPlain reports whether every buffered line is wanted just as it stands.
func (r *LineReader) allPlain() bool {
	size := len(r.batch.Data)
	return r.nextCR == size && r.DropFrom == 0 && size-r.start <= r.Limit.Bytes &&
		!r.headless && r.Position() >= r.first && r.base+int64(size) <= r.last
}

func (r *LineReader) scanJoined() {
	rest := r.batch.Data[r.start:]
	if lines := bytes.Count(rest, []byte{'\n'}); lines > 0 {
		end := r.start + lastNewline(rest)
		r.batch.Spans, r.batch.Joined = append(r.batch.Spans, lineSpan(r.start, end)), lines-1
		r.start = end + 1
	}
}

// lastNewline is bytes.LastIndexByte, which is slow over a long line, for data that has one.
func lastNewline(data []byte) int {
	const stride = 512
	for len(data) > stride && bytes.IndexByte(data[len(data)-stride:], '\n') < 0 {
		data = data[:len(data)-stride]
	}
	return bytes.LastIndexByte(data, '\n')
}

func (r *LineReader) scanDelimited() {
	for len(r.batch.Spans) < cap(r.batch.Spans) {
		length := bytes.Index(r.batch.Data[r.start:], r.Delimiter)
		if length < 0 {
			return
		}
		r.batch.Spans = append(r.batch.Spans, lineSpan(r.start, r.start+length))
		r.start += length + len(r.Delimiter)
	}
}

// filter removes the batch's unwanted lines and enforces the limit.
func (r *LineReader) filter() error {
	spans := r.batch.Spans
	if r.headless {
		spans, r.headless = spans[1:], false
	}
	for len(spans) > 0 && r.Offset(spans[0]) < r.first {
		spans = spans[1:]
	}
	end := r.start
	for len(spans) > 0 && r.Offset(spans[len(spans)-1]) > r.last {
		end, spans = int(spans[len(spans)-1].Value), spans[:len(spans)-1]
	}
	if r.DropFrom > 0 {
		spans = r.dropLong(spans, end)
	}
	r.batch.Spans = spans
	if end > r.Limit.Bytes {
		for _, line := range spans {
			if int(line.ValueEnd-line.Value) > r.Limit.Bytes {
				return &TooLongError{r.Offset(line), r.Limit}
			}
		}
	}
	return nil
}

// dropLong applies DropFrom to adjacent lines whose last terminator stops at end.
func (r *LineReader) dropLong(lines []Span, end int) []Span {
	kept := lines[:0]
	for i, line := range lines {
		next := end
		if i+1 < len(lines) {
			next = int(lines[i+1].Value)
		}
		if int64(next)-int64(line.Value) < r.DropFrom {
			kept = append(kept, line)
		} else {
			r.Dropped++
		}
	}
	return kept
}

// fill reads until another line may be whole, the buffer is full or the stream ends.
func (r *LineReader) fill() error {
	if err := r.makeRoom(); err != nil {
		return err
	}
	data := r.batch.Data
	for found := false; !found && !r.ended && len(data) < cap(data); {
		from := max(0, len(data)-r.terminatorOverlap())
		// A short range, as NLineInputFormat has, needs only itself and the end of its last line.
		const pastRange = 4 << 10
		wanted := int(min(chunkSize-pastRange, max(r.last-r.base-int64(len(data)), int64(len(data)-r.start)))) + pastRange
		n, err := r.stream.Read(data[len(data):min(cap(data), len(data)+wanted)])
		if r.ended = errors.Is(err, io.EOF); err != nil && !r.ended {
			return err
		}
		data = data[:len(data)+n]
		found = r.hasTerminator(data[from:])
	}
	r.batch.Data, r.nextCR = data, indexFrom(data, 0, '\r')
	return nil
}

// terminatorOverlap is how many bytes may be the start of an unfinished terminator.
func (r *LineReader) terminatorOverlap() int { return max(1, len(r.Delimiter)-1) }

func (r *LineReader) hasTerminator(data []byte) bool {
	if len(r.Delimiter) > 0 {
		return bytes.Contains(data, r.Delimiter)
	}
	return bytes.IndexByte(data, '\n') >= 0 || bytes.IndexByte(data, '\r') >= 0
}

// makeRoom moves the unfinished line to the front of a buffer with space after
// it. Of an unwanted line it keeps only what is needed to find its end.
func (r *LineReader) makeRoom() error {
	data := r.batch.Data
	if known := len(data) - r.start - r.terminatorOverlap(); known > 0 {
		switch {
		case r.headless || r.Position() < r.first:
			r.headless = true
		case r.DropFrom > 0 && int64(known) >= r.DropFrom:
			r.headless = true
			r.Dropped++
		case known > r.Limit.Bytes:
			return &TooLongError{r.Position(), r.Limit}
		}
		if r.headless {
			r.start += known
		}
	}
	data = data[:copy(data, data[r.start:])]
	if len(data) > cap(data)/2 {
		data = slices.Grow(data, min(len(data), max(0, r.Limit.Bytes-len(data)))+chunkSize)
	}
	r.batch.Data, r.base, r.start = data, r.Position(), 0
	return nil
}
