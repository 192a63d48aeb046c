package fsshell

import (
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/howdah-mr/howdah/internal/vfs"
)

// excerptBytes is how much -head and -tail print.
const excerptBytes = 1024

// read opens a file for the length of a function.
func (it item) read(use func(vfs.File) error) error {
	if it.isDir() {
		return it.blame(errIsDir)
	}
	file, err := it.FS.Open(it.Name)
	if err != nil {
		return it.blame(err)
	}
	defer func() { _ = file.Close() }()
	return use(file)
}

// copyTo writes the file's bytes to w, and leaves only w's errors unattributed.
func (it item) copyTo(w io.Writer) error {
	return it.read(func(file vfs.File) error { return copyStream(w, blamingReader{file, it.shown}) })
}

type blamingReader struct {
	io.Reader
	shown string
}

func (r blamingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != io.EOF {
		err = blame(r.shown, err)
	}
	return n, err
}

// copyStream hides the shortcuts of both sides, which would choose a smaller buffer.
func copyStream(to io.Writer, from io.Reader) error {
	buffer := copyBuffers.Get().(*[copyBufferBytes]byte)
	defer copyBuffers.Put(buffer)
	_, err := io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, buffer[:])
	return err
}

const copyBufferBytes = 256 << 10

var copyBuffers = sync.Pool{New: func() any { return new([copyBufferBytes]byte) }}

func (c *call) cat(patterns []string) error {
	return c.eachMatch(patterns, func(it item) error { return it.copyTo(c.out) })
}

func (c *call) head(patterns []string) error {
	return c.eachMatch(patterns, func(it item) error {
		return it.read(func(file vfs.File) error { return copyStream(c.out, io.LimitReader(file, excerptBytes)) })
	})
}

func (c *call) tail(patterns []string) error {
	pause := 5 * time.Second
	if text, given := c.flags["s"]; given {
		milliseconds, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return usageError("-s takes a number of milliseconds, not " + text)
		}
		pause = time.Duration(milliseconds) * time.Millisecond
	}
	return c.eachMatch(patterns, func(it item) error {
		offset := max(0, it.info.Size()-excerptBytes)
		for {
			// The file is opened anew each time, as HDFS shows a reader no later growth.
			err := it.read(func(file vfs.File) (err error) {
				offset, err = c.printFrom(file, offset)
				return err
			})
			if err != nil || !c.flags.has("f") {
				return err
			}
			time.Sleep(pause)
		}
	})
}

// printFrom prints the rest of a file, and returns where it ends.
func (c *call) printFrom(file vfs.File, offset int64) (end int64, err error) {
	if end, err = file.Seek(0, io.SeekEnd); err != nil || end <= offset {
		return end, err
	}
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return 0, err
	}
	if err := copyStream(c.out, io.LimitReader(file, end-offset)); err != nil {
		return 0, err
	}
	return end, c.out.Flush()
}
