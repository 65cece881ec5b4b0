//go:build !amd64 || purego

package simd

func combine(op BitOp, dst, a, b []uint64) { combinePortable(op, dst, a, b) }

func combineCount(op BitOp, a, b []uint64) uint64 { return combineCountPortable(op, a, b) }

func onesCount(words []uint64) uint64 { return onesCountPortable(words) }

func foldChunk(op BitOp, dst []uint64, sets [][]uint64, start, end int) uint64 {
	return foldBlocks(op, dst, sets, start, end)
}
