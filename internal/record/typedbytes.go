package record

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
)

// The type codes of typed bytes.
const (
	codeBytes, codeByte, codeBoolean, codeInt, codeLong, codeFloat, codeDouble = 0, 1, 2, 3, 4, 5, 6
	codeString, codeVector, codeList, codeMap                                  = 7, 8, 9, 10
	codeWritable, lastCustomCode, codeEndOfList                                = 50, 200, 255

	lengthSize = 4
	maxNesting = 1000
)

// scalars gives the type that is serialized as each code's fixed-size value.
var scalars = [...]Type{codeByte: Byte, codeBoolean: Boolean, codeInt: Int, codeLong: Long, codeFloat: Float, codeDouble: Double}

func isScalar(code byte) bool { return codeByte <= code && code <= codeDouble }

func hasLength(code byte) bool {
	return code == codeBytes || code == codeString || codeWritable <= code && code <= lastCustomCode
}

var errNegativeLength = errors.New("a length is negative")

// prefixedSize measures bytes that follow their length. Like typedSize, if data
// ends too soon it returns a size that is known to be needed, beyond len(data).
func prefixedSize(data []byte) (int, error) {
	if len(data) < lengthSize {
		return lengthSize, nil
	}
	length := int32(binary.BigEndian.Uint32(data))
	if length < 0 {
		return 0, errNegativeLength
	}
	return lengthSize + int(length), nil
}

// typedSize measures the typed bytes value at the start of data.
func typedSize(data []byte, depth int) (int, error) {
	if len(data) == 0 {
		return 1, nil
	}
	size, items := 1, math.MaxInt
	switch code := data[0]; {
	case isScalar(code):
		return 1 + fixedSize[scalars[code]], nil
	case hasLength(code):
		size, err := prefixedSize(data[1:])
		return 1 + size, err
	case depth == maxNesting:
		return 0, fmt.Errorf("values are nested more than %d deep", maxNesting)
	case code == codeVector || code == codeMap:
		counted, err := prefixedSize(data[1:])
		if size, items = 1+lengthSize, counted-lengthSize; err != nil {
			return 0, err
		}
		if code == codeMap {
			items *= 2
		}
		if size+items > len(data) {
			return size + items, nil
		}
	case code != codeList:
		return 0, fmt.Errorf("%d is not a type code of typed bytes", code)
	}
	for ; items > 0 && size <= len(data); items-- {
		if data[0] == codeList && size < len(data) && data[size] == codeEndOfList {
			return size + 1, nil
		}
		item, err := typedSize(data[size:], depth+1)
		if err != nil {
			return 0, err
		}
		size += item
	}
	return size, nil
}

// appendTyped appends field as typed bytes.
func (t Type) appendTyped(to, field []byte) []byte {
	switch t {
	case TypedBytes:
		return append(to, field...)
	case Text:
		return Bytes.Serialize(append(to, codeString), field)
	case Bytes:
		return Bytes.Serialize(append(to, codeBytes), field)
	case VInt:
		t = Int
	case VLong:
		t = Long
	default:
	}
	if code := slices.Index(scalars[:], t); code > 0 {
		return t.Serialize(append(to, byte(code)), field)
	}
	// Any other Writable goes with the name of its class.
	to = binary.BigEndian.AppendUint32(append(to, codeWritable), uint32(lengthSize+len(t.Class())+fixedSize[t]))
	return t.Serialize(Bytes.Serialize(to, []byte(t.Class())), field)
}

// appendTypedText appends a well-formed value as Java would print it.
func appendTypedText(to, value []byte) []byte {
	switch code := value[0]; {
	case isScalar(code):
		var space [8]byte
		field, _ := scalars[code].Deserialize(space[:0], value[1:])
		return scalars[code].AppendText(to, field)
	case code == codeString:
		return append(to, value[1+lengthSize:]...)
	case hasLength(code):
		return hex.AppendEncode(to, value[1+lengthSize:])
	case code == codeMap:
		return appendMapText(to, typedItems(value[1+lengthSize:]))
	case code == codeVector:
		value = value[1+lengthSize:]
	default:
		value = value[1 : len(value)-1]
	}
	to = append(to, '[')
	for i, item := range typedItems(value) {
		if i > 0 {
			to = append(to, ", "...)
		}
		to = appendTypedText(to, item)
	}
	return append(to, ']')
}

func typedItems(data []byte) (items [][]byte) {
	for len(data) > 0 {
		size, _ := typedSize(data, 0)
		items, data = append(items, data[:size]), data[size:]
	}
	return items
}

// appendMapText lists entries by key, since Hadoop reads them into a TreeMap.
func appendMapText(to []byte, items [][]byte) []byte {
	sortKey := func(key []byte) []byte {
		if isScalar(key[0]) {
			field, _ := scalars[key[0]].Deserialize(nil, key[1:])
			return field
		}
		return key[min(len(key), 1+lengthSize):]
	}
	entries := slices.SortedStableFunc(slices.Chunk(items, 2), func(a, b [][]byte) int {
		return bytes.Compare(sortKey(a[0]), sortKey(b[0]))
	})
	to = append(to, '{')
	for i, entry := range entries {
		if i > 0 {
			to = append(to, ", "...)
		}
		to = appendTypedText(append(appendTypedText(to, entry[0]), '='), entry[1])
	}
	return append(to, '}')
}
