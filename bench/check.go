package main

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
)

// A digest identifies a multiset of lines: it adds their hashes, so order does not matter.
type digest struct{ lines, hashSum uint64 }

var hashSeed = maphash.MakeSeed()

// A lineOrder compares the keys of two lines.
type lineOrder func(a, b []byte) int

func anyOrder(_, _ []byte) int { return 0 }

func byKey(a, b []byte) int {
	keyA, _ := cutField(a)
	keyB, _ := cutField(b)
	return bytes.Compare(keyA, keyB)
}

func byUserThenNumberDescending(a, b []byte) int {
	return cmp.Or(byKey(a, b), cmp.Compare(secondFieldNumber(b), secondFieldNumber(a)))
}

func secondFieldNumber(line []byte) int {
	_, rest := cutField(line)
	field, _ := cutField(rest)
	number, _ := strconv.Atoi(string(field)) // The digest catches a damaged number.
	return number
}

func cutField(line []byte) (field, rest []byte) {
	field, rest, _ = bytes.Cut(line, []byte{'\t'})
	return field, rest
}

func digestLines(r io.Reader, order lineOrder) (digest, error) {
	var d digest
	var previous []byte
	reader := bufio.NewReaderSize(r, 1<<20)
	for {
		line, err := reader.ReadSlice('\n')
		switch {
		case errors.Is(err, io.EOF) && len(line) == 0:
			return d, nil
		case err != nil:
			return d, fmt.Errorf("line %d has no end: %w", d.lines+1, err)
		case d.lines > 0 && order(previous, line) > 0:
			return d, fmt.Errorf("line %d is out of order: %q follows %q", d.lines+1, line, previous)
		}
		d.lines++
		d.hashSum += maphash.Bytes(hashSeed, line)
		previous = append(previous[:0], line...)
	}
}

func digestFile(path string, order lineOrder) (digest, error) {
	file, err := os.Open(path)
	if err != nil {
		return digest{}, err
	}
	defer func() { _ = file.Close() }()
	d, err := digestLines(file, order)
	if err != nil {
		return d, fmt.Errorf("%s: %w", path, err)
	}
	return d, nil
}

func digestCommand(argv []string) (digest, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stderr = os.Stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return digest{}, err
	}
	if err := cmd.Start(); err != nil {
		return digest{}, err
	}
	d, err := digestLines(stdout, anyOrder)
	if err := errors.Join(err, stdout.Close(), cmd.Wait()); err != nil {
		return d, commandError(argv, err, nil)
	}
	return d, nil
}

// A checker holds every contender's output for one workload to the same answer.
type checker struct {
	order       lineOrder
	reducers    int
	printOutput string
	want        digest
	// The first partitioned output sets which lines belong in which part.
	parts       []digest
	partsAuthor string
}

func newChecker(w workload) (*checker, error) {
	want, err := digestCommand(shell(cmp.Or(w.reference, "cat "+w.input.glob())))
	return &checker{order: w.order, reducers: w.reducers, printOutput: w.printOutput, want: want}, err
}

func (c *checker) compare(total digest) error {
	switch {
	case total.lines != c.want.lines:
		return fmt.Errorf("%d lines, want %d", total.lines, c.want.lines)
	case total != c.want:
		return errors.New("the right number of lines, but some differ")
	}
	return nil
}

func (c *checker) check(author contender, output string) error {
	if c.printOutput != "" {
		total, err := digestCommand(shell(c.printOutput))
		return cmp.Or(err, c.compare(total))
	}
	paths := []string{output}
	if author.partitioned {
		if paths, _ = filepath.Glob(filepath.Join(output, "part-*")); len(paths) != c.reducers {
			return fmt.Errorf("%d part files, want %d", len(paths), c.reducers)
		}
	}
	var total digest
	var parts []digest
	for _, path := range paths {
		part, err := digestFile(path, c.order)
		if err != nil {
			return err
		}
		parts = append(parts, part)
		total.lines += part.lines
		total.hashSum += part.hashSum
	}
	switch err := c.compare(total); {
	case err != nil || !author.partitioned || author.ownPartitions:
		return err
	case c.parts == nil:
		c.parts, c.partsAuthor = parts, author.name
	case !slices.Equal(parts, c.parts):
		return fmt.Errorf("the right lines, but not in the parts where %s put them", c.partsAuthor)
	}
	return nil
}
