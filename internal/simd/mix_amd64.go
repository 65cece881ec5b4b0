//go:build !purego

package simd

func mixChunk(dst, src []uint64, salt uint64) {
	whole := len(src) &^ 7
	switch {
	case whole == 0 || level == Portable:
		whole = 0
	case level == AVX512:
		mixAVX512(&dst[0], &src[0], whole, salt)
	default:
		mixAVX2(&dst[0], &src[0], whole, salt)
	}
	mixPortable(dst[whole:], src[whole:], salt)
}

// In both, n is a positive multiple of 8.

//go:noescape
func mixAVX512(dst, src *uint64, n int, salt uint64)

//go:noescape
func mixAVX2(dst, src *uint64, n int, salt uint64)
