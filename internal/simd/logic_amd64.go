//go:build !purego

package simd

// Long inputs are halved until they are chunks, which costs short ones only a comparison.

func combine(op BitOp, dst, a, b []uint64) {
	switch n := len(dst); {
	case n < 4 || level == Portable:
		combinePortable(op, dst, a, b)
	case n > chunkWords:
		half := n / 2 &^ 7
		combine(op, dst[:half], a, b)
		combine(op, dst[half:], a[half:], b[half:])
	case level == AVX512:
		combineAVX512(op, &dst[0], &a[0], &b[0], n)
	default:
		n &^= 3
		combineAVX2(op, &dst[0], &a[0], &b[0], n)
		combinePortable(op, dst[n:], a[n:], b[n:])
	}
}

func combineCount(op BitOp, a, b []uint64) uint64 {
	switch n := len(a); {
	case n < 4 || level == Portable:
		return combineCountPortable(op, a, b)
	case n > chunkWords:
		half := n / 2 &^ 7
		return combineCount(op, a[:half], b) + combineCount(op, a[half:], b[half:])
	case level == AVX512:
		return combineCountAVX512(op, &a[0], &b[0], n)
	default:
		n &^= 3
		return combineCountAVX2(op, &a[0], &b[0], n) + combineCountPortable(op, a[n:], b[n:])
	}
}

func onesCount(words []uint64) uint64 {
	switch n := len(words); {
	case n < 4 || level == Portable:
		return onesCountPortable(words)
	case level == AVX2:
		return combineCount(And, words, words) // the loads are not what limits AVX2
	case n > chunkWords:
		half := n / 2 &^ 7
		return onesCount(words[:half]) + onesCount(words[half:])
	default:
		return onesCountAVX512(&words[0], n)
	}
}

func foldChunk(op BitOp, dst []uint64, sets [][]uint64, start, end int) uint64 {
	if level == AVX512 {
		return foldAVX512(op, dst, sets, start, end)
	}
	return foldBlocks(op, dst, sets, start, end)
}

//go:noescape
func foldAVX512(op BitOp, dst []uint64, sets [][]uint64, start, end int) uint64

// The AVX-512 forms take any n, and the AVX2 forms a positive multiple of 4.

//go:noescape
func combineAVX512(op BitOp, dst, a, b *uint64, n int)

//go:noescape
func combineAVX2(op BitOp, dst, a, b *uint64, n int)

//go:noescape
func combineCountAVX512(op BitOp, a, b *uint64, n int) uint64

//go:noescape
func combineCountAVX2(op BitOp, a, b *uint64, n int) uint64

//go:noescape
func onesCountAVX512(words *uint64, n int) uint64
