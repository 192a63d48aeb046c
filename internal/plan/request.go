package plan

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// Request is what any kind of job is asked for with, beside its settings.
type Request struct {
	Name     string   `json:"name,omitempty"` // unless a property gives one
	Output   string   `json:"output"`
	Files    []string `json:"files,omitempty"` // each PATH or PATH#NAME, as are Archives
	Archives []string `json:"archives,omitempty"`
	Reader   Reader   `json:"-"`
	// Embedded says that the job runs inside a program of the user's.
	Embedded bool `json:"-"`

	following *following // nil on the machine that the job is submitted from
}

// Reader is what reads a job's part files next, which decides their format.
type Reader int

// The readers.
const (
	NoReader Reader = iota // the part files are the output
	FunctionReader
	CommandReader
)

// newJob checks the settings of any job. asked is what they were before planning.
func newJob(id tracker.JobID, s *conf.Settings, asked conf.Snapshot, r Request) (*Job, error) {
	conf.OutputPath.Set(s, r.Output, "-output")
	if err := errors.Join(append(Check(s), s.Validate())...); err != nil {
		return nil, err
	}
	if err := cmp.Or(
		conf.TmpDir.Defined(s), conf.LocalDirs.Defined(s), conf.TaskTmpDir.Defined(s),
		conf.WorkingDir.Defined(s), conf.OutputPath.Defined(s),
	); err != nil {
		return nil, err
	}
	j := &Job{
		ID: id, Name: lookupOr(conf.JobName, s, r.Name), Settings: s, Reduces: conf.JobReduces.Get(s),
		PartPrefix: conf.PartPrefix.DefaultText(), Interim: r.Reader != NoReader, Embedded: r.Embedded,
		asked: asked, recipe: Recipe{Request: r, Reader: r.Reader}, following: r.following,
	}
	j.Venue, _ = VenueOf(s) // Check has passed it
	return j, cmp.Or(j.planSkipping(), j.planShipping(r), j.planTaskRules())
}

// describe records in the settings what has been decided, for tasks to see.
func (j *Job) describe() {
	s := j.Settings
	j.warnOfIdleLimits()
	j.warnOfNoLogDir()
	j.Warnings = append(s.Warnings(), j.Warnings...)
	conf.JobID.Force(s, j.ID.String())
	conf.JobName.Force(s, j.Name)
	if dir, err := Paths(s).Resolve("."); err == nil {
		conf.WorkingDir.Force(s, dir.URI())
	}
	conf.JobUser.Force(s, conf.UserName())
	conf.JobMaps.Force(s, strconv.Itoa(len(j.Splits)))
	conf.CommandEnv.Force(s, strings.Join(j.CommandEnv, " "))
	j.describeShipping()
}
