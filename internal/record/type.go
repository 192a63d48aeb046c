package record

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"strconv"
	"strings"
)

// Type stands for one of Hadoop's Writable classes. In a batch every type has
// a form that sorts correctly as unsigned bytes.
type Type uint8

// The types of keys and values.
const (
	// These are their own bytes.
	Text Type = iota
	Bytes
	TypedBytes // one whole value, with its type code

	// These are eight bytes: see AppendLong. Boolean is 0 or 1.
	Long
	VLong
	Int
	VInt
	Short
	Byte
	Boolean

	Float  // see AppendFloat
	Double // see AppendDouble
	Null   // no bytes
)

const ioPackage = "org.apache.hadoop.io."

var classes = [...]string{
	Text: ioPackage + "Text", Bytes: ioPackage + "BytesWritable", TypedBytes: "org.apache.hadoop.typedbytes.TypedBytesWritable",
	Long: ioPackage + "LongWritable", VLong: ioPackage + "VLongWritable", Int: ioPackage + "IntWritable",
	VInt: ioPackage + "VIntWritable", Short: ioPackage + "ShortWritable", Byte: ioPackage + "ByteWritable",
	Boolean: ioPackage + "BooleanWritable", Float: ioPackage + "FloatWritable", Double: ioPackage + "DoubleWritable",
	Null: ioPackage + "NullWritable",
}

// Types returns every type.
func Types() (all []Type) {
	for t := range classes {
		all = append(all, Type(t))
	}
	return all
}

// TypeOfClass finds a type by the full or simple name of its class.
func TypeOfClass(name string) (Type, bool) {
	for t, class := range classes {
		if name == class || name == Type(t).String() {
			return Type(t), true
		}
	}
	return 0, false
}

// Class returns the full name of the type's class.
func (t Type) Class() string { return classes[t] }

// String returns the simple name of the type's class.
func (t Type) String() string { return classes[t][strings.LastIndexByte(classes[t], '.')+1:] }

// IsBytes reports whether a field of this type is any string of bytes, which a
// text pipe carries as it is.
func (t Type) IsBytes() bool { return t <= TypedBytes }

// IsInteger reports whether LongValue reads a field of this type.
func (t Type) IsInteger() bool { return Long <= t && t <= Boolean }

// Schema gives the types of a stream's records.
type Schema struct {
	Key, Value Type
}

func (s Schema) String() string { return s.Key.String() + " keys and " + s.Value.String() + " values" }

// AppendLong appends n big-endian, with the sign bit flipped.
func AppendLong(to []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(to, uint64(n)^1<<63)
}

// LongValue is the inverse of AppendLong.
func LongValue(field []byte) int64 {
	return int64(binary.BigEndian.Uint64(field) ^ 1<<63)
}

// AppendDouble appends the bits of x, inverted if it is negative and otherwise
// with the sign bit set.
func AppendDouble(to []byte, x float64) []byte {
	bits := math.Float64bits(x)
	return binary.BigEndian.AppendUint64(to, bits^(uint64(int64(bits)>>63)|1<<63))
}

// DoubleValue is the inverse of AppendDouble.
func DoubleValue(field []byte) float64 {
	bits := binary.BigEndian.Uint64(field)
	return math.Float64frombits(bits ^ (uint64(int64(^bits)>>63) | 1<<63))
}

// AppendFloat is AppendDouble in four bytes.
func AppendFloat(to []byte, x float32) []byte {
	bits := math.Float32bits(x)
	return binary.BigEndian.AppendUint32(to, bits^(uint32(int32(bits)>>31)|1<<31))
}

// FloatValue is the inverse of AppendFloat.
func FloatValue(field []byte) float32 {
	bits := binary.BigEndian.Uint32(field)
	return math.Float32frombits(bits ^ (uint32(int32(^bits)>>31) | 1<<31))
}

// AppendText appends field as Java would print it.
func (t Type) AppendText(to, field []byte) []byte {
	switch t {
	case Text:
		return append(to, field...)
	case Bytes:
		for i := range field {
			if i > 0 {
				to = append(to, ' ')
			}
			to = hex.AppendEncode(to, field[i:i+1])
		}
		return to
	case TypedBytes:
		return appendTypedText(to, field)
	case Boolean:
		return strconv.AppendBool(to, LongValue(field) != 0)
	case Float:
		return AppendJavaFloat(to, float64(FloatValue(field)), 32)
	case Double:
		return AppendJavaFloat(to, DoubleValue(field), 64)
	case Null:
		return append(to, "(null)"...)
	default:
		return strconv.AppendInt(to, LongValue(field), 10)
	}
}

// AppendJavaFloat appends x, of 32 or 64 bits, as Java prints it: the shortest
// digits, always with a fraction, and an exponent outside [1e-3, 1e7).
func AppendJavaFloat(to []byte, x float64, bitSize int) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return append(to, "NaN"...)
	case math.IsInf(x, 1):
		return append(to, "Infinity"...)
	case math.IsInf(x, -1):
		return append(to, "-Infinity"...)
	case size == 0 || 1e-3 <= size && size < 1e7:
		if to = strconv.AppendFloat(to, x, 'f', -1, bitSize); x == math.Trunc(x) {
			to = append(to, ".0"...)
		}
		return to
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, bitSize), "e")
	if to = append(to, digits...); !strings.Contains(digits, ".") {
		to = append(to, ".0"...)
	}
	power, _ := strconv.Atoi(exponent)
	return strconv.AppendInt(append(to, 'E'), int64(power), 10)
}
