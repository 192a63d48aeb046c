package conf

import (
	"io/fs"
	"strconv"
	"strings"

	"github.com/howdah-mr/howdah/internal/filemode"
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
	allow, valid := filemode.Apply(word, 0)
	return fs.ModePerm &^ allow, valid && !strings.ContainsAny(word, "Xt")
}
