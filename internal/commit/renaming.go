package commit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/howdah-mr/howdah/internal/vfs"
)

// renaming is the protocol for HDFS. As on a disk, the winners' files are gathered
// in _result, which one rename publishes. Every rename has one end in the staging
// directory, so a grant that has been fenced off can change nothing.
type renaming struct{ remote }

// replacedName is where an old output waits in the staging directory while the new one takes its place.
const replacedName = "_replaced"

func (r renaming) begin(name string) error {
	ancestor := r.path.Parent()
	info, err := vfs.Stat(ancestor)
	for ; vfs.IsAbsent(err) && ancestor.Name != "/"; info, err = vfs.Stat(ancestor) {
		ancestor = ancestor.Parent()
	}
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is a file, not a directory", ancestor)
	}
	r.Staging = ancestor.Join(name).Name
	result := r.staged(resultDirName)
	if err := result.FS.MkdirAll(result.Name); err != nil {
		return fmt.Errorf("cannot write in %s: %w", ancestor, vfs.WithoutPath(err))
	}
	r.Result, err = versionOf(result)
	return err
}

// versionOf returns "" if nothing is there.
func versionOf(p vfs.Path) (string, error) {
	info, err := vfs.Stat(p)
	if vfs.IsAbsent(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return p.FS.Details(info).Version, nil
}

// holdsByAnotherName allows for one HDFS having many names, by which only its files can be recognised.
func (o *Output) holdsByAnotherName(p vfs.Path) bool {
	here := vfs.Path{FS: o.path.FS, Name: p.Name}
	if _, isHDFS := p.FS.(vfs.Locator); !isHDFS || o.remote == nil || !o.path.Contains(here) {
		return false
	}
	ours, ourErr := vfs.Stat(here)
	theirs, theirErr := vfs.Stat(p)
	return ourErr == nil && theirErr == nil &&
		here.FS.Details(ours).Version == p.FS.Details(theirs).Version && ours.ModTime().Equal(theirs.ModTime())
}

func (r renaming) attemptDir(attempt string) vfs.Path { return r.staged(attempt) }

func (r renaming) discard(attempt string) error {
	return errors.Join(r.staged(attempt).RemoveAll(), r.staged(attempt+interimSuffix).RemoveAll())
}

func (r renaming) intact() (bool, error) { return isIntact(r.staged("")) }

func (r renaming) sweep() error { return r.staged("").RemoveAll() }

func (r renaming) isPublished() (bool, error) {
	version, err := versionOf(r.path)
	return version == r.Result, err
}

func (r renaming) commit(grant int64, winners []string) (warnings []string, err error) {
	staging, err := takeStaging(r.staged(""), grant)
	if err != nil {
		return nil, err
	}
	published, err := r.isPublished()
	if err != nil {
		return nil, err
	}
	if !published {
		if staging.FS == nil {
			return nil, errors.Join(r.errRemoved(), r.sweep())
		}
		if warnings, err = r.gather(staging, winners); err == nil {
			err = r.publish(staging)
		}
	}
	if err == nil {
		return append(warnings, leftOver(r.remove(staging))...), nil
	}
	// Another grant may be why, or may even have finished.
	if published, _ := r.isPublished(); published {
		return leftOver(r.remove(staging)), nil
	}
	return nil, errors.Join(err, r.abort(grant))
}

func (r renaming) publish(staging vfs.Path) error {
	fsys := r.path.FS
	exists, err := r.checkVacant()
	if err == nil && exists {
		err = fsys.Rename(r.path.Name, staging.Join(replacedName).Name)
	} else if err == nil {
		err = fsys.MkdirAll(r.path.Parent().Name)
	}
	if err != nil {
		return err
	}
	if err = fsys.Rename(staging.Join(resultDirName).Name, r.path.Name); errors.Is(err, fs.ErrExist) {
		return existsError{r.path}
	}
	return err
}

func (r renaming) abort(grant int64) error {
	staging, err := takeStaging(r.staged(""), grant)
	if err != nil {
		return err
	}
	if staging.FS != nil {
		// If the name is taken, a newer output has replaced the old one after all.
		err := r.path.FS.Rename(staging.Join(replacedName).Name, r.path.Name)
		if err != nil && !vfs.IsAbsent(err) && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return r.remove(staging)
}

// remove deletes the staging directory that was taken, if any, and one that a straggler has made since.
func (r renaming) remove(staging vfs.Path) (err error) {
	if staging.FS != nil {
		err = staging.RemoveAll()
	}
	return errors.Join(err, r.sweep())
}

func (r renaming) gather(staging vfs.Path, winners []string) (warnings []string, err error) {
	m := remoteMerger{result: staging.Join(resultDirName)}
	if r.options.MarkSuccess {
		marker, err := r.path.FS.Create(m.result.Join(successMarker).Name)
		if err == nil {
			err = marker.Close()
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
	entries, err := staging.FS.ReadDir(staging.Name)
	if err != nil {
		return nil, err
	}
	written := make(map[string]bool, len(entries))
	for _, entry := range entries {
		written[entry.Name()] = true
	}
	for _, attempt := range winners {
		if written[attempt] {
			if err := m.mergeDir(attempt, staging.Join(attempt), ""); err != nil {
				return nil, err
			}
		}
	}
	return m.warnings(), nil
}

// remoteMerger is merger for a file system without links or unreadable files.
type remoteMerger struct {
	result vfs.Path
	clashes
}

func (m *remoteMerger) mergeDir(attempt string, source vfs.Path, name string) error {
	entries, err := source.FS.ReadDir(source.Name)
	for _, entry := range entries {
		if err := m.move(attempt, source.Join(entry.Name()), path.Join(name, entry.Name())); err != nil {
			return err
		}
	}
	return err
}

func (m *remoteMerger) move(attempt string, source vfs.Path, name string) (err error) {
	take := func(name string) bool {
		err = source.FS.Rename(source.Name, m.result.Join(name).Name)
		return !errors.Is(err, fs.ErrExist)
	}
	if take(name) {
		return err
	}
	target := m.result.Join(name)
	moving, movingErr := vfs.Stat(source)
	holder, holderErr := vfs.Stat(target)
	switch {
	case movingErr != nil || holderErr != nil:
		return cmp.Or(movingErr, holderErr)
	case moving.IsDir() && holder.IsDir():
		return m.mergeDir(attempt, source, name)
	case !moving.IsDir() && !holder.IsDir() && moving.Size() == holder.Size():
		if same, err := sameBytes(source.FS.Open, source.Name, target.Name, holder.Size()); same || err != nil {
			return err
		}
	}
	m.rename(name, attempt, take)
	return err
}
