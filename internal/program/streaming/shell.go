package streaming

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/howdah-mr/howdah/internal/proc"
)

// ShellWords returns the words that run a script with bash. As without a shell,
// a program is sought in the task's directory first.
func ShellWords(script string) []string {
	return []string{"bash", "-o", "pipefail", "-c", `PATH=$PWD:$PATH; ` + script}
}

// shellBuiltins have no program of their own, or need none under bash.
var shellBuiltins = strings.Fields(`. : [ alias builtin case cd command declare echo eval exec exit export false for if kill
	let mapfile printf pwd read readarray set source test time trap true type ulimit umask unset until wait while`)

// shellCall is a simple command in a script, as far as its words are known beforehand.
type shellCall struct {
	words []string
	nodes []*syntax.Word
}

// parseShell finds a script's calls, and whether they are one pipeline, in which
// all run and none changes how another is found. Bash judges what does not parse.
func parseShell(script string) (calls []shellCall, isPipeline bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, false
	}
	isPipeline = len(file.Stmts) == 1
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.CallExpr:
			isPipeline = isPipeline && len(node.Assigns) == 0
			known := shellCall{nodes: node.Args}
			for _, word := range node.Args {
				text, isPlain := plainText(word)
				if !isPlain {
					break
				}
				known.words = append(known.words, text)
			}
			if len(known.words) > 0 && !slices.Contains(shellBuiltins, known.words[0]) {
				calls = append(calls, known)
			}
		case *syntax.BinaryCmd:
			isPipeline = isPipeline && node.Op == syntax.Pipe
		case *syntax.Stmt:
			isPipeline = isPipeline && !node.Negated && !node.Background
		case syntax.Command, *syntax.CmdSubst, *syntax.ProcSubst:
			isPipeline = false
		}
	}
	return calls, isPipeline
}

// plainText returns the value of a word that the shell does not expand.
func plainText(word *syntax.Word) (string, bool) {
	if len(word.Parts) != 1 {
		return "", false
	}
	switch part := word.Parts[0].(type) {
	case *syntax.Lit:
		return part.Value, !strings.ContainsAny(part.Value, `\*?[{~`)
	case *syntax.SglQuoted:
		return part.Value, !part.Dollar
	case *syntax.DblQuoted:
		return plainText(&syntax.Word{Parts: part.Parts})
	}
	return "", false
}

// RewriteShell lets rewrite change the words of each of a script's calls in place.
func RewriteShell(script string, rewrite func(words []string)) string {
	type edit struct {
		node *syntax.Word
		word string
	}
	var edits []edit
	calls, _ := parseShell(script)
	for _, call := range calls {
		words := slices.Clone(call.words)
		rewrite(words)
		for i, word := range words {
			if word != call.words[i] {
				edits = append(edits, edit{call.nodes[i], word})
			}
		}
	}
	slices.SortFunc(edits, func(a, b edit) int { return int(b.node.Pos().Offset()) - int(a.node.Pos().Offset()) })
	for _, e := range edits {
		script = script[:e.node.Pos().Offset()] + proc.Quote(e.word) + script[e.node.End().Offset():]
	}
	return script
}

// Calls returns the words of each program that the command is known to run.
func (c *Command) Calls() [][]string {
	all := [][]string{c.Words}
	if c.Script != "" {
		calls, _ := parseShell(c.Script)
		for _, call := range calls {
			all = append(all, call.words)
		}
	}
	return all
}

// shellSyntax finds what a shell would have acted on in a command that has none.
// Any of it may be meant as an argument, as in cut -d | -f 1.
func (c *Command) shellSyntax() (problem Problem, found bool) {
	var words []string
	var bare []int
	for word, quoted := range scanWords(c.Text) {
		if !quoted && (strings.ContainsAny(word, "|&;<>`") || strings.HasPrefix(word, "$") || strings.HasPrefix(word, "~/")) {
			bare = append(bare, len(words))
		}
		words = append(words, word)
	}
	if c.Script != "" || len(bare) == 0 {
		return Problem{}, false
	}
	at, odds := bare[0], Possible
	if i := slices.IndexFunc(bare, func(at int) bool { return actsAsOperator(words[at], words[at+1:]) }); i >= 0 {
		at, odds = bare[i], Likely
	}
	taker := "an argument to " + words[0]
	if at == 0 {
		taker = "the program's name"
	}
	return Problem{odds, fmt.Sprintf("no shell runs the %s, so %q is only %s; if it is meant for a shell, %s", c.Role, words[at], taker, c.shellAdvice())}, true
}

// actsAsOperator reports whether a word stands as an operator does: before a command or a file.
func actsAsOperator(word string, rest []string) bool {
	if target := strings.TrimLeft(word, "12&"); strings.HasPrefix(target, ">") || strings.HasPrefix(target, "<") {
		if target = strings.TrimLeft(target, "<>"); target != "" {
			return target == "&1" || target == "&2" || strings.ContainsAny(target, "./") && !strings.ContainsAny(target, "<>*[")
		}
	} else if !slices.Contains([]string{"|", "||", "&&", ";"}, word) {
		return false
	}
	return len(rest) > 0 && len(rest[0]) > 1 && !strings.ContainsAny(rest[0][:1], `-{\[`)
}

// shellAdvice spells the command for a shell, in quotes that SplitWords and the user's own shell both accept.
func (c *Command) shellAdvice() string {
	quote := "'"
	if strings.Contains(c.Text, quote) {
		if quote = `"`; strings.Contains(c.Text, quote) {
			return "add -shell"
		}
	}
	command := "bash -o pipefail -c " + quote + c.Text + quote
	typed := `"` + command + `"`
	if strings.ContainsAny(command, "\"$`\\!") {
		typed = proc.Quote(command)
	}
	return fmt.Sprintf("add -shell, or write -%s %s", c.Role, typed)
}
