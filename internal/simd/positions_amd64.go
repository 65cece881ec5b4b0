//go:build !purego

package simd

import "math/bits"

func positionsChunk(dst []uint32, words []uint64, base uint32) {
	perWord := len(dst) / len(words)
	switch {
	case level == AVX512 && perWord < 8 && len(words) >= 32:
		sparsePositionsAVX512(&dst[0], &words[0], len(words), base)
	case level == AVX512:
		// Nearly every word has fewer than 8 ones above the mean.
		positionsAVX512(&dst[0], &words[0], len(words), base, perWord+8)
	case level == AVX2 && perWord >= 2:
		// The kernel writes up to 8 elements too many, so the last 8 or more are left to Go.
		n, last := len(words), 0
		for ; n > 0 && last < 8; n-- {
			last += bits.OnesCount64(words[n-1])
		}
		if n > 0 {
			positionsAVX2(&dst[0], &words[0], n, base, &BytePositions)
		}
		positionsPortable(dst[len(dst)-last:], words[n:], base+64*uint32(n))
	default:
		positionsPortable(dst, words, base)
	}
}

// In all three, n is from 1 to positionWords.

//go:noescape
func positionsAVX512(dst *uint32, words *uint64, n int, base uint32, usualOnes int)

//go:noescape
func sparsePositionsAVX512(dst *uint32, words *uint64, n int, base uint32)

//go:noescape
func positionsAVX2(dst *uint32, words *uint64, n int, base uint32, table *[256][8]uint8)
