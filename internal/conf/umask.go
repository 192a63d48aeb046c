package conf

import (
	"io/fs"
	"strconv"
	"strings"
)

// UmaskBits returns the permissions that output files and directories must not have.
func (s *Settings) UmaskBits() fs.FileMode {
	bits, _ := parseUmask(Umask.Get(s))
	return bits
}

// parseUmask reads octal, which names the permissions to withhold, or clauses
// like chmod's, which start from none and name those to allow.
func parseUmask(word string) (fs.FileMode, bool) {
	if bits, err := strconv.ParseUint(word, 8, 9); err == nil {
		return fs.FileMode(bits), true
	}
	var allow fs.FileMode
	for clause := range strings.SplitSeq(word, ",") {
		clause = strings.TrimSpace(clause)
		operator := strings.IndexAny(clause, "=+-")
		if operator < 0 {
			return 0, false
		}
		who, whoOK := letterBits(clause[:operator], map[rune]fs.FileMode{'u': 0o700, 'g': 0o070, 'o': 0o007, 'a': 0o777})
		what, whatOK := letterBits(clause[operator+1:], map[rune]fs.FileMode{'r': 0o444, 'w': 0o222, 'x': 0o111})
		if !whoOK || !whatOK {
			return 0, false
		}
		if who == 0 {
			who = fs.ModePerm
		}
		switch clause[operator] {
		case '=':
			allow = allow&^who | who&what
		case '+':
			allow |= who & what
		case '-':
			allow &^= who & what
		}
	}
	return fs.ModePerm &^ allow, true
}

func letterBits(letters string, meanings map[rune]fs.FileMode) (bits fs.FileMode, ok bool) {
	for _, letter := range letters {
		if meanings[letter] == 0 {
			return 0, false
		}
		bits |= meanings[letter]
	}
	return bits, true
}
