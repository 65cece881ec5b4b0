package skiplist

import (
	"cmp"
	"math/bits"
	"reflect"
	"strings"
	"unsafe"

	"example.com/ashlar.git/internal/ordered"
)

// An item is a member and its score, or a Map's key and its value.
type item[K, V any] struct {
	value  V
	member K
	// arrival counts the insertions before this one. It orders ties under
	// ByArrival, and tells an iterator which items are newer than it is.
	arrival uint64
}

// A probe is an item's place in the order: by key, then by tie, and only then by
// member. The two words settle nearly every comparison, many at a time.
type probe[K any] struct {
	key, tie uint64
	member   K
}

// An ordering turns items into probes.
//
//	                      key              tie
//	SortedSet             score            first word of the member
//	SortedSet, ByArrival  score            arrival
//	Map                   first word       second word
//
// A number has one word and a string gives its first 16 bytes. Under a compare
// function the words are 0.
type ordering[K, V any] struct {
	compare    func(a, b K) int // nil for the natural order of memberKind
	memberKind kind             // Invalid under compare, and until resolve
	scoreKind  kind             // Invalid in a Map
	descending bool
	byArrival  bool
}

// A kind is a reflect.Kind in one byte.
type kind uint8

const (
	noKind     = kind(reflect.Invalid)
	stringKind = kind(reflect.String)
)

// naturalKind returns the kind of T if it has a natural order.
func naturalKind[T any]() kind {
	k := reflect.TypeFor[T]().Kind()
	if k == reflect.String || reflect.Int <= k && k <= reflect.Float64 {
		return kind(k)
	}
	return noKind
}

// resolve completes a zero ordering, and reports whether members can be ordered.
func (o *ordering[K, V]) resolve() bool {
	if o.compare == nil && o.memberKind == noKind {
		o.memberKind = naturalKind[K]()
	}
	return o.compare != nil || o.memberKind != noKind
}

// flip is what reverses the order of a word, if the order is descending.
func (o *ordering[K, V]) flip() uint64 {
	if o.descending {
		return 1<<64 - 1
	}
	return 0
}

func (o *ordering[K, V]) probeOf(it *item[K, V]) probe[K] {
	if o.scoreKind == noKind {
		return o.mapProbe(it.member)
	}
	return o.setProbe(firstWord(o.scoreKind, &it.value), it.member, it.arrival)
}

func (o *ordering[K, V]) setProbe(score uint64, member K, arrival uint64) probe[K] {
	tie := arrival
	if !o.byArrival {
		tie = firstWord(o.memberKind, &member) ^ o.flip()
	}
	return probe[K]{score ^ o.flip(), tie, member}
}

func (o *ordering[K, V]) mapProbe(key K) probe[K] {
	if o.memberKind != stringKind {
		return probe[K]{firstWord(o.memberKind, &key), 0, key}
	}
	text := as[string](&key)
	return probe[K]{textWord(text), textWord(text[min(8, len(text)):]), key}
}

// wordsDecide reports whether probes with equal words are equal.
func (o *ordering[K, V]) wordsDecide() bool {
	return o.byArrival || o.compare == nil && o.memberKind != stringKind
}

// compareMembers ignores the direction of the order.
func (o *ordering[K, V]) compareMembers(a, b K) int {
	switch {
	case o.memberKind == stringKind:
		return strings.Compare(as[string](&a), as[string](&b))
	case o.compare != nil:
		return o.compare(a, b)
	}
	return cmp.Compare(firstWord(o.memberKind, &a), firstWord(o.memberKind, &b))
}

func (o *ordering[K, V]) compareProbes(a, b probe[K]) int {
	switch {
	case a.key != b.key:
		return cmp.Compare(a.key, b.key)
	case a.tie != b.tie || o.wordsDecide():
		return cmp.Compare(a.tie, b.tie)
	case o.descending:
		return o.compareMembers(b.member, a.member)
	}
	return o.compareMembers(a.member, b.member)
}

// firstWord returns a word that never falls as *x, which is of kind k, rises.
func firstWord[T any](k kind, x *T) uint64 {
	switch reflect.Kind(k) {
	case reflect.String:
		return textWord(as[string](x))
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

// textWord returns the first 8 bytes of s as a big-endian number, padded with zeros.
func textWord(s string) (word uint64) {
	if len(s) >= 8 {
		return bits.ReverseBytes64(uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56)
	}
	for i := range len(s) {
		word |= uint64(s[i]) << (56 - 8*uint(i))
	}
	return word
}

// as reads *x as a U. It is sound because callers pick U by the reflect.Kind of
// T, so that the two have one layout.
func as[U, T any](x *T) U { return *(*U)(unsafe.Pointer(x)) }

// isNaN reports whether x is a NaN or holds one.
func isNaN[T comparable](x T) bool {
	same := x
	return x != same
}
