package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var sampleOptionTable = slices.Concat(settingsOptions, []option{
	{name: "input", arg: "PATH", help: "read these", many: true, repeat: true},
	{name: "output", arg: "DIR", help: "write here"},
	{name: "r", arg: "N", help: "reduces"},
	{name: "verbose", help: "say more"},
})

func TestParseOptions(t *testing.T) {
	type values = map[string][]string
	for line, want := range map[string]parsedOptions{
		"-D a=1 -Db=2=3 --D c= -D=d=4":    {values: values{"D": {"a=1", "b=2=3", "c=", "d=4"}}},
		"-input a b - -r 2 --input=c d":   {values: values{"input": {"a", "b", "-", "c", "d"}, "r": {"2"}}},
		"x --output= -verbose y -verbose": {values: values{"output": {""}, "verbose": nil}, rest: []string{"x", "y"}},
		"-r -1 -output -odd":              {values: values{"r": {"-1"}, "output": {"-odd"}}},
		"-input a -- -verbose b":          {values: values{"input": {"a"}}, rest: []string{"-verbose", "b"}},
		"-output a -output a -output b": {
			values:   values{"output": {"a"}},
			warnings: []string{`-output is given more than once: using "a" and ignoring "b"`},
		},
	} {
		got, err := parseOptions(sampleOptionTable, strings.Fields(line))
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(parsedOptions{})); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", line, err, diff)
		}
	}
}

func TestParseOptionsRefuses(t *testing.T) {
	for line, want := range map[string]string{
		"-ouptut x":        "unknown option -ouptut; did you mean -output?",
		"--Verbose":        "unknown option --Verbose; did you mean -verbose?",
		"-d a=1":           "unknown option -d; did you mean -D?",
		"-z":               "unknown option -z",
		"-password=hidden": "unknown option -password",
		"-output":          "-output needs a value: -output DIR",
		"-input -output x": "-input needs a value: -input PATH",
		"-verbose=false":   "-verbose takes no value",
	} {
		if _, err := parseOptions(sampleOptionTable, strings.Fields(line)); err == nil || err.Error() != want {
			t.Errorf("%s: error = %v, want %s", line, err, want)
		}
	}
}

func TestOptionHelpIsAligned(t *testing.T) {
	want := "  -input PATH...  read these\n  -output DIR     write here\n  -r N            reduces\n  -verbose        say more\n"
	if diff := cmp.Diff(want, optionHelp(sampleOptionTable[len(settingsOptions):])); diff != "" {
		t.Error(diff)
	}
}
