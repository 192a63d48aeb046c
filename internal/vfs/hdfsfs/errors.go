package hdfsfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"path"
	"strings"
	"syscall"

	"github.com/colinmarc/hdfs/v2"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// refusesCredentials goes by the words, since the client wraps none of these errors.
func refusesCredentials(err error) bool {
	text := fmt.Sprint(err)
	return strings.Contains(text, "SASL handshake") && !strings.Contains(text, "StandbyException") && !strings.Contains(text, "RetriableException")
}

// isPassing reports whether a failover may mend err.
func isPassing(err error) bool {
	if remote, ok := errors.AsType[hdfsError](err); ok {
		return strings.HasSuffix(remote.Exception(), ".RetriableException") || strings.HasSuffix(remote.Exception(), ".StandbyException")
	}
	return err != nil && (errors.As(err, new(*net.OpError)) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		strings.Contains(err.Error(), "no available namenodes"))
}

type hdfsError interface {
	error
	hdfs.Error
}

// fail words an error, which may be nil, without Java's stack trace.
func (f *FS) fail(op, name string, err error) error {
	if err == nil {
		return nil
	}
	err = vfs.WithoutPath(err)
	switch remote, isRemote := errors.AsType[hdfsError](err); {
	case isRemote && strings.HasSuffix(remote.Exception(), ".ParentNotDirectoryException"):
		err = syscall.ENOTDIR
	case isRemote && strings.HasSuffix(remote.Exception(), ".FileNotFoundException"), errors.Is(err, fs.ErrNotExist):
		err = syscall.ENOENT
	case isRemote:
		message, _, _ := strings.Cut(remote.Message(), "\n")
		err = fmt.Errorf("%s (%s)", message, remote.Exception())
	case !f.kerberos && err.Error() == "unexpected sequence number": // all that the client makes of a refused greeting
		err = fmt.Errorf("the name node refused the connection; if it uses Kerberos, set %s=kerberos", conf.HadoopAuthentication.Name())
	case errors.Is(err, fs.ErrPermission):
		err = syscall.EACCES
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the connection to HDFS broke") // which no parser takes for the end of a file
	}
	return &fs.PathError{Op: op, Path: f.URI(name), Err: err}
}

type erasureCodedError struct {
	policy string // empty if unknown
}

func (e erasureCodedError) Error() string {
	var policy string
	if e.policy != "" {
		policy = " with the policy " + e.policy
	}
	return "it is erasure-coded" + policy + ", which Howdah can neither read nor write; use a directory whose files are replicated"
}

// policyOf is empty for an erasure-coded file whose policy the client has no name for.
func policyOf(file *hdfs.FileInfo) string {
	if policy := file.ErasureCodingPolicy(); policy != "Replicated" {
		return policy
	}
	return ""
}

// policyAt falls back on the directory's policy, since the client removes a new file that it cannot write.
func policyAt(c *hdfs.Client, name string) string {
	for _, name := range []string{name, path.Dir(name)} {
		if policy, _ := c.GetErasureCodingPolicy(name); policy != nil {
			return policy.Name
		}
	}
	return ""
}
