package plan

import (
	"errors"
	"slices"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/format"
	"github.com/howdah-mr/howdah/internal/keys"
	"github.com/howdah-mr/howdah/internal/ship"
	"github.com/howdah-mr/howdah/internal/tracker"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// Recipe lets another machine plan the same job from the same settings. It has
// the request, and the answer to each question that planning asked of the client's
// machine, so that it is asked only once.
type Recipe struct {
	Request Request
	Reader  Reader
	// One of these is set.
	Streaming *Streaming
	Go        *GoStep

	WorkingDir, StateDir string
	Feeds                []FoundFeed
	Shipped              []FoundItem
	// Words is what shipScript made of each command, in turn.
	Words [][]string
	// Cuts, if HasCuts, are the sort keys at which the reduces' ranges begin.
	Cuts         [][]byte
	HasCuts      bool
	IsSample     bool
	EarlierTasks [2]int
}

// GoStep says where in a user's program a job's functions are.
type GoStep struct {
	Job  string
	Step int
	// Signature differs if the program has built another step under that name and number.
	Signature string
	Raw       bool
	Args      []string
	// Served says that the program can run the step's tasks when it is started for that.
	Served bool
}

// FoundFeed is the input of a feed.
type FoundFeed struct {
	Files     []FoundFile
	IsEarlier bool
	Size      int64 // as in FunctionFeed
}

// FoundFile is a vfs.Input.
type FoundFile struct {
	URI, Version    string
	Size, BlockSize int64
}

// FoundItem is a ship.Item, and the name of the file that carries it.
type FoundItem struct {
	URI, Name, File string
	Archive         bool
}

// Recipe returns the job's, with the settings that go with it. It lacks only how the shipped files travel.
func (j *Job) Recipe() (Recipe, conf.Snapshot) {
	r := j.recipe
	r.WorkingDir, r.StateDir, r.EarlierTasks = conf.WorkingDir.Get(j.Settings), conf.StateDir.Get(j.Settings), j.EarlierTasks
	r.Feeds = slices.Clone(r.Feeds)
	for i, feed := range j.Feeds {
		for _, file := range feed.Files {
			r.Feeds[i].Files = append(r.Feeds[i].Files, FoundFile{file.Path.URI(), file.Version, file.Size, file.BlockSize})
		}
	}
	if ranges, ok := j.Partitioner.(*keys.TotalOrderPartitioner); ok {
		r.Cuts, r.HasCuts = ranges.Cuts(), true
	}
	return r, j.withAccess(j.asked)
}

// Place is what the machine that follows a recipe adds to it.
type Place struct {
	// Functions is the step that Go names.
	Functions *Functions
	// Shipped has the file that carries each shipped item.
	Shipped []string
	User    string
	// Memory is the most that the job may use there, and Machines how many run it.
	Memory   int64
	Machines int
}

// Plan plans the job again, and checks that it has the tasks of spec.
func (r *Recipe) Plan(spec tracker.JobSpec, s *conf.Settings, place Place) (j *Job, err error) {
	conf.WorkingDir.Force(s, r.WorkingDir)
	conf.StateDir.Force(s, r.StateDir)
	request := r.Request
	request.Reader, request.Embedded, request.following = r.Reader, r.Go != nil, &following{Recipe: r, Place: place}
	if r.Streaming != nil {
		streaming := *r.Streaming
		streaming.Request = request
		if r.Feeds[0].IsEarlier {
			streaming.Earlier = []vfs.Input{}
		}
		j, err = streaming.Plan(spec.ID, s)
	} else {
		functions := *place.Functions
		functions.Request, functions.Raw = request, r.Go.Raw
		for i, feed := range r.Feeds {
			functions.Feeds[i].Size = feed.Size
			if feed.IsEarlier {
				functions.Feeds[i].Earlier = []vfs.Input{}
			}
		}
		j, err = functions.Plan(spec.ID, s)
	}
	if err != nil {
		return nil, err
	}
	conf.JobUser.Force(s, place.User)
	j.EarlierTasks = r.EarlierTasks
	if r.HasCuts {
		j.Partitioner = keys.NewRangePartitioner(r.Cuts, j.rangeOrder)
	}
	if !conf.WatchTaskMemory.Get(s) {
		j.Rules[tracker.Map].Resident, j.Rules[tracker.Reduce].Resident = Limit{}, Limit{}
	}
	if r.IsSample {
		if j, err = j.Sampling(spec.ID); err != nil {
			return nil, err
		}
	}
	if !slices.EqualFunc(j.Splits, spec.MapSizes, func(split format.Split, size int64) bool { return split.Length == size }) ||
		j.Reduces != spec.Reduces || j.WantsSample() {
		return nil, errors.New("it has other tasks here than where it was submitted; its input has changed, or is not the same on every machine")
	}
	return j, nil
}

// following is a recipe that is being followed.
type following struct {
	*Recipe
	Place
	commands int
}

func (f *following) files(s *conf.Settings, feed int) (files []vfs.Input, err error) {
	paths := Paths(s)
	for _, found := range f.Feeds[feed].Files {
		path, err := paths.Resolve(found.URI)
		if err != nil {
			return nil, err
		}
		files = append(files, vfs.Input{Path: path, Size: found.Size, Version: found.Version, BlockSize: found.BlockSize})
	}
	return files, nil
}

func (f *following) items() (items []ship.Item) {
	for i, found := range f.Recipe.Shipped {
		items = append(items, ship.Item{Source: vfs.Path{FS: vfs.Local{}, Name: f.Place.Shipped[i]}, Name: found.Name, Archive: found.Archive})
	}
	return items
}

// sourceOf returns where the client found a shipped item.
func (f *following) sourceOf(item ship.Item) string {
	return f.Recipe.Shipped[slices.IndexFunc(f.Recipe.Shipped, func(found FoundItem) bool { return found.Name == item.Name })].URI
}

func (f *following) nextWords() []string {
	f.commands++
	return f.Words[f.commands-1]
}
