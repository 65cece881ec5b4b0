//go:build !purego

package simd

func combineChunk(op BitOp, dst, a, b []uint64) {
	switch {
	case len(dst) < 4 || level == Portable:
		combinePortable(op, dst, a, b)
	case level == AVX512:
		combineAVX512(op, &dst[0], &a[0], &b[0], len(dst))
	default:
		whole := len(dst) &^ 3
		combineAVX2(op, &dst[0], &a[0], &b[0], whole)
		combinePortable(op, dst[whole:], a[whole:], b[whole:])
	}
}

func combineCountChunk(op BitOp, a, b []uint64) uint64 {
	switch {
	case len(a) < 4 || level == Portable:
		return combineCountPortable(op, a, b)
	case level == AVX512:
		return combineCountAVX512(op, &a[0], &b[0], len(a))
	}
	whole := len(a) &^ 3
	return combineCountAVX2(op, &a[0], &b[0], whole) + combineCountPortable(op, a[whole:], b[whole:])
}

func onesCountChunk(words []uint64) uint64 {
	switch {
	case len(words) < 4 || level == Portable:
		return onesCountPortable(words)
	case level == AVX512:
		return onesCountAVX512(&words[0], len(words))
	}
	return combineCountChunk(And, words, words) // the loads are not what limits AVX2
}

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
