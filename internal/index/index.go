// Package index is an open-addressed hash index for structures that keep their
// keys themselves. It files small entries, such as positions or handles, under
// 32-bit hashes; the caller hashes keys and tells them apart:
//
//	hash := uint32(hasher.Sum(key))
//	for position := range x.Candidates(hash) {
//		if keys[*position] == key {
//			return *position
//		}
//	}
//	x.Insert(hash, newPosition)
//
// The top bits of a hash choose a segment through a directory, and the low bits a
// slot, from which probing is linear. A segment doubles until it takes a few
// megabytes and then splits in two, so no call moves more than one segment's worth.
package index

import (
	"iter"
	"slices"

	"example.com/ashlar.git/internal/simd"
)

// An Index holds entries of type E, at four bytes a slot more than E takes. The
// zero value is empty and ready to use. It is not safe for concurrent use, but
// its reading methods never write.
//
// A pointer to an entry may be written through, and is valid until the next
// Insert, Delete, Reserve or Clear.
type Index[E any] struct {
	directory []*segment[E] // a power of two long; a segment fills an aligned run of it
	count     int
}

// Len returns the number of entries.
func (x *Index[E]) Len() int { return x.count }

func (x *Index[E]) segmentOf(hash uint32) *segment[E] {
	return x.directory[uint64(hash)*uint64(len(x.directory))>>32]
}

// Candidates yields every entry that was inserted with this hash, and rarely
// another. Used directly in a for statement it compiles to a plain loop, which
// must end once it has inserted or deleted.
func (x *Index[E]) Candidates(hash uint32) iter.Seq[*E] {
	return func(yield func(*E) bool) {
		if x.count == 0 {
			return
		}
		hash := occupied(hash)
		slots := x.segmentOf(hash).slots
		mask := uint(len(slots) - 1)
		// One entry in four is a slot or two past its first. Stepping there by
		// arithmetic spares a branch that cannot be predicted.
		i := uint(hash)
		i += differ(slots[i&mask].hash, hash)
		i += differ(slots[i&mask].hash, hash)
		for ; ; i++ {
			switch s := &slots[i&mask]; s.hash {
			case vacant:
				return
			case hash:
				if !yield(&s.entry) {
					return
				}
			}
		}
	}
}

// Insert adds entry, whatever is already filed under hash.
func (x *Index[E]) Insert(hash uint32, entry E) {
	if x.directory == nil {
		x.rebuild(1)
	}
	hash = occupied(hash)
	s := x.segmentOf(hash)
	for s.count >= capacity(len(s.slots)) {
		x.grow(s, hash)
		s = x.segmentOf(hash)
	}
	s.place(slot[E]{hash, entry})
	x.count++
}

// Delete removes the entry that Candidates(hash) yielded, and gives memory back
// once most of it is unused.
func (x *Index[E]) Delete(hash uint32, entry *E) {
	hash = occupied(hash)
	s := x.segmentOf(hash)
	s.remove(hash, entry)
	x.count--
	if s.count < len(s.slots)/sparse && len(s.slots) > minSlots {
		x.shrink(s)
	}
}

// Prefetch starts loading the slot at which a search for hash begins.
func (x *Index[E]) Prefetch(hash uint32) {
	if x.directory != nil {
		slots := x.segmentOf(hash).slots
		simd.Prefetch(&slots[uint(hash)&uint(len(slots)-1)])
	}
}

// PrefetchMany is Prefetch for each of a short batch of hashes, so that their
// cache misses overlap.
func (x *Index[E]) PrefetchMany(hashes []uint32) {
	for _, hash := range hashes {
		x.Prefetch(hash)
	}
}

// All yields every entry, in no particular order. The loop must not insert or delete.
func (x *Index[E]) All() iter.Seq[*E] {
	return func(yield func(*E) bool) {
		for s := range x.segments() {
			for i := range s.slots {
				if s.slots[i].hash != vacant && !yield(&s.slots[i].entry) {
					return
				}
			}
		}
	}
}

// Clear removes all entries and releases their memory.
func (x *Index[E]) Clear() { *x = Index[E]{} }

// Clone returns an independent copy.
func (x *Index[E]) Clone() Index[E] {
	clone := Index[E]{directory: slices.Clone(x.directory), count: x.count}
	for i, s := range x.directory {
		if i > 0 && s == x.directory[i-1] {
			clone.directory[i] = clone.directory[i-1]
			continue
		}
		clone.directory[i] = newSegment[E](len(s.slots), s.depth)
		clone.directory[i].count = s.count
		copy(clone.directory[i].slots, s.slots)
	}
	return clone
}

// segments yields each segment once.
func (x *Index[E]) segments() iter.Seq[*segment[E]] {
	return func(yield func(*segment[E]) bool) {
		for i := 0; i < len(x.directory) && yield(x.directory[i]); {
			i += len(x.directory) >> x.directory[i].depth
		}
	}
}
