//go:build !amd64 || purego

package simd

// Prefetch does nothing: Go has no portable prefetch.
func Prefetch[T any](*T) {}

// PrefetchMany does nothing: Go has no portable prefetch.
func PrefetchMany[T any]([]T, []uint32) {}

// PrefetchAll does nothing: Go has no portable prefetch.
func PrefetchAll[T any](*T) {}
