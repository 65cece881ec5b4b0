package blocks

import (
	"iter"
	"slices"

	"example.com/ashlar.git/internal/simd"
)

// rebuildRatio is about how many members can be merged into a new tree in the time
// of one search.
const rebuildRatio = 16

// Of returns the set of keys, which must be sorted and distinct. It copies them.
func Of(keys []uint64) Set {
	if len(keys) <= maxWidth {
		return Set{newBlock(keys)}
	}
	var nodes []node
	var firsts []uint64 // of each node
	for from, to := range evenParts(len(keys)) {
		nodes, firsts = append(nodes, newBlock(keys[from:to])), append(firsts, keys[from])
	}
	for len(nodes) > 1 {
		children, bounds := nodes, firsts
		nodes, firsts = nil, nil
		for from, to := range evenParts(len(children)) {
			nodes, firsts = append(nodes, newParent(bounds[from+1:to], children[from:to])), append(firsts, bounds[from])
		}
	}
	return Set{nodes[0]}
}

// evenParts cuts n items into the fewest nodes, of nearly equal width.
func evenParts(n int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from, parts := 0, (n+maxWidth-1)/maxWidth; parts > 0; parts-- {
			to := from + (n-from)/parts
			if !yield(from, to) {
				return
			}
			from = to
		}
	}
}

// Keys returns the members in a new slice.
func (s *Set) Keys() []uint64 { return s.Between(everything.first, everything.last) }

// Between returns the members from first to last in a new slice.
func (s *Set) Between(first, last uint64) []uint64 {
	keys := make([]uint64, 0, s.CountRange(first, last))
	for run := range s.Runs(first, last) {
		keys = append(keys, run...)
	}
	return keys
}

// CountRange returns the number of members from first to last, where first <= last.
func (s *Set) CountRange(first, last uint64) int {
	if first == 0 {
		return s.Rank(last)
	}
	return s.Rank(last) - s.Rank(first-1)
}

// Cut removes the members from first to last, and returns them.
func (s *Set) Cut(first, last uint64) []uint64 {
	keys := s.Between(first, last)
	s.Apply(simd.AndNot, keys)
	return keys
}

// Apply adds (Or), flips (Xor) or removes (AndNot) keys, which must be sorted and distinct.
func (s *Set) Apply(op simd.BitOp, keys []uint64) {
	switch {
	case s.Len() == 0 && op != simd.AndNot:
		*s = Of(keys)
	case len(keys) > s.Len()/rebuildRatio:
		merged := make([]uint64, 0, s.Len()+len(keys))
		for run := range s.Runs(everything.first, everything.last) {
			merged, keys = merge(op, merged, run, keys)
		}
		if op != simd.AndNot {
			merged = append(merged, keys...)
		}
		*s = Of(merged)
	default:
		for _, key := range keys {
			if op == simd.AndNot || !s.Add(key) && op == simd.Xor {
				s.Remove(key)
			}
		}
	}
}

// merge appends a op b to dst, which has room, as far as the end of a. It returns the rest of b.
func merge(op simd.BitOp, dst, a, b []uint64) (merged, rest []uint64) {
	// keep has a bit for a key that is only in a (bit 1), only in b (2) and in both (3).
	keep := [...]int{simd.And: 0b1000, simd.Or: 0b1110, simd.Xor: 0b0110, simd.AndNot: 0b0010}[op]
	n, out := len(dst), dst[:cap(dst)]
	i, j := 0, 0
	for i < len(a) && j < len(b) {
		x, y := a[i], b[j]
		inA, inB := atMost(x, y), atMost(y, x)
		out[n] = min(x, y)
		n += keep >> ((inA + 2*inB) & 3) & 1
		i, j = i+inA, j+inB
	}
	return append(out[:n], a[i:]...), b[j:]
}

// Equal reports whether both sets have the same keys.
func (s *Set) Equal(other *Set) bool {
	if s.Len() != other.Len() {
		return false
	}
	for run := range s.Runs(everything.first, everything.last) {
		for len(run) > 0 {
			others := other.RunFrom(run[0])
			n := min(len(run), len(others))
			if n == 0 || !slices.Equal(run[:n], others[:n]) {
				return false
			}
			run = run[n:]
		}
	}
	return true
}

// Common iterates over the keys that are in both sets, in ascending order.
func Common(a, b *Set) iter.Seq[uint64] {
	if a.Len() > b.Len() {
		a, b = b, a
	}
	return func(yield func(uint64) bool) {
		for few := range a.Runs(everything.first, everything.last) {
			// Each round seeks to the next key, so it skips the blocks of b that hold none.
			for len(few) > 0 {
				many := b.RunFrom(few[0])
				if len(many) == 0 {
					return
				}
				n := CountThrough(few, many[len(many)-1])
				if !intersect(few[:n], many, yield) {
					return
				}
				few = few[n:]
			}
		}
	}
}

// intersect yields the keys in both runs, and reports whether to go on.
func intersect(few, many []uint64, yield func(uint64) bool) bool {
	if len(few) < len(many)/rebuildRatio {
		for _, key := range few {
			if _, found := slices.BinarySearch(many, key); found && !yield(key) {
				return false
			}
		}
		return true
	}
	for i, j := 0, 0; i < len(few) && j < len(many); {
		x, y := few[i], many[j]
		if x == y && !yield(x) {
			return false
		}
		i, j = i+atMost(x, y), j+atMost(y, x)
	}
	return true
}
