package bitmap

import (
	"slices"

	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// blockWords is how much of a result takes in every operand before the next part
// starts. It stays in the first-level cache, so each set is read only once.
const blockWords = 1024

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
	if cancelsItself(op, d, others) {
		clear(d.words)
	}
	fold(op, d.words, d.words, appendWords(make([][]uint64, 0, 16), others, d))
	d.trim(work)
}

// cancelsItself reports whether the receiver's turns as an operand undo its own
// members. Whether or not they do, they have no other effect.
func cancelsItself[S comparable](op simd.BitOp, receiver S, others []S) bool {
	turns := 0
	for _, other := range others {
		if other == receiver {
			turns++
		}
	}
	return op == simd.Xor && turns%2 == 1 || op == simd.AndNot && turns > 0
}

func (d *Dense) combined(op simd.BitOp, others []*Dense) *Dense {
	result := &Dense{words: mem.Words(d.resultWords(op, others))}
	fold(op, result.words, d.view(), appendWords(make([][]uint64, 0, 16), others, nil))
	result.trim(0)
	return result
}

func (d *Dense) count(op simd.BitOp, others []*Dense) uint64 {
	switch {
	case len(others) == 0:
		return d.Count()
	case len(others) == 1:
		return countPair(op, d.view(), others[0].view())
	}
	return d.countMany(op, others)
}

func (d *Dense) countMany(op simd.BitOp, others []*Dense) uint64 {
	// Go zeroes a scratch block, so small sets get a small one.
	n := d.resultWords(op, others)
	if n <= 32 {
		return d.countBlocks(op, others, n, make([]uint64, 32))
	}
	return d.countBlocks(op, others, n, mem.Aligned(make([]uint64, blockWords+mem.CacheLine/8))[:blockWords])
}

// countBlocks counts the n words of a result, building a block at a time in scratch.
// The last operand is counted against the block without being stored in it.
func (d *Dense) countBlocks(op simd.BitOp, others []*Dense, n int, scratch []uint64) (count uint64) {
	first, last := d.view(), others[len(others)-1].view()
	rest := appendWords(make([][]uint64, 0, 16), others[:len(others)-1], nil)
	for start := 0; start < n; start += len(scratch) {
		block := scratch[:min(len(scratch), n-start)]
		rest = foldBlock(op, block, start, first, rest)
		count += countPair(op, block, window(last, start, len(block)))
	}
	return count
}

func countPair(op simd.BitOp, a, b []uint64) uint64 {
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

// appendWords appends the words of each set but skip.
func appendWords(dst [][]uint64, sets []*Dense, skip *Dense) [][]uint64 {
	for _, set := range sets {
		if set != skip {
			dst = append(dst, set.view())
		}
	}
	return dst
}

// fold sets dst to first op rest[0] op rest[1] and so on. first may be dst. An
// operand may be shorter than dst, unless op is And.
func fold(op simd.BitOp, dst, first []uint64, rest [][]uint64) {
	for start := 0; start < len(dst); start += blockWords {
		rest = foldBlock(op, window(dst, start, blockWords), start, first, rest)
	}
}

// foldBlock is fold for the block at word start. It returns the operands that go
// on past the block, so that many short ones do not slow down one long one.
func foldBlock(op simd.BitOp, block []uint64, start int, first []uint64, rest [][]uint64) [][]uint64 {
	sofar := window(first, start, len(block))
	if len(sofar) < len(block) || len(rest) == 0 || len(rest[0]) < start+len(block) {
		clear(block[copy(block, sofar):])
		sofar = block
	}
	for _, words := range rest {
		words = window(words, start, len(block))
		simd.Combine(op, block[:len(words)], sofar, words)
		sofar = block
	}
	return slices.DeleteFunc(rest, func(words []uint64) bool { return len(words) <= start+len(block) })
}

// window returns what there is of the n words from start.
func window(words []uint64, start, n int) []uint64 {
	return words[min(start, len(words)):min(start+n, len(words))]
}
