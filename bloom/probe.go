package bloom

import (
	"reflect"
	"unsafe"

	"example.com/ashlar.git/hashing"
)

// This file is the single-key path. A lookup takes about ten cycles and a call
// three, so for the commonest keys all but the assembly is compiled into the caller.

// directKeys reports whether probe can hash keys itself as h would: 64-bit
// integers, strings and byte slices, under the built-in hasher with no seed.
func directKeys[K any](h hashing.Hasher[K]) bool {
	t := reflect.TypeFor[K]()
	if t.Kind() == reflect.String || t.Kind() == reflect.Slice {
		return t.Size() > 8 && h.ID() == hashing.ID{Name: "xxh64"}
	}
	return t.Size() == 8 && h.ID() == hashing.ID{Name: "splitmix64"}
}

// probe is Add or Contains.
func (f *Filter[K]) probe(key K, add bool) bool {
	return inlined(func() bool {
		// The views of key are sound because of directKeys; a slice header starts with a string header.
		var hash uint64
		switch {
		case f.direct && unsafe.Sizeof(key) == 8:
			hash = hashing.Uint64(*(*uint64)(unsafe.Pointer(&key)))
		case f.direct && unsafe.Sizeof(key) > 8:
			hash = hashing.String(*(*string)(unsafe.Pointer(&key)))
		default:
			hash = f.hasher.Sum(key)
		}
		switch s := &f.stages; {
		case !add && s.Simple:
			return s.Newest.Blocks.Contains(hash)
		case !add:
			return s.Contains(hash)
		case s.Simple && s.Newest.Room > 0:
			return s.Spend(s.Newest.Blocks.Add(hash))
		default:
			return s.Add(hash)
		}
	})
}

// inlined returns body(). A function that only passes a literal to it is small
// enough to inline, and the compiler then inlines the literal, as it is called once.
func inlined(body func() bool) bool { return body() }

// Generic code is compiled in the user's package, where the compiler knows the body
// of an indirectly imported function only if this package has inlined it too.
var _ = [...]any{(*Filter[string]).AddMany, (*Concurrent[string]).Add, (*Rotating[string]).AddMany}
