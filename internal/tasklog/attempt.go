package tasklog

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// Caps are how many final bytes each log keeps. Negative ones keep all.
type Caps struct {
	Running int64 // may be exceeded by as much again until the attempt ends
	Ended   int64
}

// Attempt is the logs of one attempt. It is safe for concurrent use.
type Attempt struct {
	job  *Job
	id   string
	caps Caps

	mutex    sync.Mutex
	files    map[string]*file
	withheld map[string]string // by log: an end that may begin a secret
	closed   bool
	err      error // the first
}

// Attempt returns the logs of one of the job's attempts.
func (j *Job) Attempt(id string, caps Caps) *Attempt { return &Attempt{job: j, id: id, caps: caps} }

// Path returns where a file is, or would be.
func (a *Attempt) Path(name string) string { return filepath.Join(a.job.dir, a.id, name) }

func (a *Attempt) create() error {
	if err := a.job.create(); err != nil {
		return err
	}
	if err := os.Mkdir(a.Path(""), 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// Save writes a whole file, to which no cap applies. It may follow Close.
func (a *Attempt) Save(name string, content []byte) error {
	if err := a.create(); err != nil {
		return err
	}
	return os.WriteFile(a.Path(name), content, 0o600)
}

// Log is an io.Writer that appends to one of an attempt's logs. It never fails:
// the attempt's Close reports what went wrong.
type Log struct {
	attempt *Attempt
	name    string
}

// Log returns the log of this name.
func (a *Attempt) Log(name string) Log { return Log{a, name} }

// Write makes the file if need be, even for no bytes. The zero Log discards.
func (l Log) Write(data []byte) (int, error) {
	if a := l.attempt; a != nil {
		a.mutex.Lock()
		defer a.mutex.Unlock()
		if !a.closed && a.err == nil {
			a.err = a.write(l.name, a.mask(l.name, data, false))
		}
	}
	return len(data), nil
}

func (a *Attempt) mask(name string, data []byte, last bool) []byte {
	if a.job.Secrets == nil {
		return data
	}
	if secrets := a.job.Secrets(); secrets != nil {
		if a.withheld == nil {
			a.withheld = map[string]string{}
		}
		data, a.withheld[name] = secrets.Mask(a.withheld[name]+string(data), last)
	}
	return data
}

func (a *Attempt) write(name string, data []byte) (err error) {
	f := a.files[name]
	if f == nil {
		if err := a.create(); err != nil {
			return err
		}
		if f, err = createFile(a.Path(name)); err != nil {
			return err
		}
		if a.files == nil {
			a.files = map[string]*file{}
		}
		a.files[name] = f
	}
	if err := f.append(data); err != nil || f.size/2 <= a.caps.Running {
		return err
	}
	return f.cut(a.caps.Running)
}

// Close applies the caps. Later writes, as from Go code that was abandoned, are dropped.
func (a *Attempt) Close() error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for name, f := range a.files {
		if a.withheld[name] != "" {
			a.err = cmp.Or(a.err, f.append(a.mask(name, nil, true)))
		}
		a.err = cmp.Or(a.err, f.cut(a.caps.Running), f.cut(a.caps.Ended), f.handle.Close())
	}
	a.files, a.closed = nil, true
	return a.err
}
