package format

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/howdah-mr/howdah/internal/codec"
	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/record"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// TextKeys says what the keys of a text input are.
type TextKeys int

// The choices of key.
const (
	OffsetKeys TextKeys = iota // TextInputFormat
	NoKeys                     // the same, for a mapper that is not given them
	CutKeys                    // KeyValueTextInputFormat
)

// TextInput reads a record from each line.
type TextInput struct {
	Lines     record.LineOptions
	Keys      TextKeys
	Separator []byte // for CutKeys
}

// Schema implements Input.
func (t *TextInput) Schema([]vfs.Input) (record.Schema, error) { return t.schema(), nil }

func (t *TextInput) schema() record.Schema {
	switch t.Keys {
	case OffsetKeys:
		return record.Schema{Key: record.Long}
	case NoKeys:
		return record.Schema{Key: record.Null}
	default:
		return record.Schema{}
	}
}

// Cut implements Input.
func (t *TextInput) Cut(files []vfs.Input, sizes SplitSizes) ([]Split, error) {
	return cutBySize(files, sizes, splittableText)
}

func splittableText(path vfs.Path) bool {
	compression := codec.ForFile(path.Name)
	return compression == nil || compression == codec.Bzip2
}

// Open implements Input.
func (t *TextInput) Open(split Split) (Reader, error) {
	return openFile(split, func(file *fileReader) error {
		r := &textReader{fileReader: file, input: t}
		if err := r.start(codec.ForFile(split.File.Path.Name)); err != nil {
			return err
		}
		file.Source, file.offset, file.schema, file.closeSource = r, r.lineOffset, t.schema(), r.closeLines
		return nil
	})
}

// textReader is the source of a fileReader.
type textReader struct {
	*fileReader
	input     *TextInput
	lines     *record.LineReader
	firstLine int64         // where the file's first line starts: after any byte order mark
	current   *record.Batch // as lines gave it
	keyed     record.Batch
}

var byteOrderMark = []byte("\xef\xbb\xbf")

// start positions the reader. A line belongs to the split in which the
// terminator before it begins, taking LF as the terminator of a CRLF.
func (r *textReader) start(compression *codec.Codec) (err error) {
	split, delimiter := r.file.split, r.input.Lines.Delimiter
	width := int64(max(1, len(delimiter)))
	var from int64
	first, last := split.Start+width, split.Start+split.Length+width-1

	var stream io.Reader = &r.file
	if compression != nil {
		stream, first, last = r.decode(compression), 0, math.MaxInt64
	}
	switch {
	case split.Start == 0:
		stream, r.firstLine, err = skipByteOrderMark(stream)
		from, first, last = r.firstLine, 0, max(last, r.firstLine)
	case compression == nil:
		if from, err = r.boundaryBefore(split.Start, delimiter); err == nil {
			err = r.file.seek(from)
		}
	case compression == codec.Bzip2:
		if err = r.file.seek(split.Start); err == nil {
			stream, from, err = skipLine(stream, delimiter)
			from += split.Start // Hadoop's keys count on from there, in decoded bytes
		}
	default:
		err = fmt.Errorf("a %s file cannot be read from the middle", compression.Name)
	}
	if err != nil {
		return err
	}
	r.lines = record.NewLineReader(stream, r.input.Lines)
	r.lines.Restrict(from, first, last)
	if file, local := r.file.File.(*os.File); local && compression == nil {
		r.lines.SetOrigin(file)
	}
	return nil
}

// decode returns the data of a compressed split, without reading any yet.
func (r *textReader) decode(compression *codec.Codec) io.Reader {
	if compression != codec.Bzip2 {
		r.decoder = compression.NewReader(&r.file, r.input.Lines.Limit)
		return r.decoder
	}
	split := r.file.split
	blocks := codec.NewSplitReader(&r.file, split.Start, split.Start+split.Length)
	r.decoder = blocks
	return &bzip2Lines{blocks: blocks, delimiter: r.input.Lines.Delimiter}
}

func skipByteOrderMark(stream io.Reader) (rest io.Reader, skipped int64, err error) {
	head, err := io.ReadAll(io.LimitReader(stream, int64(len(byteOrderMark))))
	if bytes.Equal(head, byteOrderMark) {
		return stream, int64(len(head)), err
	}
	return io.MultiReader(bytes.NewReader(head), stream), 0, err
}

// boundaryBefore returns the last offset up to at that no occurrence of the
// delimiter straddles. A search from there finds the same delimiters as one from
// the start of the file, even if they can overlap, as "\n\n" does in "\n\n\n".
func (r *textReader) boundaryBefore(at int64, delimiter []byte) (int64, error) {
	reach := int64(len(delimiter) - 1)
	for window := 64 * reach; reach > 0 && at > 0; window = min(2*window, max(1<<20, 64*reach)) {
		from := max(0, at-window)
		if err := r.file.seek(from); err != nil {
			return 0, err
		}
		data, err := io.ReadAll(io.LimitReader(r.file.File, at-from+reach))
		if err != nil {
			return 0, err
		}
		for at > 0 && (at-reach >= from || from == 0) {
			near := max(0, at-reach)
			straddler := bytes.Index(data[min(near-from, int64(len(data))):min(at+reach-from, int64(len(data)))], delimiter)
			if straddler < 0 {
				return at, nil
			}
			at = near + int64(straddler)
		}
	}
	return at, nil
}

func (r *textReader) Next() (*record.Batch, error) {
	lines, err := r.lines.Next()
	if err != nil {
		return nil, err
	}
	switch r.current = lines; r.input.Keys {
	case CutKeys:
		record.Cutter{Separator: r.input.Separator, Fields: 1}.Cut(lines)
	case OffsetKeys:
		r.keyed.Reset()
		var key [8]byte
		for _, line := range lines.Spans {
			offset := r.lines.Offset(line)
			if offset == r.firstLine {
				offset = 0
			}
			r.keyed.Append(record.AppendLong(key[:0], offset), lines.Value(line))
		}
		return &r.keyed, nil
	case NoKeys:
	}
	return lines, nil
}

func (r *textReader) lineOffset(index int) int64 { return r.lines.Offset(r.current.Spans[index]) }

func (r *textReader) closeLines(counters *counter.Set) {
	counters.Add(counter.LongLinesSkipped, r.lines.Dropped)
	r.lines.Close()
}
