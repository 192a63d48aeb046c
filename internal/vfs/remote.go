package vfs

import (
	"github.com/howdah-mr/howdah/internal/conf"
)

// Remote is a file system on other machines. It has no symbolic links, and its
// directory entries describe their files without another request.
type Remote interface {
	FS
	// Settings are those with which another machine reaches it as this one does. They include secrets.
	Settings() []conf.Written
	// Identity is the same for file systems that differ only in how they are spelled or reached.
	Identity() string
	// OpenInput is [Input.Open].
	OpenInput(file Input, until int64) (File, error)
}

// Block is a piece of a file, and the machines that store it.
type Block struct {
	Start, Length int64
	Hosts         []string
}

// Locator is a file system whose machines may also run tasks.
type Locator interface {
	Blocks(name string) ([]Block, error)
}

// IsRemote reports whether p is on a [Remote].
func (p Path) IsRemote() bool {
	_, remote := p.FS.(Remote)
	return remote
}

// ChangedError says that a file is no longer the version that was listed or opened.
type ChangedError struct{ URI string }

func (e *ChangedError) Error() string { return e.URI + " was replaced while it was in use" }
