package typed

import (
	"math"
	"strconv"

	"github.com/howdah-mr/howdah/internal/record"
)

// PrintsAs returns the type whose text is right for the layout's fields as they
// are, if there is one. Hadoop would print bytes in hexadecimal.
func (l *Layout) PrintsAs() (t record.Type, found bool) {
	switch {
	case l.Type != record.Bytes:
		return l.Type, true
	case len(l.parts) == 1 && l.parts[0].kind <= arrayPart && l.parts[0].last:
		return record.Text, true
	}
	return record.Text, false
}

// AppendText appends a field that the layout encoded as text, with separator between its parts.
func (d *Decoder) AppendText(to, field, separator []byte) []byte {
	for i := range d.parts {
		p := &d.parts[i]
		if i > 0 {
			to = append(to, separator...)
		}
		if p.kind <= arrayPart {
			var content []byte
			content, field, _ = p.cut(field, &d.scratch)
			to = append(to, content...)
			continue
		}
		bits := p.read(field)
		field = field[p.width:]
		switch {
		case p.kind == signedPart:
			to = strconv.AppendInt(to, int64(bits), 10)
		case p.kind == unsignedPart:
			to = strconv.AppendUint(to, bits, 10)
		case p.kind == boolPart:
			to = strconv.AppendBool(to, bits != 0)
		case p.size == 4:
			to = record.AppendJavaFloat(to, float64(math.Float32frombits(uint32(bits))), 32)
		default:
			to = record.AppendJavaFloat(to, math.Float64frombits(bits), 64)
		}
	}
	return to
}
