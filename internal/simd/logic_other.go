//go:build !amd64 || purego

package simd

func combineChunk(op BitOp, dst, a, b []uint64) { combinePortable(op, dst, a, b) }

func combineCountChunk(op BitOp, a, b []uint64) uint64 { return combineCountPortable(op, a, b) }

func onesCountChunk(words []uint64) uint64 { return onesCountPortable(words) }
