package hashing

import (
	"reflect"
	"unsafe"
)

// kind says how a key is laid out in memory. It is found by reflection once, and
// is what makes the unsafe views in this file sound: each is used only for keys
// of the kind that it names.
type kind uint8

const (
	kindUnresolved kind = iota
	kindSigned
	kindUnsigned
	kindString
	kindBytes
	kindArray
	kindCustom
)

func kindOf(t reflect.Type) (kind, bool) {
	switch t.Kind() {
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return kindSigned, true
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		return kindUnsigned, true
	case reflect.String:
		return kindString, true
	case reflect.Slice:
		return kindBytes, t.Elem().Kind() == reflect.Uint8
	case reflect.Array:
		return kindArray, t.Elem().Kind() == reflect.Uint8
	default:
		return kindUnresolved, false
	}
}

// asInteger widens an integer key to 64 bits. The size is a constant in each
// instantiation, so one case is compiled.
func asInteger[K any](key *K, signed bool) uint64 {
	var x uint64
	switch p := unsafe.Pointer(key); unsafe.Sizeof(*key) {
	case 1:
		x = uint64(*(*uint8)(p))
	case 2:
		x = uint64(*(*uint16)(p))
	case 4:
		x = uint64(*(*uint32)(p))
	default:
		return *(*uint64)(p)
	}
	if signed {
		unused := 64 - 8*unsafe.Sizeof(*key)
		return uint64(int64(x<<unused) >> unused)
	}
	return x
}

// asIntegers views integer keys as 64-bit words, widening narrower ones into scratch.
func asIntegers[K any](keys []K, signed bool, scratch []uint64) []uint64 {
	if unsafe.Sizeof(keys[0]) == 8 {
		return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(keys))), len(keys))
	}
	for i := range keys {
		scratch[i] = asInteger(&keys[i], signed)
	}
	return scratch
}

// asString views a string or a byte slice as a string, which is not to be kept.
// A slice header starts with a string header.
func asString[K any](key *K) string { return *(*string)(unsafe.Pointer(key)) }

// asStrings views a slice of a string type as a slice of strings.
func asStrings[K any](keys []K) []string { return *(*[]string)(unsafe.Pointer(&keys)) }

// arrayAsString views a byte array as a string, which is not to be kept.
func arrayAsString[K any](key *K) string {
	return unsafe.String((*byte)(unsafe.Pointer(key)), unsafe.Sizeof(*key))
}
