//go:build !amd64 || purego

package simd

func positionsChunk(dst []uint32, words []uint64, base uint32) { positionsPortable(dst, words, base) }
