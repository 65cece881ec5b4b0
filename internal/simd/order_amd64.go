//go:build !purego

package simd

// The vector forms ignore the sequence and compare all 64 slots at once, so the
// cache misses of a cold block overlap.

func searchOrder(o *Order, keys, ties *Column, key, tie uint64) (lo, hi int) {
	switch level {
	case AVX512:
		return searchOrderAVX512(o, keys, ties, key, tie)
	case AVX2:
		return searchOrderAVX2(o, keys, ties, key, tie)
	}
	return searchOrderPortable(o, keys, ties, key, tie)
}

func addAfter(o *Order, values *Column, slot int, delta uint64) {
	switch level {
	case AVX512:
		addAboveAVX512(values, values[slot], delta)
	case AVX2:
		addAboveAVX2(values, values[slot], delta)
	default:
		addAfterPortable(o, values, slot, delta)
	}
}

//go:noescape
func searchOrderAVX512(o *Order, keys, ties *Column, key, tie uint64) (lo, hi int)

//go:noescape
func searchOrderAVX2(o *Order, keys, ties *Column, key, tie uint64) (lo, hi int)

//go:noescape
func addAboveAVX512(values *Column, floor, delta uint64)

//go:noescape
func addAboveAVX2(values *Column, floor, delta uint64)
