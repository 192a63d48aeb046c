package main

import (
	"bufio"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// An input is a generated file or, if files is set, a directory of them.
type input struct {
	path     string
	generate generator
	seed     uint64
	size     int64 // of each file, rounded up to a whole line
	files    int
	// convert, in place of generate, makes the file from another input.
	convert func(to string) error
}

// derived returns an input that convert makes from this one.
func (in input) derived(extension string, convert func(to string) error) input {
	return input{path: in.path + extension, size: in.size, convert: func(to string) error {
		if err := in.ensure(); err != nil {
			return err
		}
		return convert(to)
	}}
}

// ensure generates the input unless it exists. An interrupted run never leaves half of one.
func (in input) ensure() error {
	if _, err := os.Stat(in.path); err == nil {
		return nil
	}
	log.Printf("generating %s", in.path)
	partial := in.path + ".partial"
	if in.convert != nil {
		if err := in.convert(partial); err != nil {
			return err
		}
		return os.Rename(partial, in.path)
	}
	paths := []string{partial}
	if in.files > 0 {
		paths = make([]string, in.files)
		for i := range paths {
			paths[i] = filepath.Join(partial, fmt.Sprintf("%05d.txt", i))
		}
	}
	if err := os.MkdirAll(filepath.Dir(paths[0]), 0o755); err != nil {
		return err
	}
	appendLine := in.generate(rand.New(rand.NewPCG(in.seed, 0)), in.size)
	for _, path := range paths {
		if err := writeLines(path, in.size, appendLine); err != nil {
			return err
		}
	}
	return os.Rename(partial, in.path)
}

// warm brings the input into the page cache.
func (in input) warm() error {
	_, err := outputOf(shell("find " + shellQuote(in.path) + " -type f -exec cat {} + >/dev/null")...)
	return err
}

// glob names the input's files to a shell.
func (in input) glob() string {
	if in.files > 0 {
		return in.path + "/*"
	}
	return in.path
}

func writeLines(path string, size int64, appendLine func([]byte) []byte) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	writer := bufio.NewWriterSize(file, int(min(size, 1<<20)))
	var line []byte
	for written := int64(0); written < size && err == nil; written += int64(len(line)) {
		line = appendLine(line[:0])
		_, err = writer.Write(line)
	}
	return errors.Join(writer.Flush(), file.Close()) // Flush repeats a failed Write's error.
}
