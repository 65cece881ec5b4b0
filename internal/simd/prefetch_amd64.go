//go:build !purego

package simd

import "unsafe"

// Prefetch starts loading the cache line that holds *p. It costs a call, so it
// pays only where a miss is likely and there is other work to do meanwhile.
func Prefetch[T any](p *T) { prefetch(unsafe.Pointer(p)) }

// PrefetchAll is Prefetch for every line of *p, which should be a few kilobytes at most.
func PrefetchAll[T any](p *T) { prefetchAll(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// PrefetchMany starts loading table[i] for each i of a short batch of indexes.
// A prefetch never faults, so an index out of range is harmless.
func PrefetchMany[T any](table []T, indexes []uint32) {
	prefetchMany(unsafe.Pointer(unsafe.SliceData(table)), unsafe.Sizeof(table[0]), indexes)
}

//go:noescape
func prefetch(p unsafe.Pointer)

//go:noescape
func prefetchMany(base unsafe.Pointer, stride uintptr, indexes []uint32)

//go:noescape
func prefetchAll(p unsafe.Pointer, size uintptr)
