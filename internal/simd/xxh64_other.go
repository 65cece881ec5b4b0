//go:build !amd64 || purego

package simd

func xxh64Many(sums []uint64, texts []string) { xxh64Portable(sums, texts) }
