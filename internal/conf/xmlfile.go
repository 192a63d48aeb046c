package conf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An xmlFile is one of Hadoop's configuration files, being read into Settings.
type xmlFile struct {
	settings *Settings
	path     string
	info     fs.FileInfo
	includer *xmlFile // nil unless the file is included by another
	decoder  *xml.Decoder
}

func (s *Settings) readFile(location string) error {
	path, err := LocalPath(location)
	if err != nil {
		return err
	}
	file, err := openXML(s, path, nil)
	if err != nil {
		return unreadableFile(err)
	}
	return file.read()
}

func unreadableFile(err error) error {
	return fmt.Errorf("cannot read the configuration file: %w", err)
}

// LocalPath returns the path of a configuration file, given that or a file: URI.
func LocalPath(location string) (string, error) {
	if scheme, path, _ := strings.Cut(location, ":"); strings.EqualFold(scheme, "file") && existing(".", location) == "" {
		path = strings.TrimPrefix(strings.TrimPrefix(path, "//localhost"), "//")
		if decoded, err := url.PathUnescape(path); err == nil && existing(path) == "" {
			return decoded, nil
		}
		return path, nil
	}
	if uri, err := url.Parse(location); err == nil && uri.Scheme != "" && strings.Contains(location, "://") {
		return "", fmt.Errorf("cannot read %s: a configuration file must be local", uri.Redacted())
	}
	return location, nil
}

func openXML(s *Settings, path string, includer *xmlFile) (*xmlFile, error) {
	raw, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		// A byte order mark outranks the declaration, and a declaration that
		// could be read without one was not written in UTF-16.
		if !bytes.Equal(text, raw) || strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return input, nil
		}
		encoding, err := htmlindex.Get(label)
		if err != nil {
			return nil, errors.New("unknown encoding; save the file as UTF-8")
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	return &xmlFile{settings: s, path: path, info: info, includer: includer, decoder: decoder}, nil
}

func lowerName(name xml.Name) string { return strings.ToLower(name.Local) }

// position is the file and line that the decoder has reached.
func (f *xmlFile) position() string {
	line, _ := f.decoder.InputPos()
	return fmt.Sprintf("%s:%d", f.path, line)
}

func (f *xmlFile) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", f.position(), fmt.Errorf(format, args...))
}

// malformed words an error from the decoder.
func (f *xmlFile) malformed(err error) error {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return f.errorf("malformed XML: %s", syntax.Msg)
	}
	return f.errorf("%w", err)
}

func (f *xmlFile) read() error {
	sawRoot := false
	for {
		token, err := f.decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && sawRoot:
			return nil
		case errors.Is(err, io.EOF):
			return f.errorf("the file has no <configuration> element")
		case err != nil:
			return f.malformed(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			if stray := bytes.TrimLeft(token, " \t\r\n"); len(stray) > 0 {
				end, _ := f.decoder.InputPos()
				return fmt.Errorf("%s:%d: malformed XML: text outside <configuration>", f.path, end-bytes.Count(stray, []byte("\n")))
			}
		case xml.StartElement:
			// An included file may hold bare properties.
			if lowerName(token.Name) != "configuration" && f.includer == nil {
				return f.errorf("found <%s> where <configuration> should be", token.Name.Local)
			}
			sawRoot = true
			if err := f.readElement(token); err != nil {
				return err
			}
		}
	}
}

// eachChild visits the children of the element just opened. Each visit must
// read its child to the end.
func (f *xmlFile) eachChild(visit func(xml.StartElement) error) error {
	for {
		token, err := f.decoder.Token()
		if err != nil {
			return f.malformed(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := visit(token); err != nil {
				return err
			}
		case xml.EndElement:
			return nil
		}
	}
}

func (f *xmlFile) skipElement() error {
	if err := f.decoder.Skip(); err != nil {
		return f.malformed(err)
	}
	return nil
}

func (f *xmlFile) readElement(start xml.StartElement) error {
	switch lowerName(start.Name) {
	case "configuration":
		return f.eachChild(f.readElement)
	case "property":
		return f.readProperty(start)
	case "include":
		return f.readInclude(start)
	}
	f.settings.notice(Skipped, "%s: <%s> is ignored: want <property> or <xi:include>", f.position(), start.Name.Local)
	return f.skipElement()
}

func (f *xmlFile) readProperty(start xml.StartElement) error {
	origin := f.position()
	fields := map[string]string{}
	for _, attribute := range start.Attr {
		fields[lowerName(attribute.Name)] = attribute.Value
	}
	stray := "" // a child that may be a misspelt <value>
	err := f.eachChild(func(child xml.StartElement) (err error) {
		field := lowerName(child.Name)
		switch field {
		case "name", "value", "final":
		case "property":
			return f.errorf("found <property> inside <property>: close the one at %s first", origin)
		default:
			if levenshtein.ComputeDistance(field, "value") <= 2 {
				stray = field
			}
			return f.skipElement()
		}
		if _, repeated := fields[field]; repeated {
			f.settings.notice(Skipped, "%s: a second <%s> in one <property> replaces the first", f.position(), field)
		}
		fields[field], err = f.readText(field)
		// The decoder quotes the text that it stumbled on.
		if name := strings.TrimSpace(fields["name"]); err != nil && field == "value" && (name == "" || isSecretName(name)) {
			return f.errorf("malformed XML in a <value>: write & as &amp; and < as &lt;, and end it with </value>")
		}
		return err
	})
	if err != nil {
		return err
	}
	if _, hasValue := fields["value"]; !hasValue && stray != "" {
		f.settings.notice(Skipped, "%s: the <property> has a <%s> but no <value>", origin, stray)
	}
	f.settings.applyProperty(strings.TrimSpace(fields["name"]), fields["value"], strings.TrimSpace(fields["final"]), origin)
	return nil
}

func (s *Settings) applyProperty(name, value, final, origin string) {
	if name == "" {
		if value != "" {
			s.notice(Skipped, "%s: a <property> without a <name> is ignored", origin)
		}
		return
	}
	if value != "" {
		s.assign(name, withoutStrayBlanks(name, value), origin)
	}
	if strings.EqualFold(final, "true") {
		s.lock(name, origin)
	} else if final != "" && !strings.EqualFold(final, "false") {
		s.notice(Skipped, "%s: <final>%s</final> does not make %s final: want true or false", origin, final, name)
	}
}

// readText returns the content of the element just opened.
func (f *xmlFile) readText(element string) (string, error) {
	var text []byte
	for {
		token, err := f.decoder.Token()
		if err != nil {
			return "", f.malformed(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			text = append(text, token...)
		case xml.StartElement:
			return "", f.errorf("found <%s> inside <%s>: close it first, or write < as &lt;", token.Name.Local, element)
		case xml.EndElement:
			return string(text), nil
		}
	}
}

func (f *xmlFile) readInclude(start xml.StartElement) error {
	origin := f.position()
	path, err := f.includedPath(start)
	if err != nil {
		return err
	}
	included, err := openXML(f.settings, path, f)
	if errors.Is(err, fs.ErrNotExist) {
		return f.readFallback(fmt.Errorf("%s: the included file %s does not exist, and there is no <xi:fallback>", origin, path))
	}
	if err != nil {
		return f.errorf("cannot include a file: %w", err)
	}
	for outer := f; outer != nil; outer = outer.includer {
		if os.SameFile(outer.info, included.info) {
			return f.errorf("including %s makes a cycle: it is already being read", path)
		}
	}
	if err := included.read(); err != nil {
		return fmt.Errorf("%w (included at %s)", err, origin)
	}
	return f.skipElement()
}

func (f *xmlFile) includedPath(start xml.StartElement) (string, error) {
	i := slices.IndexFunc(start.Attr, func(a xml.Attr) bool { return lowerName(a.Name) == "href" && a.Value != "" })
	if i < 0 {
		return "", f.errorf("<xi:include> needs an href")
	}
	path, err := LocalPath(start.Attr[i].Value)
	if err != nil {
		return "", f.errorf("%w", err)
	}
	if filepath.IsAbs(path) {
		return path, nil
	}
	return filepath.Join(filepath.Dir(f.path), path), nil
}

// readFallback reads the rest of an include whose file is missing, and returns
// that error unless there is a fallback.
func (f *xmlFile) readFallback(missing error) error {
	err := f.eachChild(func(child xml.StartElement) error {
		if lowerName(child.Name) != "fallback" {
			return f.skipElement()
		}
		missing = nil
		return f.eachChild(f.readElement)
	})
	if err != nil {
		return err
	}
	return missing
}
