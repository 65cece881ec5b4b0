//go:build !amd64 || purego

package simd

func bloomContains(b *BloomBlocks, hash uint64) bool { return bloomContainsPortable(b, hash) }

func bloomAdd(b *BloomBlocks, hash uint64) int { return bloomAddPortable(b, hash) }

func bloomMark(b *BloomBlocks, hashes []uint64, found []bool) { bloomMarkPortable(b, hashes, found) }

func bloomAddMany(b *BloomBlocks, hashes []uint64, added []bool) (keys, set int) {
	return bloomAddManyPortable(b, hashes, added)
}

func bloomPrefetch(b *BloomBlocks, hashes []uint64) { bloomPrefetchPortable(b, hashes) }
