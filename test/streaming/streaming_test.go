// Package streaming tests howdah streaming as it is typed.
//
// The scripts in testdata use the commands of testscript, the programs in
// testdata/bin, and these:
//
//	howdah ARGS...       run howdah, which must succeed
//	exits N PROGRAM...   run a program, which must exit with status N
//	write FILE TEXT      create a file
//	holds FILE TEXT      compare a file with TEXT
//	lists DIR [NAME...]  compare a directory's entries, hidden ones too, with the NAMEs
//
// TEXT takes the escapes of a Go string. howdah and exits also fail if the job
// leaves a staging directory or scratch files anywhere under $WORK. The
// conditions [small-disk] and [unprivileged] say whether those programs work here.
package streaming

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/howdah-mr/howdah/test/internal/harness"
)

func TestMain(m *testing.M) {
	syscall.Umask(0o022) // scripts check modes
	harness.Main(m)
}

func TestScripts(t *testing.T) {
	//nolint:usetesting // one script runs as another user, who could not enter t.TempDir
	root, err := os.MkdirTemp(harness.Root(), "")
	if err == nil {
		err = errors.Join(os.Chmod(root, 0o755), os.CopyFS(root+"/bin", os.DirFS("testdata/bin")))
	}
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                "testdata",
		WorkdirRoot:        root,
		RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			site, err := harness.Configure(env.WorkDir)
			env.Vars = append(env.Vars, site, "LC_ALL=C", "PATH="+root+"/bin:"+env.Getenv("PATH"),
				"HOME="+env.WorkDir+"/home", "XDG_STATE_HOME="+env.WorkDir+"/state")
			return err
		},
		Condition: func(name string) (bool, error) {
			probe, known := map[string][]string{"small-disk": {root, "true"}, "unprivileged": {"test", "-x", root}}[name]
			if !known {
				return false, errors.New("unknown condition " + name)
			}
			return exec.Command(root+"/bin/"+name, probe...).Run() == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"howdah": command(0, func(ts *testscript.TestScript, args []string) {
				exits(ts, append([]string{"0", "howdah"}, args...))
			}),
			"exits": command(2, exits),
			"write": command(2, write),
			"holds": command(2, holds),
			"lists": command(1, lists),
		},
	})
}

func command(minArgs int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < minArgs {
			ts.Fatalf("the command takes at least %d arguments, and no !", minArgs)
		}
		run(ts, args)
	}
}

func exits(ts *testscript.TestScript, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, found := errors.AsType[*exec.ExitError](err); found {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
	leftovers, err := harness.Leftovers(ts.Getenv("WORK"))
	ts.Check(err)
	if len(leftovers) > 0 {
		ts.Fatalf("the job left %q", leftovers)
	}
}

func write(ts *testscript.TestScript, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(unescape(ts, args[1])), 0o666))
}

func holds(ts *testscript.TestScript, args []string) {
	if got, want := ts.ReadFile(args[0]), unescape(ts, args[1]); got != want {
		ts.Fatalf("%s holds %q, want %q", args[0], got, want)
	}
}

func lists(ts *testscript.TestScript, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if !slices.Equal(names, args[1:]) {
		ts.Fatalf("%s lists %q, want %q", args[0], names, args[1:])
	}
}

func unescape(ts *testscript.TestScript, text string) string {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
	ts.Check(err)
	return text
}
