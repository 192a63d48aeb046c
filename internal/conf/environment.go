package conf

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/howdah-mr/howdah/internal/conf/catalog"
)

// maxEnvString is Linux's limit on one NAME=value, with the NUL that ends it.
const maxEnvString = 128 << 10

// Environment returns the properties as sorted NAME=value strings for tasks:
// all that are set and the defaults of a job, under every name they have. It
// leaves out secrets, what the operating system would refuse, and the
// properties that differ from task to task, which AppendEnv is for.
func (s *Settings) Environment() (env, warnings []string) {
	exported := s.exported()
	env = make([]string, 0, 2*len(exported))
	taken := make(map[string]bool, 2*len(exported))
	for _, name := range []string{
		TaskID.name, AttemptID.name, TaskIsMap.name, TaskPartition.name, TaskOutputDir.name,
		MapInputFile.name, MapInputStart.name, MapInputLength.name,
	} {
		for _, variable := range envNames(s.entry(name)) {
			taken[variable] = true
		}
	}
	// Backwards, since of a.b and a_b the stronger one gets the variable.
	for _, r := range slices.Backward(exported) {
		variables, value := envNames(r.entry), s.TruncateForEnv(r.value)
		switch {
		case r.value == "": // as in Hadoop, where it never reaches a task
		case s.isSecret(r):
			// No task expects Hadoop's own credentials.
			if !isSecretName(r.name) || !inHadoopNamespace(r.name) {
				warnings = append(warnings, fmt.Sprintf("%s (%s) holds a secret, so tasks do not get it; if they need it, use -cmdenv %s=VALUE", r.spelling, r.source(), envName(r.spelling)))
			}
		case strings.Contains(value, "\x00"):
			warnings = append(warnings, fmt.Sprintf("%s is left out of the tasks' environment, which cannot hold a NUL byte", r.spelling))
		case slices.ContainsFunc(variables, func(variable string) bool { return len(variable)+len("=")+len(value) >= maxEnvString }):
			warnings = append(warnings, fmt.Sprintf("%s is left out of the tasks' environment: at %d bytes it is too long for the operating system; set %s to pass its beginning", r.spelling, len(value), EnvTruncateLimit.name))
		default:
			for _, variable := range variables {
				if !taken[variable] {
					taken[variable] = true
					env = append(env, variable+"="+value)
				}
			}
		}
	}
	slices.Sort(env)
	slices.Reverse(warnings)
	return env, warnings
}

// exported returns the candidates for a task's environment, weakest first.
// Defaults outside the job area would only make every process slower to start.
func (s *Settings) exported() []resolved {
	candidates := make([]resolved, 0, 128+len(s.entries))
	for _, row := range table().Rows {
		if row.Area != "job" || row.Default == "" || row.Default == catalog.Auto || row.IsPattern() {
			continue
		}
		if _, set := s.entries[row.Name]; !set {
			candidates = append(candidates, s.expand(defaultEntry(row.Name, row)))
		}
	}
	for _, e := range s.setEntries() {
		if r := s.resolve(e.name); r.isSet() || r.hasValue() {
			candidates = append(candidates, r)
		}
	}
	return candidates
}

func envNames(e entry) []string {
	names := append(make([]string, 0, 2), envName(e.name))
	if e.row != nil {
		for _, alias := range e.row.Aliases {
			names = append(names, envName(alias))
		}
	}
	return names
}

func envName(property string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && isAlphanumeric(byte(r)) {
			return r
		}
		return '_'
	}, property)
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// TruncateForEnv cuts a property's value to the length that tasks are given.
func (s *Settings) TruncateForEnv(text string) string {
	limit := EnvTruncateLimit.Get(s)
	if limit < 0 {
		return text
	}
	return fmt.Sprintf("%.*s", min(limit, maxEnvString), text)
}
