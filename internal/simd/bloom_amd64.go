//go:build !purego

package simd

// The single-key kernels dispatch on the level themselves: a Go function in
// between would be too large to inline, and a call is much of their cost.

//go:noescape
func bloomContains(b *BloomBlocks, hash uint64) bool

//go:noescape
func bloomAdd(b *BloomBlocks, hash uint64) int

// wholeVectors returns how many of n hashes the AVX-512 kernels take.
func (b *BloomBlocks) wholeVectors(n int) int {
	if level < AVX512 || b.groups >= 1<<32 {
		return 0
	}
	return n &^ 7
}

func bloomMark(b *BloomBlocks, hashes []uint64, found []bool) {
	if level == Portable {
		bloomMarkPortable(b, hashes, found)
		return
	}
	whole := b.wholeVectors(len(hashes))
	if whole > 0 {
		bloomMarkAVX512(b, &hashes[0], &found[0], whole)
	}
	if whole < len(hashes) {
		bloomMarkAVX2(b, &hashes[whole], &found[whole], len(hashes)-whole)
	}
}

func bloomAddMany(b *BloomBlocks, hashes []uint64, added []bool) (keys, set int) {
	if level == Portable {
		return bloomAddManyPortable(b, hashes, added)
	}
	whole := b.wholeVectors(len(hashes))
	if whole > 0 {
		keys, set = bloomAddManyAVX512(b, &hashes[0], &added[0], whole)
	}
	if whole < len(hashes) {
		moreKeys, moreSet := bloomAddManyAVX2(b, &hashes[whole], &added[whole], len(hashes)-whole)
		keys, set = keys+moreKeys, set+moreSet
	}
	return keys, set
}

func bloomPrefetch(b *BloomBlocks, hashes []uint64) {
	if level == Portable {
		bloomPrefetchPortable(b, hashes)
	} else if len(hashes) > 0 {
		bloomPrefetchAVX2(b, &hashes[0], len(hashes))
	}
}

// In all of these n is positive, and for AVX-512 it is a multiple of 8.

//go:noescape
func bloomPrefetchAVX2(b *BloomBlocks, hashes *uint64, n int)

//go:noescape
func bloomMarkAVX512(b *BloomBlocks, hashes *uint64, found *bool, n int)

//go:noescape
func bloomMarkAVX2(b *BloomBlocks, hashes *uint64, found *bool, n int)

//go:noescape
func bloomAddManyAVX512(b *BloomBlocks, hashes *uint64, added *bool, n int) (keys, set int)

//go:noescape
func bloomAddManyAVX2(b *BloomBlocks, hashes *uint64, added *bool, n int) (keys, set int)
