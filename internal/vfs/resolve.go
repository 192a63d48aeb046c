package vfs

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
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
	// StandIn keeps host-less hdfs: paths, unless DefaultFS names a real HDFS.
	// Without it they are refused.
	StandIn func() (StandIn, error)
	// Remote opens any other file system. Without it they are refused.
	Remote func(scheme, authority string) (FS, error)

	bareIsLocal bool
}

// LocalByDefault returns a resolver that takes bare paths for local ones,
// starting from the process's directory.
func (r Resolver) LocalByDefault() Resolver {
	r.WorkingDir, r.bareIsLocal = "", true
	return r
}

// Resolve accepts a bare path, file:/x, file:///x, file://localhost/x, hdfs:///x or SCHEME://HOST/x.
// Nothing in the path is decoded, and it need not exist.
func (r Resolver) Resolve(text string) (Path, error) {
	start, rest, err := r.anchor(text)
	if err != nil {
		return Path{}, err
	}
	return start.Join(rest), nil
}

// LocalName returns the absolute name of a local path or file: URI.
func LocalName(text string) (string, error) {
	p, err := Resolver{}.Resolve(text)
	return p.Name, err
}

// anchor returns the directory where text starts, and the text to follow from it.
func (r Resolver) anchor(text string) (start Path, rest string, err error) {
	if text == "" {
		return Path{}, "", errors.New("a path is empty")
	}
	fsys, rest, err := r.fileSystem(text)
	if err != nil {
		return Path{}, "", err
	}
	if path.IsAbs(rest) {
		return Path{FS: fsys, Name: "/"}, rest, nil
	}
	start, err = r.workingDir(fsys)
	return start, rest, err
}

// fileSystem returns the file system that text is on, and the text after its host.
func (r Resolver) fileSystem(text string) (fsys FS, rest string, err error) {
	scheme, authority, rest := splitURI(text)
	defaultScheme, defaultAuthority := splitDefault(r.DefaultFS)
	switch {
	case scheme == "" && r.bareIsLocal:
		scheme = "file"
	case authority == "" && (scheme == "" || scheme == defaultScheme):
		scheme, authority = defaultScheme, defaultAuthority
	}
	switch {
	case scheme == "file" && authority != "" && !strings.EqualFold(authority, "localhost"):
		return nil, "", fmt.Errorf("%s names the host %q; write a local path as file:///path, with three slashes", text, authority)
	case scheme == "file":
		return Local{}, rest, nil
	case scheme == "hdfs" && authority == "" && r.StandIn != nil:
		fsys, err = r.StandIn()
		return fsys, rest, err
	case r.Remote == nil:
		return nil, "", fmt.Errorf("%s: only a local path can be used here", text)
	}
	if fsys, err = r.Remote(scheme, authority); err != nil && rest == text {
		err = fmt.Errorf("%s is on the default file system: %w; write a local path as file:///path", text, err)
	}
	return fsys, rest, err
}

// Spell writes p, which text led to, in the manner of text: with the same
// scheme and slashes, or absolute, or relative to the working directory.
func (r Resolver) Spell(p Path, text string) string {
	if scheme, authority, _ := splitURI(text); scheme != "" {
		prefix := text[:len(scheme)+1]
		if strings.HasPrefix(text[len(prefix):], "//") {
			prefix += "//" + authority
		}
		return prefix + p.Name
	}
	if !path.IsAbs(text) {
		if dir, err := r.workingDir(p.FS); err == nil {
			if relative, err := filepath.Rel(dir.Name, p.Name); err == nil {
				return relative
			}
		}
	}
	return p.Name
}

func (r Resolver) workingDir(fsys FS) (Path, error) {
	if dir := r.WorkingDir; dir != "" {
		r.WorkingDir = ""
		return r.Resolve(dir)
	}
	if fsys != (Local{}) {
		home, err := fsys.Home()
		return Path{FS: fsys, Name: home}, err
	}
	// os.Getwd would answer with $PWD, which may pass through symbolic links.
	dir, err := syscall.Getwd()
	if err != nil {
		return Path{}, fmt.Errorf("cannot find the current directory: %w", err)
	}
	return Path{FS: Local{}, Name: dir}, nil
}

// splitDefault also knows Hadoop 1's spellings: local, and a bare HOST:PORT.
func splitDefault(defaultFS string) (scheme, authority string) {
	defaultFS = strings.TrimSpace(defaultFS)
	switch scheme, authority, _ = splitURI(defaultFS); {
	case scheme == "file" || defaultFS == "" || defaultFS == "local":
		return "file", ""
	case scheme == "":
		return "hdfs", defaultFS
	}
	return scheme, authority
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
