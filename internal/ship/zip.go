package ship

import (
	"errors"
	"io"
	"io/fs"

	"github.com/klauspost/compress/zip"

	"github.com/howdah-mr/howdah/internal/vfs"
)

const maxLinkBytes = 4096

func readZip(archive vfs.File, add func(member) error) error {
	size, err := archive.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	index, err := zip.NewReader(seekingReaderAt{archive}, size)
	if err != nil {
		return damaged(err)
	}
	for _, file := range index.File {
		if err := addZipMember(file, add); err != nil {
			return err
		}
	}
	return nil
}

func addZipMember(file *zip.File, add func(member) error) error {
	contents, err := file.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return err
	} else if err != nil {
		return damaged(err)
	}
	defer func() { _ = contents.Close() }()

	m := member{name: file.Name, mode: file.Mode(), modified: file.Modified, contents: memberReader{contents}}
	// Jars and Windows zips record no Unix modes, and may well hold scripts.
	if unixMode := file.ExternalAttrs >> 16; unixMode == 0 {
		m.mode = m.mode.Type() | 0o755
	}
	if m.mode&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(io.LimitReader(m.contents, maxLinkBytes))
		if err != nil {
			return err
		}
		m.target = string(target)
	}
	return add(m)
}

// seekingReaderAt serves one reader at a time.
type seekingReaderAt struct{ file vfs.File }

func (r seekingReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if _, err := r.file.Seek(offset, io.SeekStart); err != nil {
		return 0, err
	}
	n, err := io.ReadFull(r.file, p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}
