//go:build !amd64 || purego

package simd

func mixChunk(dst, src []uint64, salt uint64) { mixPortable(dst, src, salt) }
