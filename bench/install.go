package main

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

func installDuckDB(dir string) (program string, err error) {
	if program, err := exec.LookPath("duckdb"); err == nil {
		return program, nil
	}
	prefix := filepath.Join(dir, "duckdb")
	program = filepath.Join(prefix, "bin", "duckdb")
	return program, installUnlessPresent(program, "micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "duckdb-cli")
}

func installUnlessPresent(path string, installer ...string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	log.Printf("installing %s", path)
	_, err := outputOf(installer...)
	return err
}
