package tasktracker

import "strings"

// excerpt keeps the end of what a process prints, or the start of Go's report of a crash.
type excerpt struct {
	text    []byte
	crashed bool
}

const excerptBytes = 4 << 10

func (e *excerpt) Write(p []byte) (int, error) {
	if e.crashed && len(e.text) >= excerptBytes {
		return len(p), nil
	}
	e.text = append(e.text, p...)
	for _, mark := range []string{"\npanic: ", "\nfatal error: ", "\nruntime: "} {
		if at := strings.Index("\n"+string(e.text), mark); at >= 0 && !e.crashed {
			e.text, e.crashed = e.text[at:], true
		}
	}
	if e.crashed {
		e.text = e.text[:min(len(e.text), excerptBytes)]
	} else {
		e.text = e.text[max(0, len(e.text)-excerptBytes):]
	}
	return len(p), nil
}

func (e *excerpt) lines() []string {
	if text := strings.TrimSpace(string(e.text)); text != "" {
		return strings.Split(text, "\n")
	}
	return nil
}
