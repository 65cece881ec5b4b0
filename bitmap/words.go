package bitmap

import (
	"math/bits"

	"example.com/ashlar.git/internal/simd"
)

const (
	allOnes = ^uint64(0)

	// blockWords is a number of words that stays in the first-level cache.
	blockWords = 1024

	// A search looks at nearWords words one by one, as most answers are close. After
	// that it skips strideWords at a time by counting them, which is vectorised.
	nearWords   = 16
	strideWords = 128
)

// skipWords returns the index of the first word from i on that is not fill, which
// is 0 or allOnes. It returns at least len(words) if there is none.
func skipWords(words []uint64, i int, fill uint64) int {
	for far := i + nearWords; i < len(words) && words[i] == fill; i++ {
		if i == far {
			ones := uint64(strideWords * bits.OnesCount64(fill))
			for i+strideWords < len(words) && simd.OnesCount(words[i+1:][:strideWords]) == ones {
				i += strideWords
			}
		}
	}
	return i
}

// trimZeros returns words without the zeros at its end.
func trimZeros(words []uint64) []uint64 {
	if len(words) > 0 && words[len(words)-1] == 0 {
		return words[:usedWords(words)]
	}
	return words
}

func usedWords(words []uint64) int {
	n := len(words)
	for far := n - nearWords; n > 0 && words[n-1] == 0; n-- {
		if n == far {
			for n > strideWords && simd.OnesCount(words[n-1-strideWords:n-1]) == 0 {
				n -= strideWords
			}
		}
	}
	return n
}

// anyOnes reports whether a op b has a one bit. It stops soon after the first.
func anyOnes(op simd.BitOp, a, b []uint64) bool {
	for n := nearWords; len(a) > 0; n *= 2 {
		n = min(n, len(a), 32*strideWords)
		if simd.CombineCount(op, a[:n], b) != 0 {
			return true
		}
		a, b = a[n:], b[n:]
	}
	return false
}

// fromBit and throughBit return the bits of x's word from x up, and up to x.
func fromBit(x uint32) uint64    { return allOnes << (x % 64) }
func throughBit(x uint32) uint64 { return allOnes >> (63 - x%64) }

// lowest and highest return the first and last value in word, which is word i of a set.
func lowest(i int, word uint64) uint32  { return uint32(i)*64 + uint32(bits.TrailingZeros64(word)) }
func highest(i int, word uint64) uint32 { return uint32(i)*64 + uint32(bits.Len64(word)) - 1 }
