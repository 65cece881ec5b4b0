//go:build !amd64 || purego

package simd

func searchOrder(o *Order, keys, ties *Column, key, tie uint64) (lo, hi int) {
	return searchOrderPortable(o, keys, ties, key, tie)
}

func addAfter(o *Order, values *Column, slot int, delta uint64) {
	addAfterPortable(o, values, slot, delta)
}
