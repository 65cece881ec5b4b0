package bitmap

import (
	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/exp/constraints"

	"example.com/ashlar.git/internal/ordered"
	"example.com/ashlar.git/internal/simd"
)

// And keeps only the members that all the others have too. In all logic a nil
// operand is the empty set, and the receiver may be among the operands.
func (s *Sparse[T]) And(others ...*Sparse[T]) { s.apply(simd.And, others) }

// Or adds the members of all the others.
func (s *Sparse[T]) Or(others ...*Sparse[T]) { s.apply(simd.Or, others) }

// Xor leaves the values that are in an odd number of the sets, counting the receiver.
func (s *Sparse[T]) Xor(others ...*Sparse[T]) { s.apply(simd.Xor, others) }

// AndNot removes the members of all the others.
func (s *Sparse[T]) AndNot(others ...*Sparse[T]) { s.apply(simd.AndNot, others) }

// AndCount returns the count that [Sparse.And] would leave, and changes nothing.
// With several operands, it and the other counts build a temporary set.
func (s *Sparse[T]) AndCount(others ...*Sparse[T]) uint64 {
	if len(others) == 0 {
		return s.Count()
	}
	if len(others) > 1 {
		s = s.Intersection(others[1:]...)
	}
	if a, b := s.sole(), others[0].sole(); a != nil && b != nil {
		return a.AndCardinality(b)
	}
	return s.view().andCount(others[0].view())
}

// OrCount returns the count that [Sparse.Or] would leave, and changes nothing.
func (s *Sparse[T]) OrCount(others ...*Sparse[T]) uint64 {
	rest := merged(simd.Or, others)
	return s.Count() + rest.Count() - s.AndCount(rest)
}

// XorCount returns the count that [Sparse.Xor] would leave, and changes nothing.
func (s *Sparse[T]) XorCount(others ...*Sparse[T]) uint64 {
	rest := merged(simd.Xor, others)
	return s.Count() + rest.Count() - 2*s.AndCount(rest)
}

// AndNotCount returns the count that [Sparse.AndNot] would leave, and changes nothing.
func (s *Sparse[T]) AndNotCount(others ...*Sparse[T]) uint64 {
	if len(others) == 0 {
		return s.Count()
	}
	if len(others) > 1 {
		s = s.Clone()
		s.AndNot(others[1:]...)
	}
	return s.Count() - s.AndCount(others[0])
}

// Union returns a new set of the values that are in the receiver or in any of the others.
func (s *Sparse[T]) Union(others ...*Sparse[T]) *Sparse[T] {
	result := new(Sparse[T]) // stays on the caller's stack if it can, as this inlines
	result.setUnion(s, others)
	return result
}

// Intersection returns a new set of the values that are in the receiver and in all the others.
func (s *Sparse[T]) Intersection(others ...*Sparse[T]) *Sparse[T] {
	result := new(Sparse[T])
	result.setIntersection(s, others)
	return result
}

// setUnion and setIntersection fill an empty set.
func (s *Sparse[T]) setUnion(first *Sparse[T], others []*Sparse[T]) {
	if len(others) != 1 {
		s.edit().unite(appendKeySets(append(make([]*keySet, 0, 8), first.view()), others, first))
	} else if a, b := first.sole(), others[0].sole(); a != nil && b != nil {
		s.keys.segments.unite(ordered.Key(T(0)), roaring.Or(a, b))
	} else {
		s.keys = first.view().clone()
		s.Or(others[0])
	}
}

func (s *Sparse[T]) setIntersection(first *Sparse[T], others []*Sparse[T]) {
	if len(others) == 0 {
		s.keys = first.view().clone()
		return
	}
	if a, b := first.sole(), others[0].sole(); a != nil && b != nil {
		s.keys.segments.unite(ordered.Key(T(0)), roaring.And(a, b))
	} else {
		s.keys = first.view().intersection(others[0].view())
	}
	if len(others) > 1 {
		s.And(others[1:]...)
	}
}

// Intersects reports whether the sets have a member in common.
func (s *Sparse[T]) Intersects(other *Sparse[T]) bool { return s.view().intersects(other.view()) }

// IsSubset reports whether every member of the receiver is in other.
func (s *Sparse[T]) IsSubset(other *Sparse[T]) bool { return s.view().isSubset(other.view()) }

// Equal reports whether both sets have the same members.
func (s *Sparse[T]) Equal(other *Sparse[T]) bool { return s.view().equal(other.view()) }

func (s *Sparse[T]) apply(op simd.BitOp, others []*Sparse[T]) {
	if s.cancelsItself(op, others) {
		s.Clear()
	}
	if op == simd.Or && len(others) > 2 {
		s.edit().unite(appendKeySets(nil, others, s))
		return
	}
	for _, other := range others {
		if other != s {
			s.edit().apply(op, other.view())
		}
	}
}

// cancelsItself reports whether the receiver's turns as an operand undo its own
// members. Whether or not they do, they have no other effect.
func (s *Sparse[T]) cancelsItself(op simd.BitOp, others []*Sparse[T]) bool {
	turns := 0
	for _, other := range others {
		if other == s {
			turns++
		}
	}
	return op == simd.Xor && turns%2 == 1 || op == simd.AndNot && turns > 0
}

// merged returns the Or or Xor of the sets, for reading only.
func merged[T constraints.Integer](op simd.BitOp, sets []*Sparse[T]) *Sparse[T] {
	if len(sets) == 1 {
		return sets[0]
	}
	result := new(Sparse[T])
	result.apply(op, sets)
	return result
}

// appendKeySets appends the keys of each set but skip.
func appendKeySets[T constraints.Integer](dst []*keySet, sets []*Sparse[T], skip *Sparse[T]) []*keySet {
	for _, set := range sets {
		if set != skip {
			dst = append(dst, set.view())
		}
	}
	return dst
}
