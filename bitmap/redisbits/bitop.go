package redisbits

import (
	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// And is BITOP AND. As with all of BITOP, the result is new and as long as the longest
// source, shorter ones count as padded with zeros, and an empty result is nil.
func And(sources ...Bitmap) Bitmap { return bitOp(simd.And, sources) }

// Or is BITOP OR.
func Or(sources ...Bitmap) Bitmap { return bitOp(simd.Or, sources) }

// Xor is BITOP XOR.
func Xor(sources ...Bitmap) Bitmap { return bitOp(simd.Xor, sources) }

// Not is BITOP NOT.
func Not(source Bitmap) Bitmap {
	if len(source) == 0 {
		return nil
	}
	words := wordsFor(len(source))
	copy(mem.Bytes(words), source)
	for i, word := range words {
		words[i] = ^word
	}
	return mem.Bytes(words)[:len(source):len(source)]
}

func bitOp(op simd.BitOp, sources []Bitmap) Bitmap {
	size := 0
	for _, source := range sources {
		size = max(size, len(source))
	}
	if size == 0 {
		return nil
	}
	result := wordsFor(size)
	copy(mem.Bytes(result), sources[0])
	for _, source := range sources[1:] {
		head, words, tail := mem.SplitWords(source)
		if len(head) > 0 { // only a slice from the middle of a buffer is not aligned
			words, tail = wordsFor(len(source)), nil
			copy(mem.Bytes(words), source)
		}
		rest := result[len(words):]
		simd.Combine(op, result[:len(words)], result, words)
		if len(rest) > 0 {
			var last [1]uint64
			copy(mem.Bytes(last[:]), tail)
			simd.Combine(op, rest[:1], rest, last[:])
			if op == simd.And {
				clear(rest[1:])
			}
		}
	}
	return mem.Bytes(result)[:size:size]
}

// wordsFor returns zeroed words for a string of size bytes.
func wordsFor(size int) []uint64 { return mem.Words((size + 7) / 8) }
