// Package filemode reads the clauses of chmod and umask, as Hadoop does.
package filemode

import (
	"io/fs"
	"strings"
)

// Bits are those that Hadoop knows.
const Bits = fs.ModePerm | fs.ModeSticky

// Apply changes mode by clauses such as u+x,go-w.
func Apply(clauses string, mode fs.FileMode) (changed fs.FileMode, valid bool) {
	for clause := range strings.SplitSeq(clauses, ",") {
		if mode, valid = applyClause(strings.TrimSpace(clause), mode); !valid {
			return 0, false
		}
	}
	return mode &^ fs.ModeType, true
}

func applyClause(clause string, mode fs.FileMode) (changed fs.FileMode, valid bool) {
	operator := strings.IndexAny(clause, "+-=")
	if operator < 0 {
		return 0, false
	}
	var searchable fs.FileMode
	if mode.IsDir() || mode&0o111 != 0 {
		searchable = 0o111
	}
	who, whoValid := letterBits(clause[:operator], "ugoa", 0o700, 0o070, 0o007|fs.ModeSticky, Bits)
	what, whatValid := letterBits(clause[operator+1:], "rwxXt", 0o444, 0o222, 0o111, searchable, fs.ModeSticky)
	if who == 0 {
		who = Bits
	}
	switch clause[operator] {
	case '+':
		mode |= who & what
	case '-':
		mode &^= who & what
	default:
		mode = mode&^who | who&what
	}
	return mode, whoValid && whatValid
}

// letterBits adds up the meanings of letters, given in the order of alphabet.
func letterBits(letters, alphabet string, meanings ...fs.FileMode) (bits fs.FileMode, valid bool) {
	for _, letter := range letters {
		i := strings.IndexRune(alphabet, letter)
		if i < 0 {
			return 0, false
		}
		bits |= meanings[i]
	}
	return bits, true
}
