package fsshell

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
)

// hadoopError keeps Hadoop's wording, capitals included, since clients look for it.
type hadoopError string

func (e hadoopError) Error() string { return string(e) }

const (
	errNotFound    hadoopError = "No such file or directory"
	errExists      hadoopError = "File exists"
	errIsDir       hadoopError = "Is a directory"
	errNotDir      hadoopError = "Is not a directory"
	errNotEmpty    hadoopError = "Directory is not empty"
	errIdentical   hadoopError = "are identical"
	errInsideSelf  hadoopError = "is a subdirectory of itself"
	errOutput      hadoopError = "Unable to write to output stream."
	errInterrupted hadoopError = "Interrupted"
)

// usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

// pathError is a failure that names its path as the user did.
type pathError struct {
	shown string
	cause error
}

func (e pathError) Error() string { return fmt.Sprintf("`%s': %v", e.shown, e.cause) }

func (e pathError) Unwrap() error { return e.cause }

// blame attributes err, which may be nil, to the path shown, unless it has one.
func blame(shown string, err error) error {
	if err == nil || errors.Is(err, errOutput) || errors.As(err, new(pathError)) {
		return err
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		text := errno.Error()
		err = hadoopError(strings.ToUpper(text[:1]) + text[1:]) // as the C library has it
	}
	return pathError{shown, err}
}

// blameBoth attributes err to a copy or move.
func blameBoth(source, target item, err error) error {
	return blame(source.shown+"' to `"+target.shown, err)
}
