package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
)

// inputTree puts wildcards in the working directory's own name.
func inputTree(t *testing.T) Resolver {
	dir := filepath.Join(vfstest.New(t, nil), `w[1]*{a,b}\`)
	vfstest.Write(t, dir, vfstest.Tree{
		"logs/2013/a1": "", "logs/2013/b1": "", "logs/2013/b12": "", "logs/2014/b1": "", "logs/readme": "",
		"in/b": "", "in/B": "", "in/a": "", "in/_SUCCESS": "", "in/.#lock": "-> gone", "in/_logs/x": "",
		"nested/top": "", "nested/sub/mid": "", "nested/sub/_tmp/skip": "", "nested/sub/link": "-> ../../logs/2014",
		"odd/x[1]": "", "odd/y[": "", "odd/a,b": "", "odd/10:30.log": "", "odd/é": "", "odd/z1": "", "odd/z[1]": "",
		"empty/":           "",
		"loop/sub/back":    "-> ..",
		"self":             "-> self",
		"dangling/link":    "-> gone",
		"special/fifo":     vfstest.Pipe,
		"jobs/done/r/part": "", "jobs/" + StagingPrefix + "1/r/part": "",
	})
	return Resolver{WorkingDir: dir}
}

func TestListInputs(t *testing.T) {
	r := inputTree(t)
	for _, c := range []struct {
		list, want string
		options    ListOptions
	}{
		{list: "in", want: "in/B in/a in/b"},
		{list: "in/*", want: "in/B in/a in/b"},
		{list: "in/b,in/a,in/b", want: "in/b in/a in/b"},
		{list: "in/_logs/x,in/*/x", want: "in/_logs/x in/_logs/x"},
		{list: "empty", want: ""},
		{list: "logs/201[34]/b?", want: "logs/2013/b1 logs/2014/b1"},
		{list: "logs/201[^3],logs/201[!3]", want: "logs/2014/b1 logs/2014/b1"},
		{list: "logs/*3/{b12,a1,a*,none}", want: "logs/2013/a1 logs/2013/b12"},
		{list: "logs/2013/b1{,2}", want: "logs/2013/b1 logs/2013/b12"},
		{list: "{logs/{2014/b1,readme},in/a}", want: "in/a logs/2014/b1 logs/readme"},
		{list: "logs/**/b1", want: "logs/2013/b1 logs/2014/b1"},
		{list: "logs/2013/../*4", want: "logs/2014/b1"},
		{list: "odd/x[1],odd/y[", want: "odd/x[1] odd/y["},
		{list: `odd/z[1],odd/z\[1\],odd/a\,b`, want: "odd/z1 odd/z[1] odd/a,b"},
		{list: "odd/10:30.log,odd/?", want: "odd/10:30.log odd/é"},
		{list: "jobs/*/*/part", want: "jobs/done/r/part"},
		{list: "nested", options: ListOptions{IgnoreSubdirs: true}, want: "nested/top"},
		{list: "nested", options: ListOptions{Recursive: true, IgnoreSubdirs: true}, want: "nested/sub/link/b1 nested/sub/mid nested/top"},
	} {
		inputs, err := r.ListInputs(SplitList(c.list), c.options)
		var names []string
		for _, input := range inputs {
			names = append(names, strings.TrimPrefix(input.Path.Name, r.WorkingDir+"/"))
		}
		if got := strings.Join(names, " "); err != nil || got != c.want {
			t.Errorf("%s gives %q, %v; want %q", c.list, got, err, c.want)
		}
	}
}

func TestListInputsRefuses(t *testing.T) {
	r := inputTree(t)
	for list, want := range map[string]string{
		"":                "no input paths",
		"in,":             "a path is empty",
		"in,x,in/a/b,n*x": "Input path does not exist: file:@/x\nInput path does not exist: file:@/in/a/b\nInput Pattern file:@/n*x matches 0 files",
		"nested/**/b1":    "matches 0 files",
		"in/_SUCCESS":     "Input path does not exist: file:@/in/_SUCCESS (_SUCCESS is hidden",
		"in/_S*":          "matches 0 files (_SUCCESS is hidden",
		"in/[a":           "in/[a is not a valid pattern",
		"nested":          "Not a file: file:@/nested/sub is a directory inside an input directory; to read it too, add -D recurse=true",
		"special":         "Not a file: file:@/special/fifo is a pipe",
		"/dev/null":       "Not a file: file:/dev/null is a device",
		"dangling":        "@/dangling/link is a symbolic link to gone, which does not exist",
		"dangling/*":      "@/dangling/link is a symbolic link to gone",
		"self":            "@/self: too many levels of symbolic links",
	} {
		t.Run(list, func(t *testing.T) {
			_, err := r.ListInputs(SplitList(list), ListOptions{RecursiveProperty: "recurse"})
			vfstest.WantError(t, err, strings.ReplaceAll(want, "@", r.WorkingDir))
		})
	}
	_, err := r.ListInputs([]string{"loop"}, ListOptions{Recursive: true})
	vfstest.WantError(t, err, "loop/sub/back is a symbolic link loop")
}

func TestSizeIsThatOfTheLinkTarget(t *testing.T) {
	dir := vfstest.New(t, vfstest.Tree{"data": "12345678901", "in/link": "-> ../data"})
	inputs, err := Resolver{}.ListInputs([]string{"file://" + dir + "/i?"}, ListOptions{})
	if err != nil || len(inputs) != 1 || inputs[0].Size != 11 {
		t.Errorf("got %v, %v", inputs, err)
	}
}

func TestUnreadableDirectoryIsNotEmpty(t *testing.T) {
	vfstest.DropRoot(t)
	dir := vfstest.New(t, vfstest.Tree{"in/open/a": "", "in/shut/": ""})
	vfstest.Must(t, os.Chmod(filepath.Join(dir, "in/shut"), 0))
	for _, pattern := range []string{"in/shut", "in/*/*", "in/*/a"} {
		_, err := Resolver{WorkingDir: dir}.ListInputs([]string{pattern}, ListOptions{})
		vfstest.WantError(t, err, "in/shut", "permission denied")
	}
}

func TestSubdirFileThatCannotBeSeenIsNotAbsent(t *testing.T) {
	r := Resolver{WorkingDir: vfstest.New(t, vfstest.Tree{"in/map/data": "-> gone"})}
	for _, ignore := range []bool{false, true} {
		_, err := r.ListInputs([]string{"in"}, ListOptions{SubdirFile: "data", IgnoreSubdirs: ignore})
		vfstest.WantError(t, err, "cannot read input", "in/map/data is a symbolic link to gone")
	}
}

// asking records what Access is asked about.
type asking struct {
	Local
	names *[]string
}

func (a asking) Access(name string, _ fs.FileMode) error {
	*a.names = append(*a.names, name)
	return nil
}

func TestCheckReadableAsksOnceForFilesThatAreAlike(t *testing.T) {
	var asked []string
	file := func(name string, r Readability) Input {
		return Input{Path: Path{FS: asking{names: &asked}, Name: name}, readability: r}
	}
	open, shut := Readability{Rights: "open"}, Readability{Rights: "shut"}
	err := CheckReadable([]Input{
		file("/a/1", open), file("/a/2", shut), file("/a/3", open), file("/b/1", open), file("/b/2", Readability{}), file("/b/3", Readability{}),
		file("/b/4", Readability{Rights: "open", Obstacle: errors.New("it is striped")}),
	})
	vfstest.WantError(t, err, "cannot read input: open file:/b/4: it is striped")
	if got := strings.Join(asked, " "); got != "/a/1 /a/2 /b/1 /b/2 /b/3" {
		t.Errorf("it asked about %s", got)
	}
}
