// Package skip finds the records that make a program fail, and leaves them out.
//
// It counts in units: a map's records, or a reduce's groups. A task's input is
// the same for every attempt, so one attempt can tell the next what to leave out.
package skip

import (
	"cmp"
	"io"
	"slices"

	"github.com/howdah-mr/howdah/internal/keys"
	"github.com/howdah-mr/howdah/internal/record"
)

// Range is the units from From up to To.
type Range struct{ From, To int64 }

// Len returns the number of units.
func (r Range) Len() int64 { return r.To - r.From }

// State is what a task's attempts have learned. Its slice is never changed.
type State struct {
	Skipped []Range // in order
	// Suspect, unless it is empty, holds a failure that has yet to be narrowed down.
	Suspect Range
	// Last says, for a person, where the last record that an attempt left out is and what it holds.
	Last string
}

// Count returns the number of skipped units.
func (s State) Count() (units int64) {
	for _, r := range s.Skipped {
		units += r.Len()
	}
	return units
}

// After returns the first unit that follows so many that are not skipped.
func (s State) After(passed int64) int64 {
	for _, r := range s.Skipped {
		if r.From <= passed {
			passed += r.Len()
		}
	}
	return passed
}

func (s State) skipping(bad Range) State {
	ranges := append(slices.Clone(s.Skipped), bad)
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.From, b.From) })
	merged := ranges[:1]
	for _, r := range ranges[1:] {
		if last := &merged[len(merged)-1]; r.From <= last.To {
			last.To = max(last.To, r.To)
		} else {
			merged = append(merged, r)
		}
	}
	return State{Skipped: merged}
}

// units is a batch, and how it is divided.
type units struct {
	record.Batch
	// first is the unit of the first record, which may have begun in the batch before.
	first int64
	// starts has the record at which each later unit starts. It is nil if each record is one.
	starts []int
	// A Spool may keep where the records are.
	file    string
	offsets []int64
}

func (u *units) end() int64 {
	if u.starts == nil {
		return u.first + int64(u.Len())
	}
	return u.first + 1 + int64(len(u.starts))
}

// index returns how many of the records belong to units before this one.
func (u *units) index(unit int64) int {
	switch {
	case unit <= u.first:
		return 0
	case unit >= u.end():
		return len(u.Spans)
	case u.starts == nil:
		return int(unit - u.first)
	}
	return u.starts[unit-u.first-1]
}

// Input is a task's input, in units.
type Input struct {
	// Locate, if not nil, has a Spool keep where each record is.
	Locate func(index int) record.Place

	source record.Source
	groups *keys.Groups // nil if each record is a unit
	next   int64
	units  units
}

// Records makes a unit of each record. Lines may be joined only if none is skipped.
func Records(source record.Source) *Input { return &Input{source: source} }

// Groups makes a unit of each run of keys that tie under grouping.
func Groups(source record.Source, grouping keys.Order) *Input {
	return &Input{source: source, groups: &keys.Groups{Order: grouping}}
}

func (in *Input) read() (*units, error) {
	batch, err := in.source.Next()
	if err != nil {
		return nil, err
	}
	u := &in.units
	*u = units{Batch: *batch, first: in.next}
	if in.groups != nil {
		bounds := in.groups.Bounds(batch)
		if u.starts = bounds[:len(bounds)-1]; bounds[0] == 0 {
			u.starts = u.starts[1:]
		} else {
			u.first--
		}
	}
	in.next = u.end()
	return u, nil
}

// Filter is a record.Source of what is not skipped.
type Filter struct {
	// Fed is the unit after the last that has been read from the filter.
	Fed int64
	// Base is the index, in the input's own batch, of the current batch's first record.
	Base int

	read    func() (*units, error)
	skipped []Range
	dropped func(*record.Batch, int) error
	current *units
	at      int
	batch   record.Batch
}

// Without leaves out the skipped units. It gives each of their records to
// dropped, as an index into the input's own batch.
func (in *Input) Without(skipped []Range, dropped func(b *record.Batch, index int) error) *Filter {
	return &Filter{read: in.read, skipped: skipped, dropped: dropped}
}

// Next implements record.Source.
func (f *Filter) Next() (_ *record.Batch, err error) {
	for {
		if f.current == nil || f.at == len(f.current.Spans) {
			if f.current, err = f.read(); err != nil {
				return nil, err
			}
			f.at = 0
		}
		u := f.current
		// A range that reaches the batch's last unit may go on in the next batch.
		for len(f.skipped) > 0 && f.skipped[0].To < u.end() && u.index(f.skipped[0].To) <= f.at {
			f.skipped = f.skipped[1:]
		}
		end, fed := len(u.Spans), u.end()
		if len(f.skipped) > 0 {
			end, fed = u.index(f.skipped[0].From), min(fed, f.skipped[0].From)
		}
		if f.at < end {
			f.batch, f.Base, f.Fed = u.Batch, f.at, fed
			f.batch.Spans, f.at = u.Spans[f.at:end], end
			return &f.batch, nil
		}
		for end = u.index(f.skipped[0].To); f.at < end; f.at++ {
			if f.dropped == nil {
				f.at = end - 1
			} else if err := f.dropped(&u.Batch, f.at); err != nil {
				return nil, err
			}
		}
	}
}

// Locate says where a record of the current batch is, if it comes from a Spool that kept that.
func (f *Filter) Locate(index int) record.Place {
	if len(f.current.offsets) == 0 {
		return record.Place{}
	}
	return record.Place{File: f.current.file, Offset: f.current.offsets[f.Base+index]}
}

// Find gives the first record of a unit to found, as Without would.
func (in *Input) Find(unit int64, found func(b *record.Batch, index int)) error {
	for {
		u, err := in.read()
		if err == io.EOF {
			return io.ErrUnexpectedEOF
		} else if err != nil {
			return err
		}
		if unit < u.end() {
			found(&u.Batch, u.index(unit))
			return nil
		}
	}
}
