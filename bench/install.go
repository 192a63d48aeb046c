package main

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const hadoopVersion = "3.4.2"

var hadoopArtifacts = []string{
	"org.apache.hadoop:hadoop-client-api:" + hadoopVersion,
	"org.apache.hadoop:hadoop-client-runtime:" + hadoopVersion,
	"org.apache.hadoop:hadoop-streaming:" + hadoopVersion,
	"commons-cli:commons-cli:1.9.0",
	"commons-logging:commons-logging:1.3.0",
	"org.slf4j:slf4j-api:1.7.36",
	"org.slf4j:slf4j-simple:1.7.36",
}

func installHadoop(jarDir string) error {
	for _, artifact := range hadoopArtifacts {
		_, nameAndVersion, _ := strings.Cut(artifact, ":")
		jar := filepath.Join(jarDir, strings.ReplaceAll(nameAndVersion, ":", "-")+".jar")
		err := installUnlessPresent(jar, "mvn", "-q", "-B", "dependency:copy", "-Dartifact="+artifact, "-DoutputDirectory="+jarDir)
		if err != nil {
			return err
		}
	}
	return nil
}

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
