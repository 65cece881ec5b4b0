package bitmap

import (
	"iter"
	"math"
	"slices"

	"golang.org/x/exp/constraints"

	"example.com/ashlar.git/internal/ordered"
)

// All iterates over the members in ascending order. The set may be changed
// meanwhile: values that are members throughout are visited once each, those added
// or removed may or may not be, and the iteration always ends.
func (s *Sparse[T]) All() iter.Seq[T] { return s.walk(0, false) }

// From is [Sparse.All] for the members that are at least first.
func (s *Sparse[T]) From(first T) iter.Seq[T] { return s.walk(ordered.Key(first), false) }

// Backward is [Sparse.All] in descending order.
func (s *Sparse[T]) Backward() iter.Seq[T] { return s.walk(math.MaxUint64, true) }

func (s *Sparse[T]) walk(from uint64, backward bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		w := newWalker(s.view(), from, backward)
	batches:
		for keys := w.next(); len(keys) > 0; keys = w.next() {
			for _, key := range keys {
				if !yield(ordered.Value[T](key)) {
					break batches
				}
			}
		}
		w.release() // a defer would stop the loop's body from being inlined
	}
}

// AppendTo appends the members to dst in ascending order. It is the fastest way
// to read them all.
func (s *Sparse[T]) AppendTo(dst []T) []T {
	keys := s.view()
	total := int(min(keys.count(), math.MaxInt))
	dst = slices.Grow(dst, total)
	if room, ok := any(dst[len(dst):][:total]).([]uint32); ok && s.sole() != nil {
		s.sole().ToExistingArray(&room)
		return dst[:len(dst)+total]
	}
	var lows []uint32
	from := uint64(0)
	for g := range keys.segments.all() {
		dst, from = appendScattered(dst, keys, from, g.base), g.base
		count := int(g.lows.GetCardinality())
		lows = slices.Grow(lows[:0], count)[:count]
		g.lows.ToExistingArray(&lows)
		dst = appendValues(dst, g.base, lows)
	}
	return appendScattered(dst, keys, from, math.MaxUint64)
}

func appendScattered[T constraints.Integer](dst []T, keys *keySet, first, last uint64) []T {
	for run := range keys.scattered.Runs(first, last) {
		dst = appendValues(dst, 0, run)
	}
	return dst
}

// appendValues appends the values of the keys base|offset. dst has room for them.
func appendValues[T constraints.Integer, Offset uint32 | uint64](dst []T, base uint64, offsets []Offset) []T {
	values := dst[len(dst):][:len(offsets)]
	for i, offset := range offsets {
		values[i] = ordered.Value[T](base | uint64(offset))
	}
	return dst[:len(dst)+len(values)]
}
