package vfs

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"syscall"
)

// Resolver turns the paths that people type into [Path] values. The zero value
// resolves against the local file system and the process's directory.
type Resolver struct {
	// DefaultFS is the URI of the file system for paths that name none.
	DefaultFS string
	// WorkingDir is where relative paths start. As in Hadoop, ".." is resolved
	// in the text, so this should hold no symbolic links.
	WorkingDir string
}

// Resolve accepts a bare path, file:/x, file:///x or file://localhost/x.
// Nothing in the path is decoded, and it need not exist.
func (r Resolver) Resolve(text string) (Path, error) {
	start, rest, err := r.anchor(text)
	if err != nil {
		return Path{}, err
	}
	return start.Join(rest), nil
}

// anchor returns the directory where text starts, and the text to follow from it.
func (r Resolver) anchor(text string) (start Path, rest string, err error) {
	if text == "" {
		return Path{}, "", errors.New("a path is empty")
	}
	scheme, authority, rest := splitURI(text)
	switch {
	case scheme == "" && !isLocalDefault(r.DefaultFS):
		return Path{}, "", fmt.Errorf("%s is on the default file system %s, and support for that is not built yet; write a local path as file:///path", text, r.DefaultFS)
	case scheme != "" && scheme != "file":
		return Path{}, "", fmt.Errorf("%s: support for %s: paths is not built yet; only local files can be used", text, scheme)
	case authority != "" && !strings.EqualFold(authority, "localhost"):
		return Path{}, "", fmt.Errorf("%s names the host %q; write a local path as file:///path, with three slashes", text, authority)
	case path.IsAbs(rest):
		return Path{FS: Local{}, Name: "/"}, rest, nil
	}
	start, err = r.workingDir()
	return start, rest, err
}

func (r Resolver) workingDir() (Path, error) {
	if r.WorkingDir != "" {
		return Resolver{}.Resolve(r.WorkingDir)
	}
	// os.Getwd would answer with $PWD, which may pass through symbolic links.
	dir, err := syscall.Getwd()
	if err != nil {
		return Path{}, fmt.Errorf("cannot find the current directory: %w", err)
	}
	return Path{FS: Local{}, Name: dir}, nil
}

func isLocalDefault(defaultFS string) bool {
	scheme, _, _ := splitURI(defaultFS)
	return scheme == "file" || defaultFS == "" || defaultFS == "local" // Hadoop 1's spelling
}

// splitURI sees a scheme only before ":/", so that 10:30.log and a:b are plain
// names. net/url would also decode % and cut at # and ?.
func splitURI(text string) (scheme, authority, name string) {
	scheme, name, found := strings.Cut(text, ":")
	if !found || !path.IsAbs(name) || !isScheme(scheme) {
		return "", "", text
	}
	if rest, found := strings.CutPrefix(name, "//"); found {
		authority, rest, _ = strings.Cut(rest, "/")
		name = "/" + rest
	}
	return strings.ToLower(scheme), authority, name
}

func isScheme(text string) bool {
	for i, c := range text {
		isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if !isLetter && (i == 0 || !strings.ContainsRune("0123456789+-.", c)) {
			return false
		}
	}
	return text != ""
}
