package ship

import (
	"archive/tar"
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/howdah-mr/howdah/internal/vfs"
)

const gzipMagic = "\x1f\x8b"

// readTar recognises gzip by content, as the tar command does.
func readTar(archive vfs.File, add func(member) error) error {
	buffered := bufio.NewReaderSize(archive, 64<<10)
	if start, _ := buffered.Peek(len(gzipMagic)); string(start) != gzipMagic {
		return readPlainTar(buffered, add)
	}
	plain, err := gzip.NewReader(buffered)
	if err != nil {
		return damaged(err)
	}
	if err := readPlainTar(plain, add); err != nil {
		return err
	}
	// The checksum follows the data. After it, BSD tar may have added padding.
	if _, err := io.Copy(io.Discard, plain); err != nil && !errors.Is(err, gzip.ErrHeader) {
		return damaged(err)
	}
	return nil
}

func readPlainTar(stream io.Reader, add func(member) error) error {
	members := tar.NewReader(endlessReader{stream})
	for {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return damaged(err)
		}
		if header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		err = add(member{
			name:     header.Name,
			mode:     header.FileInfo().Mode(),
			modified: header.ModTime,
			contents: memberReader{members},
			target:   header.Linkname,
		})
		if err != nil {
			return err
		}
	}
}

// endlessReader makes running out of data an error. A whole archive has an end
// mark, but archive/tar also accepts one that was cut between two members.
type endlessReader struct{ io.Reader }

func (r endlessReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	switch {
	case !errors.Is(err, io.EOF):
		return n, err
	case n > 0:
		return n, nil
	default:
		return 0, io.ErrUnexpectedEOF
	}
}
