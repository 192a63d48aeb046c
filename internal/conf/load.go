package conf

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// An Assignment gives a property a value.
type Assignment struct {
	Name, Value string
	Origin      string // where it was made, for messages: "-D", say
}

// ParseAssignment reads "name=value". The value starts after the first "=".
func ParseAssignment(text, origin string) (Assignment, error) {
	name, value, found := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	switch {
	case !found:
		return Assignment{}, fmt.Errorf(`%s %q has no "=": want name=value`, origin, maskMistypedAssignment(text))
	case name == "":
		return Assignment{}, fmt.Errorf(`%s has no name before the "=": want name=value`, origin)
	}
	return Assignment{Name: name, Value: value, Origin: origin}, nil
}

// Sources are the layers that a command puts over the site files.
type Sources struct {
	NoSiteFiles bool
	Defaults    []Assignment                // a Go job's own
	Files       []string                    // from -conf, in order
	Assignments []Assignment                // weakest first
	LookupEnv   func(string) (string, bool) // nil means os.LookupEnv
}

// Load layers, weakest first, the defaults, Hadoop's site files,
// pmr-site.xml and the sources in their order. It fails only on a file that
// cannot be read; Validate judges the values.
func Load(sources Sources) (*Settings, error) {
	s := newSettings(sources.LookupEnv)
	if s.lookupEnv == nil {
		s.lookupEnv = os.LookupEnv
	}
	var siteFiles []string
	if !sources.NoSiteFiles {
		s.siteDir = s.configurationDir()
		var err error
		if siteFiles, err = s.siteFiles(); err != nil {
			return nil, unreadableFile(err)
		}
	}
	if err := s.layer(siteFiles, nil); err != nil {
		return nil, err
	}
	s.siteOrder = s.assignments
	if err := s.layer(nil, sources.Defaults); err != nil {
		return nil, err
	}
	if err := s.layer(sources.Files, sources.Assignments); err != nil {
		return nil, err
	}
	s.findSecretHolders()
	return s, nil
}

func newSettings(lookupEnv func(string) (string, bool)) *Settings {
	return &Settings{lookupEnv: lookupEnv, entries: map[string]entry{}, lockedAt: map[string]string{}}
}

func (s *Settings) layer(files []string, assignments []Assignment) error {
	for _, path := range files {
		if err := s.readFile(path); err != nil {
			return err
		}
	}
	for _, a := range assignments {
		s.assign(a.Name, a.Value, a.Origin)
	}
	return nil
}

// siteFiles returns the site files that exist, weakest first.
func (s *Settings) siteFiles() (files []string, err error) {
	add := func(dir string, elements ...string) bool {
		path, findErr := find(dir, elements...)
		err = cmp.Or(err, findErr)
		if path != "" {
			files = append(files, path)
		}
		return path != ""
	}
	for _, name := range []string{"core-site.xml", "hdfs-site.xml", "mapred-site.xml", "yarn-site.xml"} {
		add(s.siteDir, name)
	}
	if symphonyFile := "pmr-site.xml"; !add(s.siteDir, symphonyFile) {
		add(s.getenv("PMR_HOME"), "conf", symphonyFile)
	}
	return files, err
}

// configurationDir returns the directory of the site files, or "".
func (s *Settings) configurationDir() string {
	if dir := s.dirFromEnv("HADOOP_CONF_DIR"); dir != "" {
		return dir
	}
	for _, subdir := range []string{"etc/hadoop", "conf"} {
		if dir := existing(s.getenv("HADOOP_HOME"), subdir); dir != "" {
			return dir
		}
	}
	return s.dirFromEnv("PMR_EXTERNAL_CONFIG_PATH")
}

// SiteEnvironment returns the variables that lead another process to the same directory of site files.
func (s *Settings) SiteEnvironment() []string {
	if dir, err := filepath.Abs(s.siteDir); err == nil && s.siteDir != "" {
		return []string{"HADOOP_CONF_DIR=" + dir}
	}
	return nil
}

func (s *Settings) dirFromEnv(variable string) string {
	dir := s.getenv(variable)
	if dir == "" {
		return ""
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		s.notice(Skipped, "$%s is %s, which is not a directory, so no site file is read from it", variable, dir)
	}
	return dir
}

// find joins a path, or returns "" if dir is empty or nothing is there. A file
// that may be there but is out of reach comes with the reason.
func find(dir string, elements ...string) (string, error) {
	if dir == "" {
		return "", nil
	}
	path := filepath.Join(dir, filepath.Join(elements...))
	_, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return "", nil
	}
	return path, err
}

// existing is find that counts a file which is out of reach, so that reading it fails.
func existing(dir string, elements ...string) string {
	path, _ := find(dir, elements...)
	return path
}

func (s *Settings) getenv(variable string) string {
	value, _ := s.lookupEnv(variable)
	return value
}
