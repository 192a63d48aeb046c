package conf

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestExpansion(t *testing.T) {
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	env := environment("REGION=north", "EMPTY=", "HOME=/home/a b", "INDIRECT=${year}")
	for text, want := range map[string]string{
		"${root}/logs":                 "/data/2014/logs",
		"${year}${year}":               "20142014",
		"${size.${year}}":              "big",
		"${mapred.reduce.tasks}":       "3",
		"${mapreduce.map.maxattempts}": "4",
		"${env.REGION}":                "north",
		"${env.INDIRECT}":              "2014",
		"[${env.EMPTY}]":               "[]",
		"${env.EMPTY:-d}":              "d",
		"[${env.EMPTY-d}]":             "[]",
		"${env.GONE-a-b}":              "a-b",
		"${env.GONE:-${year}}":         "2014",
		"${env.REGION:-d}":             "north",
		"${user.name}":                 UserName(),
		"${user.dir}":                  dir,
		"${java.io.tmpdir}":            "/tmp",
		"${howdah.state.dir}":          "/home/a b/.local/state/howdah",
		"${hadoop.tmp.dir}":            "/tmp/hadoop-" + UserName(), // blank, and so the default
		"${year} ${gone} ${year}":      "2014 ${gone} ${year}",
		"${env.GONE}${year}":           "${env.GONE}${year}",
		"${partial}${year}":            "2014${gone}${year}",
		"${year}${loop}${year}":        "2014${loop}${year}",
		"${year}${t}":                  "2014${t}",
		"${mapreduce.job.name}":        "${mapreduce.job.name}", // auto
		"${} ${a b} $year ${year} ${":  "${} ${a b} $year 2014 ${",
		"$${year}}":                    "$2014}",
	} {
		s := load(t, Sources{LookupEnv: env}, "t="+text, "root=/data/${year}", "year=2014", "size.2014=big",
			"mapreduce.job.reduces=3", "partial=${year}${gone}", "loop=x${loop}", "hadoop.tmp.dir=")
		if r := s.resolve("t"); r.value != want || r.err != nil {
			t.Errorf("%s expands to %q, %v; want %q", text, r.value, r.err, want)
		}
	}
}

func TestCycleIsAnError(t *testing.T) {
	err := define(t, "mapred.job.name=${a}", "a=${b}", "b=x${mapreduce.job.name}").Validate()
	wantError(t, err, `mapred.job.name="${a}" (from -D)`, "mapreduce.job.name -> a -> b -> mapreduce.job.name")
	wantError(t, define(t, "a=${b}", "b=${a}").Validate(), "a -> b -> a")
}

func TestDeepExpansion(t *testing.T) {
	chain := func(format, last string) *Settings {
		defines := []string{"v100=" + last}
		for i := range 100 {
			defines = append(defines, fmt.Sprintf(format, i, i+1))
		}
		return define(t, defines...)
	}
	wantValues(t, chain("v%d=${v%d}", "end"), "v0=end")
	wantValues(t, chain("v%d=${v%d}${v%[2]d}", ""), "v0=")
	wantError(t, chain("v%d=${v%d}${v%[2]d}", "x").resolve("v0").err, "expand to more than")
}

func TestForcedValueIsLiteral(t *testing.T) {
	s := define(t, "a=1", "t=${stream.map.streamprocessor} ${a}")
	MapCommand.Force(s, "echo ${a}")
	wantValues(t, s, "stream.map.streamprocessor=echo ${a}", "t=echo ${a} 1")
	if err := MapCommand.Defined(s); err != nil {
		t.Error(err)
	}
}

func TestDefined(t *testing.T) {
	wantError(t, LocalDirs.Defined(define(t, "hadoop.tmp.dir=/${disk}")), `"/${disk}/mapred/local" (the default`, "${disk} is not defined")
	wantError(t, OutputPath.Defined(define(t, "mapred.output.dir=${mapred.output.dir}/x")), "refers to itself")
	if err := OutputPath.Defined(define(t, "mapred.output.dir=a${ b}$c")); err != nil {
		t.Error(err)
	}
}

var innermostVariable = regexp.MustCompile(`\$\{([^}$ ]+)\}`)

// expandByRewriting is the expander's plain twin: it replaces the first
// innermost variable until there is none.
func expandByRewriting(text string, values map[string]string) (expanded string, finished bool) {
	for range 2000 {
		match := innermostVariable.FindStringSubmatch(text)
		if match == nil {
			return text, true
		}
		value, defined := values[match[1]]
		if !defined || strings.Contains(value, match[0]) {
			return text, true
		}
		text = strings.Replace(text, match[0], value, 1)
		if len(text) > 2000 {
			break
		}
	}
	return "", false
}

func TestExpansionAgreesWithRewriting(t *testing.T) {
	// Only the outermost text has stray punctuation: rewriting would join a
	// value's stray brace to its neighbours, which the expander does not.
	tidy := []string{"a", "b", "${a}", "${b}", "${c}", "${ab}", "${gone}", "${a${b}}", "${x${c}}"}
	stray := append([]string{"${", "}", " ", "$ ", "${}"}, tidy...)
	text := func(t *rapid.T, pieces []string, most int) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, most).Draw(t, "pieces"), "")
	}
	rapid.Check(t, func(t *rapid.T) {
		values := map[string]string{}
		defines := []string{}
		for _, name := range []string{"a", "b", "c", "ab"} {
			values[name] = text(t, tidy, 2)
			defines = append(defines, name+"="+values[name])
		}
		top := text(t, stray, 8)
		got := define(t, append(defines, "top="+top)...).resolve("top")
		want, finished := expandByRewriting(top, values)
		if finished != (got.err == nil) || finished && got.value != want {
			t.Fatalf("%q with %q: got %q, %v; want %q, finished %v", top, values, got.value, got.err, want, finished)
		}
	})
}
