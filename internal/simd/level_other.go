//go:build !amd64 || purego

package simd

// Best returns the highest level that this CPU and build support.
func Best() Level { return Portable }
