package conf

import (
	"slices"
	"strings"
)

// doubtfulEndings mark a secret only if the value looks like one too: GITHUB_TOKEN, but not STOP_TOKEN=the.
var doubtfulEndings = []string{"token", "key", "auth", "authorization", "bearer", "basic", "pass", "sig", "signature"}

func holdsSecret(name, value string) bool {
	return isSecretName(name) || name == "MYSQL_PWD" || looksGenerated(value) &&
		slices.ContainsFunc(doubtfulEndings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(name), ending) })
}

func looksGenerated(value string) bool {
	return len(value) >= 16 && value[0] != '/' && !isJobsID(value) && !strings.ContainsAny(value, " \t\n") &&
		(strings.ContainsAny(value, "0123456789") || !strings.ContainsAny(value, "./") && value != strings.ToLower(value))
}

// isJobsID spares an id that follows the path of a credential, as in the command that replays a task.
func isJobsID(value string) bool {
	kind, numbers, _ := strings.Cut(value, "_")
	return (kind == "job" || kind == "task" || kind == "attempt") && strings.Trim(numbers, "0123456789_mr") == ""
}

// replaceLabelled replaces the secrets that a command line, URL or message
// gives away by what stands before them.
func replaceLabelled(text string, replace func(label, secret string) string) string {
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); {
		end := at
		for end < len(text) && (isAlphanumeric(text[end]) || text[end] == '_' || text[end] == '.' || text[end] == '-') {
			end++
		}
		if end == at {
			at++
			continue
		}
		label, from, to := labelledSecret(text[at:end], text[end:], at > 0 && (text[at-1] == '?' || text[at-1] == '&'))
		at = end
		if from < to && !isStandIn(text[end+from:end+to]) {
			out.WriteString(text[copied : end+from])
			out.WriteString(replace(label, text[end+from:end+to]))
			at, copied = end+to, end+to
		}
	}
	return out.String() + text[copied:]
}

// isStandIn reports whether a value is a shell's variable, or is masked already.
func isStandIn(value string) bool {
	variable, found := strings.CutPrefix(value, "$")
	return strings.Contains(value, "<redacted") ||
		found && (strings.HasPrefix(variable, "{") || variable == strings.ToUpper(envName(variable)))
}

// labelledSecret says which part of rest, if any, the word before it marks as secret.
func labelledSecret(word, rest string, inQuery bool) (label string, from, to int) {
	const ends = " \t\r\n\"'"
	if strings.HasPrefix(rest, "://") {
		from = len("://")
		userinfo := strings.LastIndexByte(rest[:from+lengthBefore(rest[from:], ends+"/")], '@')
		if userinfo < 0 {
			return "", 0, 0
		}
		if user, _, found := strings.Cut(rest[from:userinfo], ":"); found {
			return "URL_PASSWORD", from + len(user) + 1, userinfo
		} else if looksGenerated(user) {
			return "URL_PASSWORD", from, userinfo
		}
		return "", 0, 0
	}
	from = len(rest) - len(strings.TrimLeft(rest, ` "':=`))
	separator := rest[:from]
	switch {
	case strings.HasSuffix(separator, `"`) || strings.HasSuffix(separator, "'"):
		to = from + lengthBefore(rest[from:], separator[from-1:]+"\n")
	case inQuery:
		to = from + lengthBefore(rest[from:], ends+"&")
	default:
		to = from + lengthBefore(rest[from:], ends)
	}
	value, isOption := rest[from:to], word[0] == '-'
	if user, _, found := strings.Cut(value, ":"); found && (word == "-u" || word == "--user") { // as curl takes it
		return "PASSWORD", from + len(user) + 1, to
	}
	// In prose, a secret's name is followed by ordinary words.
	assigned := strings.Contains(separator, "=") || isOption && !strings.HasPrefix(value, "-") || looksGenerated(value)
	if separator == "" || !assigned || !holdsSecret(word, value) {
		return "", 0, 0
	}
	return strings.ToUpper(strings.TrimLeft(word, "-")), from, to
}

func lengthBefore(text, ends string) int {
	if i := strings.IndexAny(text, ends); i >= 0 {
		return i
	}
	return len(text)
}
