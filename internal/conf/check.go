package conf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A Finding is something that the user should know about the settings.
type Finding struct {
	Kind    FindingKind
	Message string
}

// A FindingKind classifies a Finding.
type FindingKind int

// The kinds of finding, most serious first.
const (
	Malformed FindingKind = iota // a value that cannot be used
	Misspelt                     // a name that is nearly a known one
	FinalKept                    // an attempt to change a final property
	Skipped                      // a part of a file, or a directory, that was passed over
	Undefined                    // a ${variable} left in a value
	NoEffect                     // a property that has no meaning for Howdah
	Unknown                      // a name outside the table, which only tasks see
)

// String returns a label for the kind.
func (k FindingKind) String() string {
	return [...]string{"malformed", "misspelt", "final", "skipped", "undefined", "no effect", "unknown"}[k]
}

// Validate returns an error with a line for each value that a job cannot use:
// a malformed value of a property that has a handle, or a cycle of variables.
func (s *Settings) Validate() error {
	var errs []error
	for _, e := range s.setEntries() {
		if r := s.resolve(e.name); r.err != nil || r.row != nil && r.row.Handle != "" {
			errs = append(errs, s.malformed(r))
		}
	}
	return errors.Join(errs...)
}

func (s *Settings) malformed(r resolved) error {
	switch {
	case r.row != nil && r.row.NoEffect != "":
		return nil
	case r.err != nil:
		return s.invalid(r, r.err.Error())
	case r.row == nil || !r.hasValue():
		return nil
	}
	if _, ok := parseValue(r.row, r.value); ok {
		return nil
	}
	return cmp.Or(s.undefinedVariable(r), s.invalid(r, "want "+allowed(r.row)))
}

// Warnings returns what a job should say once about its settings: changes to
// final properties, skipped parts of files, and likely misspellings.
func (s *Settings) Warnings() []string {
	var warnings []string
	for _, notice := range s.notices {
		warnings = append(warnings, notice.Message)
	}
	return append(warnings, s.Misspellings()...)
}

// Misspellings returns the part of Warnings that concerns commands which run no job too.
func (s *Settings) Misspellings() (warnings []string) {
	for _, e := range s.setEntries() {
		if message := misspelling(e); message != "" {
			warnings = append(warnings, message)
		}
	}
	return warnings
}

func misspelling(e entry) string {
	if e.row != nil {
		return ""
	}
	intended := intendedName(e.name)
	if intended == "" {
		return ""
	}
	return fmt.Sprintf("%s (%s) is not a known property; did you mean %s?", e.name, e.source(), intended)
}

// Check accounts for every setting that will not simply act, most serious
// first.
func (s *Settings) Check() []Finding {
	findings := slices.Clone(s.notices)
	add := func(kind FindingKind, format string, args ...any) {
		findings = append(findings, Finding{kind, fmt.Sprintf(format, args...)})
	}
	for _, e := range s.setEntries() {
		r := s.resolve(e.name)
		if err := s.malformed(r); err != nil {
			add(Malformed, "%v", err)
		} else if err := s.undefinedVariable(r); err != nil {
			add(Undefined, "%v", err)
		}
		switch message := misspelling(e); {
		case message != "":
			add(Misspelt, "%s", message)
		case e.row == nil && s.isSecret(r):
			add(Unknown, "%s (%s) means nothing to Howdah, and as a secret is kept from tasks", e.spelling, e.source())
		case e.row == nil:
			add(Unknown, "%s (%s) means nothing to Howdah, and is only passed to tasks", e.spelling, e.source())
		case e.row.NoEffect != "":
			add(NoEffect, "%s (%s): %s", e.spelling, e.source(), e.row.NoEffect)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Kind, b.Kind) })
	return findings
}
