// Generate writes the typed handles and the reference page from
// properties.tsv. "go generate" runs it in internal/conf.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/howdah-mr/howdah/internal/conf/catalog"
)

func main() {
	log.SetFlags(0)
	files, err := render(".")
	if err != nil {
		log.Fatal(err)
	}
	for path, content := range files {
		if err := os.WriteFile(path, content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// render returns the generated files by path, given package conf's directory.
func render(confDir string) (map[string][]byte, error) {
	source := filepath.Join(confDir, "properties.tsv")
	text, err := os.ReadFile(source)
	if err != nil {
		return nil, err
	}
	table, err := catalog.Parse(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	handles, err := renderHandles(table)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return map[string][]byte{
		filepath.Join(confDir, "handles.go"):               handles,
		filepath.Join(confDir, "../../docs/properties.md"): renderReference(table),
	}, nil
}
