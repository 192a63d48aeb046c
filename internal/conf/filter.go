package conf

import (
	"cmp"
	"slices"
	"strings"
)

// A Filter masks known secrets in a stream, wherever its writes divide them. It is safe for concurrent use.
type Filter struct {
	pairs  []string // as for strings.NewReplacer, the longest secret first
	starts [256]bool
}

// Filter returns one for the secrets that are known now, or nil if there are none.
func (m *Masker) Filter() *Filter {
	pairs := m.sought()
	if len(pairs) == 0 {
		return nil
	}
	f := &Filter{pairs: pairs}
	for pair := range slices.Chunk(pairs, 2) {
		f.starts[pair[0][0]] = true
	}
	return f
}

// Report is Text for a failure report, which cuts a long line short with "...", perhaps within a secret.
func (m *Masker) Report(text string) string {
	text = m.Text(text) // which may learn more secrets
	if f := m.Filter(); f != nil {
		return f.maskCutShort(text)
	}
	return text
}

// Report is Masker.Report for the known secrets alone. A nil Filter changes nothing.
func (f *Filter) Report(text string) string {
	if f == nil {
		return text
	}
	masked, _ := f.Mask(text, true)
	return f.maskCutShort(string(masked))
}

func (f *Filter) maskCutShort(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if start, cut := strings.CutSuffix(line, "..."); cut {
			if _, begun := f.Mask(start, false); len(begun) >= shortestSought {
				lines[i] = strings.TrimSuffix(start, begun) + mask + "..."
			}
		}
	}
	return strings.Join(lines, "\n")
}

// sought pairs each text to look for with what replaces it.
func (m *Masker) sought() []string {
	var pairs [][]string
	for secret := range m.names {
		if len(secret) >= shortestSought {
			pairs = append(pairs, []string{secret, m.placeholder("", secret)})
		}
		// A report indents the lines that it quotes, and a shell trims a value.
		for line := range strings.Lines(secret) {
			line = strings.TrimSpace(line)
			if _, whole := m.names[line]; !whole && len(line) >= shortestInherited {
				pairs = append(pairs, []string{line, mask})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b []string) int { return cmp.Compare(len(b[0]), len(a[0])) })
	return slices.Concat(pairs...)
}

// Mask returns the start of text masked. Unless text is the stream's last, it
// holds back an end that may begin a secret, which must lead the next call's text.
func (f *Filter) Mask(text string, last bool) (masked []byte, held string) {
	copied := 0
	for at := 0; at < len(text); at++ {
		if !f.starts[text[at]] {
			continue
		}
		for pair := range slices.Chunk(f.pairs, 2) {
			if secret, rest := pair[0], text[at:]; strings.HasPrefix(rest, secret) {
				masked = append(append(masked, text[copied:at]...), pair[1]...)
				copied, at = at+len(secret), at+len(secret)-1
				break
			} else if !last && strings.HasPrefix(secret, rest) {
				return append(masked, text[copied:at]...), rest
			}
		}
	}
	return append(masked, text[copied:]...), ""
}
