package s3fs

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/howdah-mr/howdah/internal/vfs"
	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
)

// servedSplit is the middle 16 MiB of an object of 32, on a server of its own.
type servedSplit struct {
	vfs.File
	t    *testing.T
	data []byte

	mutex sync.Mutex
	asked []string
}

const splitStart, splitEnd = longRange, 3 * longRange

// serveSplit lets wrap meddle with the answers. Nothing is retried that brought no data.
func serveSplit(t *testing.T, wrap func(http.ResponseWriter, *http.Request) http.ResponseWriter) *servedSplit {
	s := &servedSplit{t: t, data: make([]byte, 4*longRange)}
	_, _ = rand.NewChaCha8([32]byte{}).Read(s.data)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		s.asked = append(s.asked, r.Header.Get("Range"))
		s.mutex.Unlock()
		w.Header().Set("ETag", `"1"`)
		http.ServeContent(wrap(w, r), r, "", time.Time{}, bytes.NewReader(s.data))
	}))
	t.Cleanup(server.Close)
	f := New(Options{Scheme: "s3a", Bucket: "data", endpoint: server.URL, region: "here", pathStyle: true, accessKey: "a", secretKey: "b"})
	file, err := vfs.Input{Path: vfs.Path{FS: f, Name: "/in"}, Size: int64(len(s.data)), Version: `"1"`}.Open(splitEnd)
	vfstest.Must(t, err)
	t.Cleanup(func() { vfstest.Must(t, file.Close()) })
	s.File = file
	return s
}

func (s *servedSplit) want(from, to int) {
	s.t.Helper()
	_, err := s.Seek(int64(from), io.SeekStart)
	vfstest.Must(s.t, err)
	if got, err := io.ReadAll(io.LimitReader(s, int64(to-from))); err != nil || !bytes.Equal(got, s.data[from:to]) {
		s.t.Fatalf("the bytes from %d to %d differ: %v", from, to, err)
	}
}

// cutOff calls then in place of sending more than left bytes.
type cutOff struct {
	http.ResponseWriter
	left int
	then func()
}

func (c *cutOff) Write(p []byte) (int, error) {
	if c.left -= len(p); c.left < 0 {
		c.then()
		return 0, io.ErrClosedPipe
	}
	return c.ResponseWriter.Write(p)
}

func TestASplitTakesOneRequestForEachLongRange(t *testing.T) {
	s := serveSplit(t, func(w http.ResponseWriter, _ *http.Request) http.ResponseWriter { return w })
	s.want(splitStart, splitEnd+100)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if slices.Sort(s.asked); !slices.Equal(s.asked, []string{"bytes=16777216-25296895", "bytes=8388608-16777215"}) {
		t.Errorf("it asked for %q", s.asked)
	}
}

func TestASplitIsReadBeforeItsFirstRangeHasArrived(t *testing.T) {
	s := serveSplit(t, func(w http.ResponseWriter, r *http.Request) http.ResponseWriter {
		return &cutOff{w, 1 << 20, func() { <-r.Context().Done() }}
	})
	s.want(splitStart, splitStart+1000)
	s.want(splitStart+10, splitStart+20)
	s.want(splitStart+4<<20, splitStart+4<<20+1000)
}

func TestRangesGoOnFromWhereTheyBroke(t *testing.T) {
	s := serveSplit(t, func(w http.ResponseWriter, _ *http.Request) http.ResponseWriter {
		return &cutOff{w, 3 << 20, func() {}}
	})
	s.want(splitStart, splitEnd+2*shortRange)
}

func TestARangeThatBringsNothingFails(t *testing.T) {
	s := serveSplit(t, func(w http.ResponseWriter, _ *http.Request) http.ResponseWriter { return &cutOff{w, 0, func() {}} })
	_, err := s.Seek(splitStart, io.SeekStart)
	vfstest.Must(t, err)
	_, err = io.ReadAll(s)
	vfstest.WantError(t, err, "read s3a://data/in: the connection kept breaking")
}
