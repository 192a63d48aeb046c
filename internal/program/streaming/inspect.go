package streaming

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/howdah-mr/howdah/internal/program"
)

// Odds is how sure it is that a Problem spoils a command.
type Odds int

// The odds.
const (
	Possible Odds = iota // worth saying once the command has failed
	Likely               // worth a warning
	Certain
)

// Problem is a mistake that shows before a command runs. Its text names the fix.
type Problem struct {
	Odds Odds
	Text string
}

// Inspect returns the problems that the command would have in a place on this machine, surest first.
func (c *Command) Inspect(place program.Workplace) (problems []Problem) {
	in := inspector{c, place}
	problems = append(in.call(c.Words), c.missingCode()...)
	if problem, found := c.shellSyntax(); found {
		problems = append(problems, problem)
	}
	if c.Script != "" {
		calls, isPipeline := parseShell(c.Script)
		for _, call := range calls {
			for _, problem := range in.call(call.words) {
				if !isPipeline {
					problem.Odds = Possible
				}
				problems = append(problems, problem)
			}
		}
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return int(b.Odds - a.Odds) })
	return problems
}

type inspector struct {
	*Command
	place program.Workplace
}

func problem(odds Odds, format string, args ...any) []Problem {
	return []Problem{{odds, fmt.Sprintf(format, args...)}}
}

func (in inspector) call(words []string) []Problem {
	path, found, err := findProgram(words[0], in.place)
	if err != nil {
		return nil // running it will tell
	} else if !found {
		return problem(Certain, "%s", in.missingProgram(words[0]))
	}
	problems := in.firstLine(words[0], readHead(inDir(in.place.Dir, path)))
	if at := ScriptIndex(words); at > 0 {
		problems = append(problems, in.script(words, at)...)
	}
	return problems
}

// missingCode finds an interpreter that has been given no program, or only the start of one.
func (c *Command) missingCode() []Problem {
	name := unversioned(c.Words[0])
	unclosed := func(word string) bool { return strings.Count(word, "{") > strings.Count(word, "}") }
	switch {
	case len(c.Words) == 1 && slices.Contains(interpreters, name):
		odds := Likely
		if slices.Contains(shells, name) {
			odds = Possible // a list of commands is a common input
		}
		return problem(odds, "%s is given no script, so it runs its input as a program; write -%s '%[1]s SCRIPT'", c.Words[0], c.Role)
	case strings.HasSuffix(name, "awk") && !strings.ContainsAny(c.Text, `'"`) && slices.ContainsFunc(c.Words, unclosed):
		return problem(Possible, `spaces cut the program of %s into words; give it quotes of its own, as in -%s '%[1]s "{print $1}"'`, c.Words[0], c.Role)
	}
	return nil
}

func (in inspector) missingProgram(name string) string {
	info, err := os.Stat(inDir(in.place.Dir, name))
	variable, _, assigns := strings.Cut(name, "=")
	switch {
	case err == nil && info.IsDir():
		return name + " is a directory, not a program"
	case assigns && !strings.Contains(variable, "/"):
		return fmt.Sprintf("%s is not a program; set the variable with -cmdenv %[1]s, or %s", name, in.shellAdvice())
	case slices.Contains(shellBuiltins, name):
		return fmt.Sprintf("%s is a command of the shell, not a program; %s", name, in.shellAdvice())
	case strings.ContainsAny(name, "“”‘’"):
		return fmt.Sprintf("there is no program %s: its quotes are curly, as from a word processor; type plain ones", name)
	case strings.ContainsAny(name, " \t\r\n\u00a0"):
		return fmt.Sprintf("there is no program %+q; only plain spaces outside inner quotes separate a command's words", name)
	case filepath.IsAbs(name):
		return fmt.Sprintf("the program %s does not exist on %s%s", name, machine(), in.suggestProgram(name))
	}
	return fmt.Sprintf("the program %s is neither among the files shipped with -files nor on PATH on %s%s",
		name, machine(), cmp.Or(in.suggestFile(name), in.suggestProgram(name)))
}

func machine() string {
	name, _ := os.Hostname()
	return cmp.Or(name, "this machine")
}

// readHead returns enough of a file to hold its first lines, or nil if it cannot be read.
func readHead(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 512))
	return head
}

// interpreterFor names the usual interpreter of a script, by its extension.
func interpreterFor(script string) string {
	return map[string]string{
		".py": "python3", ".pl": "perl", ".rb": "ruby", ".r": "Rscript", ".js": "node", ".php": "php",
		".lua": "lua", ".jl": "julia", ".awk": "awk -f", ".sed": "sed -f", ".sh": "sh",
	}[strings.ToLower(filepath.Ext(script))]
}

const byteOrderMark = "\xef\xbb\xbf"

// firstLine judges the start of a program. The system leaves to sh what has no #! as its first bytes.
func (in inspector) firstLine(name string, head []byte) []Problem {
	text, usual := string(head), interpreterFor(name)
	line, _, _ := strings.Cut(text, "\n")
	switch {
	case strings.HasPrefix(line, "#!"):
		return in.interpreterLine(name, line[len("#!"):])
	case head == nil:
	case text == "":
		return problem(Likely, "%s is an empty file, so it does nothing", name)
	case strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff"):
		return problem(Likely, "%s is saved as UTF-16, which cannot be run; save it as UTF-8", name)
	case strings.HasPrefix(text, byteOrderMark):
		return problem(Likely, "%s starts with a byte order mark, which hides any #! line, so sh runs it; save it as UTF-8 without a BOM", name)
	case strings.HasPrefix(text, "PK\x03\x04"):
		return problem(Likely, "%s is a zip or jar file, not a program; name the program that runs it first", name)
	case bytes.IndexByte(head, 0) >= 0:
		if runtime.GOOS == "linux" && !strings.HasPrefix(text, "\x7fELF") {
			return problem(Possible, "%s is not a program for Linux; build it again for %s", name, machine())
		}
	case usual == "sh" || usual == "" && !strings.Contains(text, "#!"):
		return carriageReturns(name, line)
	case strings.Contains(text, "#!"):
		return problem(Likely, "the #! line of %s is not at the very start of the file, so sh runs it; move that line to the top", name)
	default:
		return problem(Likely, "%s has no #! line, so sh runs it; start it with one that names its interpreter, or write -%s '%s %s'",
			name, in.Role, usual, name)
	}
	return nil
}

func carriageReturn(odds Odds, name string) []Problem {
	return problem(odds, "the first line of %s ends in a carriage return; convert the file with dos2unix, "+
		"or save it with Unix line ends (LF, not CRLF)", name)
}

// carriageReturns is for a shell script, whose shell takes each as part of a word.
func carriageReturns(name, firstLine string) []Problem {
	if strings.HasSuffix(firstLine, "\r") {
		return carriageReturn(Likely, name)
	}
	return nil
}

// interpreterLine judges what follows #!, of which Linux makes a path and at most one argument.
func (in inspector) interpreterLine(name, line string) []Problem {
	words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
	if len(words) == 0 {
		return nil
	}
	interpreter, options := words[0], words[1:]
	_, err := os.Stat(inDir(in.place.Dir, interpreter))
	missing := err != nil && !isDiskFault(err)
	if !missing && filepath.Base(interpreter) == "env" && len(options) > 0 {
		switch splits := options[0] == "-S" && len(options) > 1; {
		case splits:
			interpreter, options = strings.TrimSuffix(options[1], "\r"), nil
		case len(options) > 1 && runtime.GOOS == "linux" && !strings.HasPrefix(options[0], "-") && !strings.Contains(line, "=") && options[1] != "\r":
			return problem(Certain, "%s asks env for a program named %q, since Linux does not cut a #! line into words; write #!%s -S %[2]s",
				name, strings.TrimSpace(strings.Join(options, " ")), interpreter)
		default:
			interpreter, options = options[0], options[1:]
		}
		_, found := findOnPath(interpreter, in.place.Dir, commandPath(in.place))
		missing = !found && !strings.HasPrefix(interpreter, "-") && !strings.ContainsAny(interpreter, `=$"'`)
	}
	switch {
	case missing && strings.HasSuffix(line, "\r") && len(options) == 0:
		return carriageReturn(Certain, name)
	case missing:
		return problem(Certain, "%s asks for the interpreter %q, which does not exist on %s%s",
			name, interpreter, machine(), cmp.Or(in.suggestProgram(interpreter), "; install it, or change the script's first line"))
	case strings.HasSuffix(line, "\r"):
		return carriageReturn(Possible, name) // some interpreters pass over it
	}
	return nil
}

// script judges the file that an interpreter is given.
func (in inspector) script(words []string, at int) []Problem {
	name, isShell := words[at], slices.Contains(shells, unversioned(words[0]))
	path := inDir(in.place.Dir, name)
	if _, err := os.Stat(path); err == nil || isDiskFault(err) {
		if line, _, _ := strings.Cut(string(readHead(path)), "\n"); isShell {
			return carriageReturns(name, line)
		}
		return nil
	}
	if interpreterFor(name) == "" || strings.ContainsAny(name, " ;(") {
		return nil // it may be the text of a program
	}
	_, onPath, _ := findProgram(name, in.place)
	odds := Certain
	// Another option may take the word as its value, or say where to find it.
	if slices.ContainsFunc(words[1:at], func(option string) bool { return !slices.Contains([]string{"-u", "-f", "-w", "-B", "-O"}, option) }) ||
		isShell && onPath {
		odds = Possible
	}
	if filepath.IsAbs(name) {
		return problem(odds, "the script %s does not exist on %s", name, machine())
	}
	return problem(odds, "the script %s is not among the shipped files%s", name,
		cmp.Or(in.suggestFile(name), "; check its name, and give its path with -files"))
}
