package record

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var noLimit = Limit{Bytes: 1 << 30}

// dribble gives a stream out in pieces of random size, as a pipe does.
type dribble struct {
	io.Reader
	random *rand.Rand
	most   int
}

func (d dribble) Read(p []byte) (int, error) {
	return d.Reader.Read(p[:min(len(p), 1+d.random.IntN(d.most))])
}

type line struct {
	Offset int64
	Text   string
}

func naiveLines(text, delimiter string, dropFrom int64) (lines []line, dropped int64) {
	pattern := "\r\n|\r|\n"
	if delimiter != "" {
		pattern = regexp.QuoteMeta(delimiter)
	}
	ends := regexp.MustCompile(pattern).FindAllStringIndex(text, -1)
	start := 0
	for _, end := range append(ends, []int{len(text), len(text)}) {
		switch {
		case start == len(text):
		case dropFrom > 0 && int64(end[1]-start) >= dropFrom:
			dropped++
		default:
			lines = append(lines, line{int64(start), text[start:end[0]]})
		}
		start = end[1]
	}
	return lines, dropped
}

func readLines(r *LineReader) (lines []line, err error) {
	err = Copy(SinkFunc(func(b *Batch) error {
		for _, s := range b.Spans {
			lines = append(lines, line{r.Offset(s), string(b.Value(s))})
		}
		return nil
	}), r)
	return lines, err
}

func TestLineReaderAgreesWithNaiveSplitting(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 1))
		var text strings.Builder
		most := 9
		for range random.IntN(60) {
			text.WriteByte("ab;\n\n\r"[random.IntN(6)])
			if seed%200 == 0 && random.IntN(20) == 0 {
				text.WriteString(strings.Repeat("x", random.IntN(2*chunkSize)))
				most = chunkSize
			}
		}
		delimiter := []string{"", "", ";", ";;", "a;a", "\n\n"}[random.IntN(6)]
		dropFrom := int64(random.IntN(2) * random.IntN(8))

		r := NewLineReader(dribble{strings.NewReader(text.String()), random, most},
			LineOptions{Delimiter: []byte(delimiter), Limit: noLimit, DropFrom: dropFrom})
		got, err := readLines(r)
		want, dropped := naiveLines(text.String(), delimiter, dropFrom)
		if diff := cmp.Diff(want, got); err != nil || diff != "" || r.Dropped != dropped {
			t.Fatalf("seed %d: error %v, dropped %d of %d\n%.2000s", seed, err, r.Dropped, dropped, diff)
		}
		r.Close()
	}
}

// endless is a line that never ends.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	clear(p)
	e.read += len(p)
	return len(p), nil
}

func TestLongLineIsRefusedWithoutReadingItAll(t *testing.T) {
	stream := &endless{}
	limit := Limit{Bytes: 3 << 20, Property: "the.limit"}
	_, err := readLines(NewLineReader(io.MultiReader(strings.NewReader("ok\n"), stream), LineOptions{Limit: limit}))
	if tooLong, ok := errors.AsType[*TooLongError](err); !ok || tooLong.Offset != 3 || !strings.Contains(err.Error(), "the.limit") {
		t.Fatalf("got %v", err)
	}
	if stream.read > 2*limit.Bytes {
		t.Errorf("read %d bytes", stream.read)
	}
}

func TestLimitIsExact(t *testing.T) {
	for text, refused := range map[string]bool{"12345\r\n": false, "12345": false, "123456\n": true, "1\n123456": true} {
		_, err := readLines(NewLineReader(strings.NewReader(text), LineOptions{Limit: Limit{Bytes: 5}}))
		if (err != nil) != refused {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestCutter(t *testing.T) {
	for _, c := range []struct {
		line, separator string
		fields          int
		key, value      string
	}{
		{"a\tb\tc", "\t", 1, "a", "b\tc"},
		{"a\tb\tc", "\t", 2, "a\tb", "c"},
		{"a\tb", "\t", 2, "a\tb", ""},
		{"ab", "\t", 1, "ab", ""},
		{"a:::b:::c", "::", 2, "a:::b", ":c"},
		{"a\tb", "\t", 0, "a\tb", ""},
	} {
		b := &Batch{Data: []byte(c.line), Spans: []Span{lineSpan(0, len(c.line))}}
		Cutter{[]byte(c.separator), c.fields}.Cut(b)
		if key, value := b.Key(b.Spans[0]), b.Value(b.Spans[0]); string(key) != c.key || string(value) != c.value {
			t.Errorf("%+v: got %q and %q", c, key, value)
		}
	}
}

func TestLineWriterAgreesWithNaiveJoining(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 2))
		layout := Layout{
			Separator: []byte([]string{"\t", "\t", ",", "", " | "}[random.IntN(5)]),
			OmitKey:   random.IntN(4) == 0, OmitValue: random.IntN(4) == 0,
		}
		// Text in which every line has a tab can pass through uncopied.
		var text, want, got bytes.Buffer
		longest, everyLineHasTab := []int{3, 40, chunkSize}[random.IntN(3)], random.IntN(2) == 0
		for range random.IntN(1 + min(5000, 2*chunkSize/longest+4)) {
			key, value := strings.Repeat("k", random.IntN(longest)), strings.Repeat("v", random.IntN(longest))
			if everyLineHasTab || random.IntN(9) > 0 {
				text.WriteString(key + "\t" + value + "\n")
			} else {
				text.WriteString(key + "\r\n")
				value = ""
			}
			if !layout.OmitKey {
				want.WriteString(key)
			}
			if !layout.OmitKey && !layout.OmitValue {
				want.Write(layout.Separator)
			}
			if !layout.OmitValue {
				want.WriteString(value)
			}
			want.WriteByte('\n')
		}
		w := NewLineWriter(&got, layout)
		err := Copy(SinkFunc(func(b *Batch) error {
			Cutter{[]byte("\t"), 1}.Cut(b)
			return w.Write(b)
		}), NewLineReader(&text, LineOptions{Limit: noLimit}))
		if err = errors.Join(err, w.Flush()); err != nil || !bytes.Equal(got.Bytes(), want.Bytes()) {
			t.Fatalf("seed %d: error %v, %d bytes for %d", seed, err, got.Len(), want.Len())
		}
	}
}

func TestOtherTypesAreWrittenAsJavaPrintsThem(t *testing.T) {
	var b Batch
	b.Append(AppendLong(nil, -42), nil)
	var got bytes.Buffer
	w := NewLineWriter(&got, Layout{Schema: Schema{Long, Null}, Separator: []byte("\t")})
	if err := errors.Join(w.Write(&b), w.Flush()); err != nil || got.String() != "-42\t(null)\n" {
		t.Fatalf("got %q, %v", got.String(), err)
	}
}

func TestSerializedSizeCountsLengthPrefixes(t *testing.T) {
	var b Batch
	b.Append(make([]byte, 127), make([]byte, 128))
	b.Append(make([]byte, 256), nil)
	if got, want := (Schema{}).SerializedSize(&b), int64(127+1+128+2+256+3+1); got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}
