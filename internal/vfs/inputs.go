package vfs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
)

// Input is one file that a job reads.
type Input struct {
	Path Path
	Size int64
	// Version and BlockSize are as in [Details].
	Version   string
	BlockSize int64

	readability Readability
}

func newInput(p Path, info fs.FileInfo) Input {
	file := Input{Path: p, Size: info.Size()}
	if p.IsRemote() {
		details := p.FS.Details(info)
		file.Version, file.BlockSize, file.readability = details.Version, details.BlockSize, details.Readability
	}
	return file
}

// Open opens the version of the file that was listed. The caller expects to read little past until.
func (file Input) Open(until int64) (File, error) {
	if remote, ok := file.Path.FS.(Remote); ok {
		return remote.OpenInput(file, until)
	}
	return file.Path.FS.Open(file.Path.Name)
}

// ListOptions says what to do with a directory inside an input directory.
// With neither choice set, it is an error.
type ListOptions struct {
	Recursive     bool
	IgnoreSubdirs bool
	// RecursiveProperty is the setting that the error recommends.
	RecursiveProperty string
	// SubdirFile, if set, names the file that stands for such a directory, when it has one.
	SubdirFile string
}

// ListInputs returns the files that the patterns name, as Hadoop's
// FileInputFormat does: each pattern is a [Resolver.Glob], a directory stands
// for its children, names that start with _ or . are skipped, and a file named
// twice is listed twice. Files come in the order of the patterns, then of
// their names. The error has a line for each pattern that is at fault.
func (r Resolver) ListInputs(patterns []string, o ListOptions) ([]Input, error) {
	if len(patterns) == 0 {
		return nil, errors.New("no input paths specified in job")
	}
	l := lister{resolver: r, options: o}
	var problems []error
	for i, pattern := range patterns {
		err := l.addPattern(pattern)
		if err == nil {
			continue
		}
		if problems == nil && !r.matches(pattern) {
			err = fmt.Errorf("%w%s", err, CommaAdvice(patterns, i, r.matches))
		}
		problems = append(problems, err)
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	return l.inputs, nil
}

func (r Resolver) matches(pattern string) bool {
	found, _ := r.Glob(pattern)
	return len(found) > 0
}

// CheckReadable fails if the user cannot read one of the files. It asks about
// only one of the files in a directory that were listed with the same rights.
func CheckReadable(files []Input) error {
	type kind struct {
		dir    Path
		rights string
	}
	asked, doubtful := map[kind]bool{}, make([]*Input, 0, len(files))
	for i, file := range files {
		if rights := file.readability.Rights; rights != "" && file.readability.Obstacle == nil {
			k := kind{file.Path.Parent(), rights}
			if asked[k] {
				continue
			}
			asked[k] = true
		}
		doubtful = append(doubtful, &files[i])
	}
	if err := forEach(len(doubtful), func(i int) error { return doubtful[i].tryReading() }); err != nil {
		return cannotRead(err)
	}
	return nil
}

func (file Input) tryReading() error {
	p := file.Path
	if obstacle := file.readability.Obstacle; obstacle != nil {
		return &fs.PathError{Op: "open", Path: p.String(), Err: obstacle}
	}
	if p.FS.Access(p.Name, Readable) == nil {
		return nil
	}
	// Access knows nothing of capabilities.
	opened, err := p.FS.Open(p.Name)
	if err == nil {
		_ = opened.Close()
	}
	return err
}

type lister struct {
	resolver Resolver
	options  ListOptions
	inputs   []Input
}

func (l *lister) addPattern(pattern string) error {
	matches, err := l.resolver.glob(pattern, globber{stat: Stat, forInput: true})
	if err != nil {
		return cannotRead(err)
	}
	if len(matches) == 0 {
		return l.explainNoMatch(pattern)
	}
	for _, match := range matches {
		if err := l.add(match.Path, match.Info, nil); err != nil {
			return err
		}
	}
	return nil
}

func (l *lister) add(p Path, info fs.FileInfo, above Ancestors) error {
	switch {
	case info.Mode().IsRegular():
		l.inputs = append(l.inputs, newInput(p, info))
		return nil
	case !info.IsDir():
		return hadoopError(fmt.Sprintf("Not a file: %s is %s; save its data to a file first", p.URI(), Kind(info.Mode())))
	case len(above) == 0 || l.options.Recursive:
		return l.addChildren(p, info, above)
	default:
		return l.addSubdir(p)
	}
}

// addSubdir takes a directory inside an input directory, in a listing that does not recurse.
func (l *lister) addSubdir(dir Path) error {
	if l.options.SubdirFile != "" {
		file := dir.Join(l.options.SubdirFile)
		switch info, err := Stat(file); {
		case err == nil && info.Mode().IsRegular():
			l.inputs = append(l.inputs, newInput(file, info))
			return nil
		case err != nil && !IsAbsent(err):
			return cannotRead(err)
		}
	}
	if l.options.IgnoreSubdirs {
		return nil
	}
	return hadoopError(fmt.Sprintf("Not a file: %s is a directory inside an input directory; to read it too, add -D %s=true",
		dir.URI(), l.options.RecursiveProperty))
}

func (l *lister) addChildren(dir Path, info fs.FileInfo, above Ancestors) error {
	above, err := above.Enter(dir, info)
	if err != nil {
		return cannotRead(err)
	}
	entries, err := dir.FS.ReadDir(dir.Name)
	if err != nil {
		return cannotRead(err)
	}
	if err := checkComplete(dir, entries); err != nil {
		return cannotRead(err)
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return isHidden(entry.Name()) })
	children := make([]Match, len(entries))
	if err := forEach(len(entries), func(i int) (err error) {
		children[i].Path = dir.Join(entries[i].Name())
		children[i].Info, err = StatEntry(children[i].Path, entries[i])
		return err
	}); err != nil {
		return cannotRead(err)
	}
	l.inputs = slices.Grow(l.inputs, len(children))
	for _, child := range children {
		if err := l.add(child.Path, child.Info, above); err != nil {
			return err
		}
	}
	return nil
}

// checkComplete fails for a directory whose files are still arriving.
func checkComplete(dir Path, entries []fs.DirEntry) error {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if has(IncompleteMarker) && !has(SuccessMarker) {
		return fmt.Errorf("%s has %s in it: it is being filled, or its writer died", dir, IncompleteMarker)
	}
	return nil
}

func (l *lister) explainNoMatch(pattern string) error {
	p, err := l.resolver.Resolve(pattern)
	if err != nil {
		return err
	}
	message := "Input path does not exist: " + p.URI()
	if _, isLiteral := LiteralName(pattern); !isLiteral {
		message = "Input Pattern " + p.URI() + " matches 0 files"
	}
	if hidden, _ := l.resolver.Glob(pattern); len(hidden) > 0 {
		message += fmt.Sprintf(" (%s is hidden, as is every name that starts with _ or a dot; rename it or link to it)",
			path.Base(hidden[0].Path.Name))
	}
	return hadoopError(message)
}

func cannotRead(err error) error { return fmt.Errorf("cannot read input: %w", err) }

// hadoopError keeps Hadoop's wording, capitals included, since scripts look for it.
type hadoopError string

func (e hadoopError) Error() string { return string(e) }
