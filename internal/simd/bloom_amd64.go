//go:build !purego

package simd

// The single-key kernels dispatch on the level themselves: a Go function in
// between would be too large to inline, and a call is much of their cost.

//go:noescape
func bloomContains(b *BloomBlocks, hash uint64) bool

//go:noescape
func bloomAdd(b *BloomBlocks, hash uint64) int

func bloomMark(b *BloomBlocks, hashes []uint64, found []bool) {
	switch b.prefetch(hashes); level {
	case AVX512:
		bloomMarkAVX512(b, &hashes[0], &found[0], len(hashes))
	case AVX2:
		bloomMarkAVX2(b, &hashes[0], &found[0], len(hashes))
	default:
		bloomMarkPortable(b, hashes, found)
	}
}

func bloomAddMany(b *BloomBlocks, hashes []uint64, added []bool) (keys, set int) {
	switch b.prefetch(hashes); level {
	case AVX512:
		return bloomAddManyAVX512(b, &hashes[0], &added[0], len(hashes))
	case AVX2:
		return bloomAddManyAVX2(b, &hashes[0], &added[0], len(hashes))
	default:
		return bloomAddManyPortable(b, hashes, added)
	}
}

func (b *BloomBlocks) prefetch(hashes []uint64) {
	if len(b.words) > bloomPrefetchWords && level >= AVX2 {
		bloomPrefetch(b, &hashes[0], len(hashes))
	}
}

// In all of these, n is positive.

//go:noescape
func bloomPrefetch(b *BloomBlocks, hashes *uint64, n int)

//go:noescape
func bloomMarkAVX512(b *BloomBlocks, hashes *uint64, found *bool, n int)

//go:noescape
func bloomMarkAVX2(b *BloomBlocks, hashes *uint64, found *bool, n int)

//go:noescape
func bloomAddManyAVX512(b *BloomBlocks, hashes *uint64, added *bool, n int) (keys, set int)

//go:noescape
func bloomAddManyAVX2(b *BloomBlocks, hashes *uint64, added *bool, n int) (keys, set int)
