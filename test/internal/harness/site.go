package harness

import (
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
)

// Configure writes site files that keep scratch files under dir/scratch, and
// returns the environment entry that selects them.
func Configure(dir string) (env string, err error) {
	site := filepath.Join(dir, "site")
	return "HADOOP_CONF_DIR=" + site, errors.Join(
		os.Mkdir(site, 0o755),
		writeSite(filepath.Join(site, "core-site.xml"), "hadoop.tmp.dir="+filepath.Join(dir, "scratch")),
	)
}

// writeSite takes settings that are each NAME=VALUE.
func writeSite(path string, settings ...string) error {
	xml := "<configuration>\n"
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		xml += fmt.Sprintf("<property><name>%s</name><value>%s</value></property>\n", name, html.EscapeString(value))
	}
	return os.WriteFile(path, []byte(xml+"</configuration>\n"), 0o644)
}
