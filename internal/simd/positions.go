package simd

import (
	"math/bits"
	"slices"
)

// positionWords is how many words are counted and then decoded at a time. They
// stay in the first-level cache, and their density picks the kernel.
const positionWords = 512

// AppendPositions appends base plus the position of each one bit in words, in
// ascending order. Like append, it writes nothing past the result's length.
func AppendPositions(dst []uint32, words []uint64, base uint32) []uint32 {
	for len(words) > 0 {
		chunk := words[:min(len(words), positionWords)]
		if count := int(onesCount(chunk)); count > 0 {
			if count > cap(dst)-len(dst) {
				dst = slices.Grow(dst, count+int(OnesCount(words[len(chunk):])))
			}
			positionsChunk(dst[len(dst):len(dst)+count], chunk, base)
			dst = dst[:len(dst)+count]
		}
		words, base = words[len(chunk):], base+64*positionWords
	}
	return dst
}

// positionsPortable fills dst, which has one element for each one bit.
func positionsPortable(dst []uint32, words []uint64, base uint32) {
	n := 0
	if len(dst) < 2*len(words) {
		for k, word := range words {
			for ; word != 0; word &= word - 1 {
				dst[n] = base + uint32(64*k+bits.TrailingZeros64(word))
				n++
			}
		}
		return
	}
	for k, word := range words {
		// Writing two at a time halves the mispredictions. One too many is overwritten.
		for first := base + 64*uint32(k); word != 0; word &= word - 1 {
			dst[n] = first + uint32(bits.TrailingZeros64(word))
			word &= word - 1
			if n++; n < len(dst) {
				dst[n] = first + uint32(bits.TrailingZeros64(word))
			}
			if word != 0 {
				n++
			}
		}
	}
}

// BytePositions lists the positions of the one bits of each byte. It is for reading only.
var BytePositions = func() (table [256][8]uint8) {
	for b := range table {
		for i, rest := 0, uint8(b); rest != 0; i, rest = i+1, rest&(rest-1) {
			table[b][i] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return table
}()
