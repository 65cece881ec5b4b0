package skiplist

import (
	"cmp"
	"reflect"
	"strings"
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
// A number has one word, and a string two (see textWords). Under a compare function
// the words are 0.
type ordering[K, V any] struct {
	compare    func(a, b K) int // nil for the natural order of memberKind
	reference  string           // a copy of the start of some member, for textWords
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
	return o.setProbe(numberWord(o.scoreKind, &it.value), it.member, it.arrival)
}

func (o *ordering[K, V]) setProbe(score uint64, member K, arrival uint64) probe[K] {
	p := probe[K]{score ^ o.flip(), arrival, member}
	switch {
	case o.byArrival:
	case o.memberKind == stringKind:
		first, _ := textWords(as[string](&member), o.reference)
		p.tie = first ^ o.flip()
	default:
		p.tie = numberWord(o.memberKind, &member) ^ o.flip()
	}
	return p
}

func (o *ordering[K, V]) mapProbe(key K) probe[K] {
	if o.memberKind != stringKind {
		return probe[K]{numberWord(o.memberKind, &key), 0, key}
	}
	first, second := textWords(as[string](&key), o.reference)
	return probe[K]{first, second, key}
}

// referTo makes the words of strings tell apart those that start like member.
func (o *ordering[K, V]) referTo(member K) {
	if o.memberKind == stringKind && !o.byArrival {
		text := as[string](&member)
		o.reference = strings.Clone(text[:min(len(text), maxReference)])
	}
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
	return cmp.Compare(numberWord(o.memberKind, &a), numberWord(o.memberKind, &b))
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
