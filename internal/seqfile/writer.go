package seqfile

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"

	"github.com/howdah-mr/howdah/internal/codec"
	"github.com/howdah-mr/howdah/internal/record"
)

const defaultBlockSize = 1_000_000

// Options says what kind of file to write.
type Options struct {
	Schema record.Schema
	Codec  *codec.Codec // nil for no compression
	Levels codec.Levels
	// Block compresses records together, until they reach BlockSize bytes.
	// Without it each value is compressed alone.
	Block     bool
	BlockSize int // 0 for Hadoop's default
	// Seed tells this file from others that start with the same records.
	Seed int64
}

// Writer is a record.Sink that writes a SequenceFile.
//
// Hadoop picks a random sync mark. This one is a hash of the seed and the first
// records, so that a job writes the same bytes every time, and yet a file that
// is stored inside a value has a mark of its own.
type Writer struct {
	file    io.Writer
	options Options
	header  header
	target  int // the bytes of keys and values that complete a parcel

	open   *parcel
	behind pipeline[parcel]

	offset  int64
	markEnd int64 // of the latest sync mark
	err     error
}

// parcel is the records that are compressed by one goroutine.
type parcel struct {
	frames  []byte // with nothing compressed
	records int
	packed  []byte
	scratch [sections + 1][]byte
}

// NewWriter starts a file. Nothing reaches w until there is enough to write.
func NewWriter(w io.Writer, o Options) (*Writer, error) {
	writer := &Writer{
		file: w, options: o, target: chunkSize, open: new(parcel),
		header: header{keyClass: o.Schema.Key.Class(), valueClass: o.Schema.Value.Class(), codec: o.Codec, block: o.Block && o.Codec != nil},
	}
	if o.BlockSize < 0 {
		return nil, errors.New("the size of a SequenceFile's blocks is negative")
	}
	if writer.header.block {
		writer.target = min(cmp.Or(o.BlockSize, defaultBlockSize), 1<<30) // Java's arrays end at 2 GiB
	}
	return writer, nil
}

// Write implements record.Sink.
func (w *Writer) Write(b *record.Batch) error {
	for _, span := range b.Spans {
		p := w.open
		start := len(p.frames)
		frames := w.options.Schema.Key.Serialize(binary.BigEndian.AppendUint64(p.frames, 0), b.Key(span))
		keySize := len(frames) - start - frameHead
		p.frames = w.options.Schema.Value.Serialize(frames, b.Value(span))
		closeFrame(p.frames[start:], keySize)
		p.records++

		size := len(p.frames)
		if w.header.block {
			size -= p.records * frameHead
		}
		if size >= w.target {
			if w.seal(); w.err != nil {
				break
			}
		}
	}
	return w.err
}

func closeFrame(frame []byte, keySize int) {
	binary.BigEndian.PutUint64(frame, uint64(len(frame)-frameHead)<<32|uint64(keySize))
}

// Close writes what is pending. It does not close the underlying writer.
func (w *Writer) Close() error {
	for w.seal(); !w.behind.empty(); {
		w.emitOldest()
	}
	return w.err
}

// seal sends the open parcel on its way.
func (w *Writer) seal() {
	p := w.open
	if w.header.mark == nil {
		w.writeHeader(p.frames)
	}
	switch {
	case p.records == 0:
	case w.header.codec == nil:
		w.emit(p.frames)
	default:
		w.behind.start(p, len(p.frames), w.pack)
		for w.behind.full() {
			w.emitOldest()
		}
		w.open = w.behind.fresh()
	}
	w.open.frames, w.open.records = w.open.frames[:0], 0
}

func (w *Writer) writeHeader(firstFrames []byte) {
	head := w.header.appendTo(nil)
	hash := sha256.New()
	hash.Write(record.AppendLong(head, w.options.Seed))
	hash.Write(firstFrames[:min(len(firstFrames), chunkSize)])
	sync := hash.Sum(nil)[:syncSize]
	w.header.mark = append([]byte(syncEscape), sync...)
	w.send(append(head, sync...))
}

func (w *Writer) pack(p *parcel) {
	o := &w.options
	p.packed = p.packed[:0]
	for i := range p.scratch {
		p.scratch[i] = p.scratch[i][:0]
	}
	for rest, s := p.frames, &p.scratch; len(rest) > 0; {
		size, keySize := frameSizes(rest)
		key, value := rest[frameHead:frameHead+keySize], rest[frameHead+keySize:frameHead+size]
		if o.Block {
			s[0], s[1] = record.AppendVarint(s[0], int64(len(key))), append(s[1], key...)
			s[2], s[3] = record.AppendVarint(s[2], int64(len(value))), append(s[3], value...)
		} else {
			start := len(p.packed)
			p.packed = o.Codec.Compress(append(p.packed, rest[:frameHead+keySize]...), value, o.Levels)
			closeFrame(p.packed[start:], keySize)
		}
		rest = rest[frameHead+size:]
	}
	if o.Block {
		p.packed = record.AppendVarint(p.packed, int64(p.records))
		packed := &p.scratch[sections]
		for _, section := range p.scratch[:sections] {
			*packed = o.Codec.Compress((*packed)[:0], section, o.Levels)
			p.packed = append(record.AppendVarint(p.packed, int64(len(*packed))), *packed...)
		}
	}
}

func (w *Writer) emitOldest() {
	p := w.behind.finish()
	w.emit(p.packed)
	w.behind.recycle(p)
}

var errMarkInData = errors.New("a record holds the sync mark of the SequenceFile that it is written to, which could not be split safely")

// emit writes a block or some frames, with sync marks where Hadoop puts them.
func (w *Writer) emit(data []byte) {
	if bytes.Contains(data, w.header.mark[len(syncEscape):]) {
		w.err = cmp.Or(w.err, errMarkInData)
	}
	if w.header.block {
		w.send(w.header.mark)
		w.send(data)
		return
	}
	from := 0
	for at := 0; at < len(data); {
		if w.offset+int64(at-from) >= w.markEnd+SyncInterval {
			w.send(data[from:at])
			w.send(w.header.mark)
			from, w.markEnd = at, w.offset
		}
		size, _ := frameSizes(data[at:])
		at += frameHead + size
	}
	w.send(data[from:])
}

func (w *Writer) send(data []byte) {
	if w.offset += int64(len(data)); w.err == nil {
		_, w.err = w.file.Write(data)
	}
}
