package bitmap

import (
	"slices"

	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// And keeps only the members that all the others have too. In all logic a nil
// operand is the empty set, and the receiver may be among the operands.
func (d *Dense) And(others ...*Dense) { d.apply(simd.And, others) }

// Or adds the members of all the others.
func (d *Dense) Or(others ...*Dense) { d.apply(simd.Or, others) }

// Xor leaves the values that are in an odd number of the sets, counting the receiver.
func (d *Dense) Xor(others ...*Dense) { d.apply(simd.Xor, others) }

// AndNot removes the members of all the others.
func (d *Dense) AndNot(others ...*Dense) { d.apply(simd.AndNot, others) }

// AndCount returns the count that [Dense.And] would leave, in one pass that changes nothing.
func (d *Dense) AndCount(others ...*Dense) uint64 { return d.count(simd.And, others) }

// OrCount returns the count that [Dense.Or] would leave, in one pass that changes nothing.
func (d *Dense) OrCount(others ...*Dense) uint64 { return d.count(simd.Or, others) }

// XorCount returns the count that [Dense.Xor] would leave, in one pass that changes nothing.
func (d *Dense) XorCount(others ...*Dense) uint64 { return d.count(simd.Xor, others) }

// AndNotCount returns the count that [Dense.AndNot] would leave, in one pass that changes nothing.
func (d *Dense) AndNotCount(others ...*Dense) uint64 { return d.count(simd.AndNot, others) }

// Union returns a new set of the values that are in the receiver or in any of the others.
func (d *Dense) Union(others ...*Dense) *Dense { return d.combined(simd.Or, others) }

// Intersection returns a new set of the values that are in the receiver and in all the others.
func (d *Dense) Intersection(others ...*Dense) *Dense { return d.combined(simd.And, others) }

// Intersects reports whether the sets have a member in common.
func (d *Dense) Intersects(other *Dense) bool {
	a, b := d.view(), other.view()
	return anyOnes(simd.And, a[:min(len(a), len(b))], b)
}

// IsSubset reports whether every member of the receiver is in other.
func (d *Dense) IsSubset(other *Dense) bool {
	a, b := d.Words(), other.view()
	return len(a) <= len(b) && !anyOnes(simd.AndNot, a, b)
}

func (d *Dense) apply(op simd.BitOp, others []*Dense) {
	if len(others) != 1 {
		d.applyMany(op, others)
		return
	}
	work, b := len(d.words), others[0].view()
	if len(b) != work {
		d.resize(d.resultWords(op, others))
	}
	words := d.words[:min(len(d.words), len(b))]
	simd.Combine(op, words, words, b)
	if n := len(d.words); n != work || n == 0 || d.words[n-1] == 0 {
		d.trim(work)
	}
}

func (d *Dense) applyMany(op simd.BitOp, others []*Dense) {
	work := len(d.words)
	d.resize(d.resultWords(op, others))
	d.fold(op, d.words, others)
	d.trim(work)
}

func (d *Dense) combined(op simd.BitOp, others []*Dense) *Dense {
	result := &Dense{words: mem.Words(d.resultWords(op, others))}
	d.fold(op, result.words, others)
	result.trim(0)
	return result
}

func (d *Dense) count(op simd.BitOp, others []*Dense) uint64 {
	if len(others) != 1 {
		return d.fold(op, nil, others)
	}
	a, b := d.view(), others[0].view()
	n := min(len(a), len(b))
	count := simd.CombineCount(op, a[:n], b)
	switch {
	case len(a) > n && op != simd.And:
		count += simd.OnesCount(a[n:])
	case len(b) > n && (op == simd.Or || op == simd.Xor):
		count += simd.OnesCount(b[n:])
	}
	return count
}

// resultWords returns a length that holds the result of op.
func (d *Dense) resultWords(op simd.BitOp, others []*Dense) int {
	n := len(d.view())
	for _, other := range others {
		if op == simd.And {
			n = min(n, len(other.view()))
		} else if op != simd.AndNot {
			n = max(n, len(other.view()))
		}
	}
	return n
}

// fold counts the result of op or, unless dst is nil, stores it there. It goes in
// stretches, each up to the end of the shortest operand that is left.
func (d *Dense) fold(op simd.BitOp, dst []uint64, others []*Dense) (count uint64) {
	sets := append(make([][]uint64, 0, 16), d.view())
	for _, other := range others {
		sets = append(sets, other.view())
	}
	for start, n := 0, d.resultWords(op, others); start < n; {
		sets = slices.DeleteFunc(sets, func(words []uint64) bool { return len(words) <= start })
		end := n
		for _, words := range sets {
			end = min(end, len(words))
		}
		count += simd.Fold(op, dst, sets, start, end)
		start = end
	}
	return count
}
