package conf

import (
	"slices"
	"strings"
)

// mask is shown in place of a value that must not be.
const mask = "<redacted>"

// secretEndings mark a secret whoever named it. They are compared with the end
// of a name's letters and digits, in lower case. A bare "key" or "token" is
// not among them, since jobs have sort keys and stop tokens.
var secretEndings = []string{
	"password", "passwd", "passphrase", "secret", "credential", "credentials",
	"secretkey", "accesskey", "accesskeyid", "apikey", "privatekey", "encryptionkey",
	"accesstoken", "apitoken", "authtoken", "bearertoken", "refreshtoken", "secrettoken", "securitytoken", "sessiontoken",
}

// In Hadoop's own namespaces, where no job keeps its parameters, more does.
var (
	hadoopNamespaces    = []string{"fs.", "dfs.", "hadoop.", "ha.", "ssl.", "yarn."}
	hadoopSecretEndings = []string{"token", "sessionkey", "keystorepass", "privatekeyid", "zkauth", "zookeeperauth"}
	hadoopSecretStems   = []string{".account.key.", ".sas.", ".secret.", ".password.", ".refresh.token."} // an account's name follows
)

func isSecretName(name string) bool {
	var buffer [128]byte
	letters := buffer[:0]
	for _, c := range []byte(name) {
		if isAlphanumeric(c) {
			letters = append(letters, c|0x20) // lower case; digits have the bit already
		}
	}
	endsWith := func(ending string) bool {
		return len(letters) >= len(ending) && string(letters[len(letters)-len(ending):]) == ending
	}
	return slices.ContainsFunc(secretEndings, endsWith) ||
		inHadoopNamespace(name) && slices.ContainsFunc(hadoopSecretEndings, endsWith) ||
		strings.HasPrefix(name, "fs.") && slices.ContainsFunc(hadoopSecretStems, func(stem string) bool { return strings.Contains(name, stem) })
}

func inHadoopNamespace(name string) bool {
	return slices.ContainsFunc(hadoopNamespaces, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// findSecretHolders marks the user's properties that hold a secret under an
// innocent name, as k does when a secret's whole value is ${k}.
func (s *Settings) findSecretHolders() {
	s.secretHolders = map[string]bool{}
	for _, e := range s.entries {
		if !isSecretName(e.name) {
			continue
		}
		for {
			holder, set := s.entries[strings.TrimSuffix(strings.TrimPrefix(e.text, "${"), "}")]
			if !set || e.text != "${"+holder.name+"}" || holder.row != nil || s.secretHolders[holder.name] {
				break
			}
			s.secretHolders[holder.name] = true
			e = holder
		}
	}
}

// isSecret reports whether a value is, or has in it, a secret property. It is
// then neither shown nor given to tasks.
func (s *Settings) isSecret(r resolved) bool {
	return isSecretName(r.name) || s.secretHolders[r.name] || slices.ContainsFunc(r.drawsOn, func(name string) bool {
		// Tasks inherit the environment, so there is no point in withholding it.
		return !strings.HasPrefix(name, envPrefix) && (isSecretName(name) || s.secretHolders[name])
	})
}

// isMasked reports whether a value must not be shown.
func (s *Settings) isMasked(r resolved) bool {
	if s.isSecret(r) || slices.ContainsFunc(r.drawsOn, isSecretName) {
		return true
	}
	names := append([]string{r.name}, r.drawsOn...)
	for _, listed := range RedactedProperties.Get(s) {
		if name, _ := identify(listed); slices.Contains(names, name) {
			return true
		}
	}
	return slices.ContainsFunc([]string{CommandEnv.name, ChildEnv.name, MapEnv.name, ReduceEnv.name}, func(name string) bool {
		return slices.Contains(names, name) && assignsSecret(r.value)
	})
}

// assignsSecret reports whether a list of NAME=value pairs has a secret's name.
func assignsSecret(pairs string) bool {
	beforeEquals := strings.Split(pairs, "=")
	return slices.ContainsFunc(beforeEquals[:len(beforeEquals)-1], isSecretName)
}

// maskWithin hides a value that a message may quote.
func maskWithin(message, value string) string {
	// Replacing a very short value would garble the message, and give the value away.
	if value = strings.TrimSpace(value); len(value) < 4 {
		return message
	}
	return strings.ReplaceAll(message, value, mask)
}

// maskMistypedAssignment hides the value in "name:value" or "name value".
func maskMistypedAssignment(text string) string {
	if i := strings.IndexAny(text, ": \t"); i >= 0 && isSecretName(text[:i]) {
		return text[:i+1] + mask
	}
	return text
}
