// Package typed turns Go values into the fields of records, and back. A field's
// bytes sort as its value does, so the shuffle never needs to know the type.
//
// Reflection looks at a type once, and lists where its parts lie in memory.
package typed

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/howdah-mr/howdah/internal/record"
)

// Layout is how the values of one Go type are encoded.
type Layout struct {
	// Type is the Writable that stands for the Go type. Hashed is the one that it
	// is partitioned as, which differs only for what no Writable can hold.
	Type, Hashed record.Type
	// Flat says that values hold no pointer.
	Flat bool

	goType reflect.Type
	shape  shape
	parts  []part
}

// shape picks out the commonest types for a shorter path.
type shape uint8

const (
	inParts shape = iota
	wholeString
	wholeBytes
	wholeLong
)

// part is one number, string or array inside a value.
type part struct {
	kind         kind
	offset, size uintptr // in memory
	width        int     // when encoded, if that is fixed
	descending   bool
	// last says that the part runs to the field's end, and so needs no terminator.
	last bool
}

type kind uint8

const (
	stringPart kind = iota
	bytesPart
	arrayPart
	signedPart
	unsignedPart
	boolPart
	floatPart
)

// tagName is the key of a struct tag, whose one value is descendingTag.
const tagName, descendingTag = "howdah", "desc"

// For returns the layout of T, or says which part of it has none.
func For[T any]() (*Layout, error) {
	t := reflect.TypeFor[T]()
	l := &Layout{goType: t, Type: record.Bytes}
	if err := l.add(t, t.String(), 0, false); err != nil {
		return nil, err
	}
	l.Flat = !slices.ContainsFunc(l.parts, func(p part) bool { return p.kind <= bytesPart })
	alone := t.Kind() != reflect.Struct && t.Kind() != reflect.Array
	if len(l.parts) == 0 {
		l.Type = record.Null
	} else {
		final := &l.parts[len(l.parts)-1]
		final.last = !final.descending
		if alone {
			l.standAlone()
		}
	}
	l.Hashed = l.Type
	if l.Type == record.Bytes && alone && l.parts[0].kind == unsignedPart {
		l.Hashed = record.Long
	}
	return l, nil
}

func (l *Layout) add(t reflect.Type, path string, offset uintptr, descending bool) error {
	p := part{offset: offset, size: t.Size(), width: int(t.Size()), descending: descending}
	switch k := t.Kind(); {
	case k == reflect.Struct:
		for field := range t.Fields() {
			tag, name := field.Tag.Get(tagName), path+"."+field.Name
			if tag != "" && tag != descendingTag {
				return fmt.Errorf("%s has the tag %s:%q, but the only one is %[2]s:%[4]q", name, tagName, tag, descendingTag)
			}
			if field.Name == "_" {
				continue
			}
			if err := l.add(field.Type, name, offset+field.Offset, descending != (tag != "")); err != nil {
				return err
			}
		}
		return nil
	case k == reflect.String:
		p.kind = stringPart
	case k == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		p.kind = bytesPart
	case k == reflect.Array && t.Elem().Kind() == reflect.Uint8:
		p.kind = arrayPart
	case k == reflect.Array:
		for i := range uintptr(t.Len()) {
			if err := l.add(t.Elem(), fmt.Sprintf("%s[%d]", path, i), offset+i*t.Elem().Size(), descending); err != nil {
				return err
			}
		}
		return nil
	case reflect.Int <= k && k <= reflect.Int64:
		p.kind = signedPart
	case reflect.Uint <= k && k <= reflect.Uint64:
		p.kind = unsignedPart
	case k == reflect.Bool:
		p.kind = boolPart
	case k == reflect.Float32 || k == reflect.Float64:
		p.kind = floatPart
	default:
		if path != t.String() {
			path += " is a " + t.String() + ", which"
		}
		return fmt.Errorf("%s cannot be in a key or a value; use strings, []byte, numbers, bools, and arrays and structs of those", path)
	}
	l.parts = append(l.parts, p)
	return nil
}

// standAlone gives a string, a []byte or a number the form of its Writable.
func (l *Layout) standAlone() {
	switch p := &l.parts[0]; p.kind {
	case stringPart:
		l.Type, l.shape = record.Text, wholeString
	case bytesPart:
		l.shape = wholeBytes
	case signedPart:
		l.Type, p.width = [...]record.Type{1: record.Byte, 2: record.Short, 4: record.Int, 8: record.Long}[p.size], 8
		if p.size == 8 {
			l.shape = wholeLong
		}
	case unsignedPart:
		l.Type, p.width = [...]record.Type{1: record.Int, 2: record.Int, 4: record.Long, 8: record.Bytes}[p.size], 8
	case boolPart:
		l.Type, p.width = record.Boolean, 8
	case floatPart:
		l.Type = [...]record.Type{4: record.Float, 8: record.Double}[p.size]
	case arrayPart:
	}
}

// String returns the name of the Go type.
func (l *Layout) String() string { return l.goType.String() }

// IsRaw reports whether a value is a string or a []byte, and so its own encoding.
func (l *Layout) IsRaw() bool { return l.shape == wholeString || l.shape == wholeBytes }

// Reads reports whether fields of type t can be decoded, if their values fit.
func (l *Layout) Reads(t record.Type) bool {
	return t == l.Type || l.IsRaw() && t.IsBytes() || l.Type.IsInteger() && t.IsInteger()
}

// flip is what is done to the bits of a number for its bytes to sort as it does.
func (p *part) flip() (mask uint64) {
	if p.kind == signedPart || p.kind != floatPart && int(p.size) < p.width { // as in record.AppendLong
		mask = 1 << (8*p.width - 1)
	}
	if p.descending {
		mask = ^mask
	}
	return mask
}
