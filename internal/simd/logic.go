package simd

import "math/bits"

// A BitOp is a bitwise operation on two words.
type BitOp uint8

// The operations.
const (
	And    BitOp = iota // a & b
	Or                  // a | b
	Xor                 // a ^ b
	AndNot              // a &^ b
)

// Combine sets dst[i] to a[i] op b[i] for every i in dst, which may be the same
// slice as a or b.
func Combine(op BitOp, dst, a, b []uint64) {
	combine(op, dst, a[:len(dst):len(a)], b[:len(dst):len(b)])
}

// CombineCount returns the number of one bits in a[i] op b[i] over every i in a.
func CombineCount(op BitOp, a, b []uint64) uint64 { return combineCount(op, a, b[:len(a):len(b)]) }

// OnesCount returns the number of one bits in words.
func OnesCount(words []uint64) uint64 { return onesCount(words) }

// Fold computes sets[0][i] op sets[1][i] op … for each i from start up to end, reading
// each set once. If dst is nil it returns the number of one bits. Otherwise it stores
// the words at the same indexes of dst, which may be one of the sets, and returns 0.
func Fold(op BitOp, dst []uint64, sets [][]uint64, start, end int) (count uint64) {
	_ = sets[0][start:end]
	for _, words := range sets {
		_ = words[:end:len(words)]
	}
	if dst != nil {
		_ = dst[:end:len(dst)]
	}
	for step := max(chunkWords/len(sets), 256) &^ 31; start < end; start += step {
		count += foldChunk(op, dst, sets, start, min(start+step, end))
	}
	return count
}

// foldBlocks is Fold's twin. It builds a block at a time in the first-level cache.
func foldBlocks(op BitOp, dst []uint64, sets [][]uint64, start, end int) (count uint64) {
	var scratch [256]uint64
	for ; start < end; start += len(scratch) {
		n := min(len(scratch), end-start)
		block := sets[0][start:][:n]
		for _, words := range sets[1:] {
			Combine(op, scratch[:n], block, words[start:])
			block = scratch[:n]
		}
		if dst == nil {
			count += onesCount(block)
		} else {
			copy(dst[start:], block)
		}
	}
	return count
}

func combinePortable(op BitOp, dst, a, b []uint64) {
	a, b = a[:len(dst)], b[:len(dst)]
	i := 0
	for ; i+4 <= len(dst); i += 4 {
		switch d, x, y := dst[i:i+4:i+4], a[i:i+4:i+4], b[i:i+4:i+4]; op {
		case And:
			d[0], d[1], d[2], d[3] = x[0]&y[0], x[1]&y[1], x[2]&y[2], x[3]&y[3]
		case Or:
			d[0], d[1], d[2], d[3] = x[0]|y[0], x[1]|y[1], x[2]|y[2], x[3]|y[3]
		case Xor:
			d[0], d[1], d[2], d[3] = x[0]^y[0], x[1]^y[1], x[2]^y[2], x[3]^y[3]
		default:
			d[0], d[1], d[2], d[3] = x[0]&^y[0], x[1]&^y[1], x[2]&^y[2], x[3]&^y[3]
		}
	}
	for ; i < len(dst); i++ {
		dst[i] = [...]uint64{And: a[i] & b[i], Or: a[i] | b[i], Xor: a[i] ^ b[i], AndNot: a[i] &^ b[i]}[op]
	}
}

func combineCountPortable(op BitOp, a, b []uint64) uint64 {
	switch op {
	case And:
		return countWith(a, b, func(x, y uint64) uint64 { return x & y })
	case Or:
		return countWith(a, b, func(x, y uint64) uint64 { return x | y })
	case Xor:
		return countWith(a, b, func(x, y uint64) uint64 { return x ^ y })
	default:
		return countWith(a, b, func(x, y uint64) uint64 { return x &^ y })
	}
}

// countWith is small enough to be inlined along with op.
func countWith(a, b []uint64, op func(x, y uint64) uint64) (count uint64) {
	b = b[:len(a)]
	for i, x := range a {
		count += uint64(bits.OnesCount64(op(x, b[i])))
	}
	return count
}

func onesCountPortable(words []uint64) uint64 {
	count := 0
	for ; len(words) >= 4; words = words[4:] {
		count += bits.OnesCount64(words[0]) + bits.OnesCount64(words[1]) + bits.OnesCount64(words[2]) + bits.OnesCount64(words[3])
	}
	for _, word := range words {
		count += bits.OnesCount64(word)
	}
	return uint64(count)
}
