package skiplist

import (
	"encoding/binary"
	"math/bits"
	"reflect"
	"unsafe"

	"example.com/ashlar.git/internal/ordered"
)

// numberWord returns a word that rises with *x, a number of kind k, and 0 for other kinds.
func numberWord[T any](k kind, x *T) uint64 {
	switch reflect.Kind(k) {
	case reflect.Int:
		return ordered.Key(as[int](x))
	case reflect.Int8:
		return ordered.Key(as[int8](x))
	case reflect.Int16:
		return ordered.Key(as[int16](x))
	case reflect.Int32:
		return ordered.Key(as[int32](x))
	case reflect.Int64:
		return ordered.Key(as[int64](x))
	case reflect.Uint, reflect.Uintptr:
		return uint64(as[uint](x))
	case reflect.Uint8:
		return uint64(as[uint8](x))
	case reflect.Uint16:
		return uint64(as[uint16](x))
	case reflect.Uint32:
		return uint64(as[uint32](x))
	case reflect.Uint64:
		return as[uint64](x)
	case reflect.Float32:
		return floatWord(float64(as[float32](x)))
	case reflect.Float64:
		return floatWord(as[float64](x))
	}
	return 0
}

// floatWord puts NaN first, as cmp.Compare does.
func floatWord(x float64) uint64 {
	if isNaN(x) {
		return 0
	}
	return ordered.Key(x)
}

const maxReference = 127

// textWords returns 16 bytes that never fall as s rises. The first says where s parts
// from reference, and to which side; the rest are s from there on. So strings with a
// long prefix in common, such as "player:0001234" or URLs, still differ in them.
func textWords(s, reference string) (first, second uint64) {
	shared := 0
	for shared < len(reference) {
		difference := eightBytes(s, shared) ^ eightBytes(reference, shared)
		if shared += bits.LeadingZeros64(difference) / 8; difference != 0 {
			break
		}
	}
	shared = min(shared, len(reference))
	rest := eightBytes(s, shared)
	// Below the reference, strings rise as they share more of it. Above, they fall.
	parting := uint64(shared)
	if shared == len(reference) || rest>>56 > uint64(reference[shared]) {
		parting ^= 0xff
	}
	return parting<<56 | rest>>8, eightBytes(s, shared+7)
}

// eightBytes returns s[i:i+8] as a big-endian number, with zeros past the end of s.
func eightBytes(s string, i int) (word uint64) {
	if len(s) < 8 {
		for j := i; j < len(s); j++ {
			word |= uint64(s[j]) << (56 - 8*uint(j-i))
		}
		return word
	}
	from := min(i, len(s)-8)
	return binary.BigEndian.Uint64([]byte(s[from:from+8])) << (8 * uint(i-from))
}

// as reads *x as a U. It is sound because callers pick U by the reflect.Kind of
// T, so that the two have one layout.
func as[U, T any](x *T) U { return *(*U)(unsafe.Pointer(x)) }

// isNaN reports whether x is a NaN or holds one.
func isNaN[T comparable](x T) bool {
	same := x
	return x != same
}
