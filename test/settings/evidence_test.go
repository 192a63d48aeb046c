// Package settings keeps properties from going dead. evidence.tsv names, for each one that acts, a
// test that fails without it. Those that no feature's own tests prove are tested here.
package settings

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/howdah-mr/howdah/internal/conf/catalog"
	"github.com/howdah-mr/howdah/test/internal/harness"
)

const module = "../.."

// An evidence is a line of evidence.tsv.
type evidence struct {
	row    *catalog.Row
	test   string // a .txtar file, or DIRECTORY:TestName
	option string // that the test sets the property by, if not by name
}

func readEvidence(t *testing.T) (table *catalog.Table, all []evidence) {
	table, err := catalog.Parse(read(t, module+"/internal/conf/properties.tsv"))
	harness.Check(t, err)
	for i, line := range strings.Split(strings.TrimSpace(read(t, "evidence.tsv")), "\n")[1:] {
		name, rest, _ := strings.Cut(line, "\t")
		test, option, _ := strings.Cut(rest, "\t")
		if row := table.Find(name); row == nil || row.NoEffect != "" {
			t.Errorf("evidence.tsv:%d: %q is not a property that acts", i+2, name)
		} else {
			all = append(all, evidence{row, test, option})
		}
	}
	return table, all
}

func TestEveryPropertyThatActsHasATestThatSetsIt(t *testing.T) {
	t.Parallel()
	table, all := readEvidence(t)
	proven, sources := map[*catalog.Row]bool{}, sources{}
	for _, e := range all {
		proven[e.row] = true
		switch text := sources.of(t, e.test); {
		case text == "":
			t.Errorf("%s: there is no test %s", e.row.Name, e.test)
		case e.option != "" && !strings.Contains(e.row.Meaning, e.option):
			t.Errorf("%s: its meaning does not say that %s sets it", e.row.Name, e.option)
		case !e.use().MatchString(text):
			t.Errorf("%s: nothing in %s matches %s", e.row.Name, e.test, e.use())
		}
	}
	for _, row := range table.Rows {
		if row.NoEffect == "" && !proven[row] {
			t.Errorf("%s is marked as acting: add to evidence.tsv a test that fails without it", row.Name)
		}
	}
}

func (e evidence) isForTasks() bool { return strings.HasPrefix(e.row.Meaning, "Set by Howdah") }

// use matches where a test sets the property, or reads what Howdah set for a task.
func (e evidence) use() *regexp.Regexp {
	if e.option != "" {
		return regexp.MustCompile(`[ "]` + e.option + `\b`)
	}
	forms := []string{`conf\.` + e.row.Handle + `\b`}
	for _, name := range append([]string{e.row.Name}, e.row.Aliases...) {
		if e.isForTasks() {
			forms = append(forms, strings.ReplaceAll(name, ".", "_")+`\b`)
		} else {
			forms = append(forms, regexp.MustCompile(`<\w+>`).ReplaceAllLiteralString(regexp.QuoteMeta(name), `\S+`)+`(=|</name>|":)`)
		}
	}
	return regexp.MustCompile(`(^|[^\w.]|-D)(` + strings.Join(forms, "|") + ")")
}

// sources holds, for each directory, the declarations of its test files by name.
type sources map[string]map[string]string

// of returns a script, or a test function with the package's declarations that it names.
func (s sources) of(t *testing.T, test string) string {
	dir, name, isGo := strings.Cut(test, ":")
	if !isGo {
		text, _ := os.ReadFile(filepath.Join(module, test)) // the caller reports a missing one
		return regexp.MustCompile(`(?m)^#.*`).ReplaceAllString(string(text), "")
	}
	if s[dir] == nil {
		s[dir] = declarations(t, dir)
	}
	texts := []string{s[dir][name]}
	for _, word := range regexp.MustCompile(`\w+`).FindAllString(texts[0], -1) {
		texts = append(texts, s[dir][word])
	}
	return strings.Join(texts, "")
}

func declarations(t *testing.T, dir string) map[string]string {
	paths, err := filepath.Glob(filepath.Join(module, dir, "*_test.go"))
	harness.Check(t, err)
	byName := map[string]string{}
	for _, path := range paths {
		text := read(t, path)
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		harness.Check(t, err)
		ast.Inspect(file, func(node ast.Node) bool {
			var name *ast.Ident
			switch node := node.(type) {
			case *ast.FuncDecl:
				name = node.Name
			case *ast.ValueSpec:
				name = node.Names[0]
			default:
				return true
			}
			byName[name.Name] += fmt.Sprintln(text[node.Pos()-file.FileStart : node.End()-file.FileStart])
			return false
		})
	}
	return byName
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	harness.Check(t, err)
	return string(text)
}
