package bitmap

import (
	"iter"
	"math"
	"slices"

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
	count := int(min(keys.count(), math.MaxInt))
	dst = slices.Grow(dst, count)
	rest := dst[len(dst):][:count]
	if lows, ok := any(rest).([]uint32); ok && s.sole() != nil {
		s.sole().ToExistingArray(&lows)
		return dst[:len(dst)+count]
	}
	w := newWalker(keys, 0, false)
	defer w.release()
	for batch := w.next(); len(batch) > 0; batch = w.next() {
		values := rest[:len(batch)]
		for i, key := range batch {
			values[i] = ordered.Value[T](key)
		}
		rest = rest[len(batch):]
	}
	return dst[:len(dst)+count]
}
