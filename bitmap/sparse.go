package bitmap

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/exp/constraints"

	"example.com/ashlar.git/internal/ordered"
	"example.com/ashlar.git/internal/simd"
)

// Sparse is a compressed set of integers in numeric order, negatives first.
// Crowded values are kept in roaring bitmaps, at two bytes each or far less.
// Scattered 64-bit values are kept in sorted blocks, at about nine bytes each, and
// take O(log n) to add, remove and find in any order.
//
// The zero value is an empty set, and a nil *Sparse reads as one. A Sparse is not
// safe for concurrent use, but its reading methods never write.
type Sparse[T constraints.Integer] struct{ keys keySet }

// SparseOf returns a set of the given values.
func SparseOf[T constraints.Integer](values ...T) *Sparse[T] {
	s := new(Sparse[T])
	s.AddMany(values)
	return s
}

// noKeys is what a nil set holds.
var noKeys keySet

// view returns the keys for reading.
func (s *Sparse[T]) view() *keySet {
	if s == nil {
		return &noKeys
	}
	return &s.keys
}

// edit returns the keys for changing.
func (s *Sparse[T]) edit() *keySet {
	s.keys.narrow = hasAtMost32Bits[T]()
	s.keys.version++
	return &s.keys
}

// sole returns the bitmap of a set that is one segment of the values from 0 on, or else nil.
func (s *Sparse[T]) sole() *roaring.Bitmap { return s.view().sole(ordered.Key(T(0))) }

// hasAtMost32Bits compiles to a constant.
func hasAtMost32Bits[T constraints.Integer]() bool {
	bit32 := uint64(1) << 32
	return T(bit32) == 0
}

// keyRange returns the keys of T's smallest and largest values.
func keyRange[T constraints.Integer]() (first, last uint64) {
	if !ordered.IsSigned[T]() {
		return 0, uint64(^T(0))
	}
	smallest := T(1) << (reflect.TypeFor[T]().Bits() - 1)
	return ordered.Key(smallest), ordered.Key(^smallest)
}

// valueOf returns the value of a key that a search may have found.
func valueOf[T constraints.Integer](key uint64, ok bool) (T, bool) {
	if !ok {
		return 0, false
	}
	return ordered.Value[T](key), true
}

// Add adds x and reports whether it was absent.
func (s *Sparse[T]) Add(x T) bool { return s.edit().add(ordered.Key(x)) }

// Remove removes x and reports whether it was present.
func (s *Sparse[T]) Remove(x T) bool { return s.edit().remove(ordered.Key(x)) }

// Contains reports whether x is a member.
func (s *Sparse[T]) Contains(x T) bool {
	keys, key := s.view(), ordered.Key(x)
	if lows := keys.sole(key &^ lowMask); lows != nil {
		return lows.Contains(uint32(key))
	}
	return keys.contains(key)
}

// AddMany adds the values of xs, which may be in any order and may repeat. It is
// much faster than adding them one by one.
func (s *Sparse[T]) AddMany(xs []T) {
	if hasAtMost32Bits[T]() && s.IsEmpty() && len(xs) > 0 && xs[0] >= 0 && isAscending(xs) {
		s.edit().segments.unite(ordered.Key(T(0)), roaringOf(xs))
		return
	}
	const worthSorting = 16
	if len(xs) < worthSorting {
		for _, x := range xs {
			s.Add(x)
		}
		return
	}
	keys := make([]uint64, len(xs))
	for i, x := range xs {
		keys[i] = ordered.Key(x)
	}
	s.edit().applyKeys(simd.Or, SortUnique(keys))
}

// ContainsMany sets found[i] to whether xs[i] is a member. It panics if found is
// shorter than xs.
func (s *Sparse[T]) ContainsMany(xs []T, found []bool) {
	checkOutput(len(xs), len(found))
	set := s.view()
	if set.scattered.Len() == 0 {
		for i, x := range xs {
			found[i] = s.Contains(x)
		}
		return
	}
	var keys [64]uint64
	for batch := range slices.Chunk(xs, len(keys)) {
		for i, x := range batch {
			keys[i] = ordered.Key(x)
		}
		set.containsMany(keys[:len(batch)], found)
		found = found[len(batch):]
	}
}

// AddRange adds the values from first to last, both included. A range with
// first > last is empty. One of more than 2^32 values gives [ErrRangeTooLarge].
func (s *Sparse[T]) AddRange(first, last T) error { return s.applyRange(simd.Or, first, last) }

// FlipRange adds the absent values from first to last and removes the present ones.
// The range is as for [Sparse.AddRange].
func (s *Sparse[T]) FlipRange(first, last T) error { return s.applyRange(simd.Xor, first, last) }

func (s *Sparse[T]) applyRange(op simd.BitOp, first, last T) error {
	switch {
	case first > last:
	case ordered.Key(last)-ordered.Key(first) > lowMask:
		return fmt.Errorf("bitmap: %w: from %d to %d", ErrRangeTooLarge, first, last)
	default:
		s.edit().applyRange(op, ordered.Key(first), ordered.Key(last))
	}
	return nil
}

// RemoveRange removes the values from first to last, both included.
func (s *Sparse[T]) RemoveRange(first, last T) {
	if first <= last {
		s.edit().removeRange(ordered.Key(first), ordered.Key(last))
	}
}

// CountRange returns the number of members from first to last, both included.
func (s *Sparse[T]) CountRange(first, last T) uint64 {
	if first > last {
		return 0
	}
	return s.view().countRange(ordered.Key(first), ordered.Key(last))
}

// Shift adds offset to every member. Those that leave the range of T are dropped.
func (s *Sparse[T]) Shift(offset int64) {
	first, last := keyRange[T]()
	s.edit().shift(offset, first, last)
}

// Count returns the number of members.
func (s *Sparse[T]) Count() uint64 { return s.view().count() }

// IsEmpty reports whether the set has no members.
func (s *Sparse[T]) IsEmpty() bool { return s.view().isEmpty() }

// Min returns the smallest member, or false if the set is empty.
func (s *Sparse[T]) Min() (T, bool) { return valueOf[T](s.view().next(0)) }

// Max returns the largest member, or false if the set is empty.
func (s *Sparse[T]) Max() (T, bool) { return valueOf[T](s.view().previous(math.MaxUint64)) }

// Next returns the smallest member that is at least x, or false if there is none.
func (s *Sparse[T]) Next(x T) (T, bool) { return valueOf[T](s.view().next(ordered.Key(x))) }

// Previous returns the largest member that is at most x, or false if there is none.
func (s *Sparse[T]) Previous(x T) (T, bool) { return valueOf[T](s.view().previous(ordered.Key(x))) }

// NextAbsent returns the smallest value that is at least x and is not a member,
// or false if there is none.
func (s *Sparse[T]) NextAbsent(x T) (T, bool) {
	key, ok := s.view().nextAbsent(ordered.Key(x))
	return valueOf[T](key, ok && holdsKey[T](key))
}

// holdsKey reports whether key is that of a value of T.
func holdsKey[T constraints.Integer](key uint64) bool {
	return ordered.Key(ordered.Value[T](key)) == key
}

// Rank returns the number of members below x. Where values are crowded it counts
// them 65,536 at a time; a [RankIndex] takes constant time.
func (s *Sparse[T]) Rank(x T) uint64 {
	if key := ordered.Key(x); key > 0 {
		return s.view().countRange(0, key-1)
	}
	return 0
}

// Select returns the member that has i others below it, or false if there is none.
func (s *Sparse[T]) Select(i uint64) (T, bool) { return valueOf[T](s.view().nth(i)) }

// Clone returns a copy that shares nothing with the set.
func (s *Sparse[T]) Clone() *Sparse[T] { return &Sparse[T]{s.view().clone()} }

// Clear removes every member and gives the memory back.
func (s *Sparse[T]) Clear() { s.edit().replace(keySet{}) }

// Compact gives the set its smallest form, in memory and stored, chiefly by keeping
// consecutive values as runs. It suits a set that is now mostly read.
func (s *Sparse[T]) Compact() { s.edit().compact() }

// SizeBytes estimates the memory that the set takes.
func (s *Sparse[T]) SizeBytes() uint64 {
	return s.view().scattered.SizeBytes() + s.view().segmentBytes()
}
