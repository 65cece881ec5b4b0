package simd

import (
	"math/bits"
	"sync/atomic"
)

// BloomMultiplier derives a key's place and bits from its hash. It is stored
// data: every saved filter depends on it.
const BloomMultiplier = 0xd1342543de82ef95

const (
	// BloomBlockWords is the size of a Bloom block, which is one cache line.
	BloomBlockWords = 8

	// A block takes eight 6-bit fields from the top of a pattern, where a product is best mixed.
	bloomFirstField = 16

	// bloomPrefetchWords is the size, 1 MiB, past which a table is taken to miss the inner caches.
	bloomPrefetchWords = 1 << 17
)

// BloomBlocks is the bit array of a blocked Bloom filter. A hash picks one group of
// adjacent blocks, and one bit in each word of the group.
//
// The batch methods are for some hundreds of hashes: they are not cut into
// chunks, and what they prefetch has to stay in cache.
type BloomBlocks struct {
	words      []uint64
	groups     uint64
	groupBytes uint64
	// With shared, lookups may run beside adds, and adds beside adds to other
	// groups. The assembly needs no care for that, as bits are only ever set.
	shared bool
}

// NewBloomBlocks views words as groups of width blocks. It panics unless they fit exactly.
func NewBloomBlocks(words []uint64, width int, shared bool) BloomBlocks {
	size := width * BloomBlockWords
	if width < 1 || len(words) == 0 || len(words)%size != 0 {
		panic("simd: the words are not whole groups of blocks")
	}
	return BloomBlocks{words: words, groups: uint64(len(words) / size), groupBytes: uint64(8 * size), shared: shared}
}

// BloomGroup returns which of so many groups holds the bits of hash, and the
// pattern for the group's first block. The product makes both depend on all of
// the hash, so keys that were sharded by a part of it still spread.
func BloomGroup(hash, groups uint64) (group, pattern uint64) {
	group, _ = bits.Mul64(hash*BloomMultiplier, groups)
	return group, NextPattern(hash * BloomMultiplier)
}

// NextPattern returns the pattern of the block that follows in a group.
func NextPattern(pattern uint64) uint64 { return pattern * BloomMultiplier }

// PatternBit returns the bit that pattern picks in a word of its block.
func PatternBit(pattern uint64, word uint) uint64 { return pattern >> (bloomFirstField + 6*word) & 63 }

// Contains reports whether all the bits of hash are set.
func (b *BloomBlocks) Contains(hash uint64) bool { return bloomContains(b, hash) }

// Add sets the bits of hash and returns how many were clear.
func (b *BloomBlocks) Add(hash uint64) int { return bloomAdd(b, hash) }

// Mark sets found[i] where Contains(hashes[i]), and leaves the rest as they are.
func (b *BloomBlocks) Mark(hashes []uint64, found []bool) {
	b.prefetch(hashes)
	bloomMark(b, hashes, found[:len(hashes):len(found)])
}

// AddMany adds the hashes in order, and records in added which set a bit. It
// returns how many did, and how many bits they set.
func (b *BloomBlocks) AddMany(hashes []uint64, added []bool) (keys, set int) {
	b.prefetch(hashes)
	return bloomAddMany(b, hashes, added[:len(hashes):len(added)])
}

func (b *BloomBlocks) prefetch(hashes []uint64) {
	if len(b.words) > bloomPrefetchWords {
		bloomPrefetch(b, hashes)
	}
}

// bloomPrefetchPortable stands in for a prefetch with loads, in a loop so short
// that many wait for memory at once. Being atomic, they are not optimised away.
func bloomPrefetchPortable(b *BloomBlocks, hashes []uint64) {
	words, groups, size := b.words, b.groups, b.groupBytes/8
	for block := uint64(0); block < size; block += BloomBlockWords {
		for _, hash := range hashes {
			group, _ := BloomGroup(hash, groups)
			atomic.LoadUint64(&words[group*size+block])
		}
	}
}

// block returns the block that starts at a word.
func (b *BloomBlocks) block(word uint64) *[BloomBlockWords]uint64 {
	return (*[BloomBlockWords]uint64)(b.words[word : word+BloomBlockWords])
}

// The portable twins unroll the common case, one block that is not shared. They
// do not branch on a bit, which would be mispredicted for absent keys.

func bloomContainsPortable(b *BloomBlocks, hash uint64) bool {
	group, p := BloomGroup(hash, b.groups)
	if b.shared || b.groupBytes != 8*BloomBlockWords {
		return b.groupContains(group, p)
	}
	w := b.block(group * BloomBlockWords)
	return (w[0]>>PatternBit(p, 0))&(w[1]>>PatternBit(p, 1))&(w[2]>>PatternBit(p, 2))&(w[3]>>PatternBit(p, 3))&
		(w[4]>>PatternBit(p, 4))&(w[5]>>PatternBit(p, 5))&(w[6]>>PatternBit(p, 6))&(w[7]>>PatternBit(p, 7))&1 != 0
}

func (b *BloomBlocks) groupContains(group, pattern uint64) bool {
	all, size := uint64(1), b.groupBytes/8
	for start := group * size; start < (group+1)*size && all != 0; start += BloomBlockWords {
		w, fields := b.block(start), pattern>>bloomFirstField
		for i := range w {
			all &= atomic.LoadUint64(&w[i]) >> (fields & 63)
			fields >>= 6
		}
		pattern = NextPattern(pattern)
	}
	return all != 0
}

func bloomAddPortable(b *BloomBlocks, hash uint64) (set int) {
	group, p := BloomGroup(hash, b.groups)
	if b.shared || b.groupBytes != 8*BloomBlockWords {
		return b.groupAdd(group, p)
	}
	w := b.block(group * BloomBlockWords)
	return bloomSetBit(w, p, 0) + bloomSetBit(w, p, 1) + bloomSetBit(w, p, 2) + bloomSetBit(w, p, 3) +
		bloomSetBit(w, p, 4) + bloomSetBit(w, p, 5) + bloomSetBit(w, p, 6) + bloomSetBit(w, p, 7)
}

func (b *BloomBlocks) groupAdd(group, pattern uint64) (set int) {
	size, shared := b.groupBytes/8, b.shared
	for start := group * size; start < (group+1)*size; start += BloomBlockWords {
		w, fields := b.block(start), pattern>>bloomFirstField
		for i := range w {
			old := w[i]
			if next := old | 1<<(fields&63); shared {
				atomic.StoreUint64(&w[i], next)
			} else {
				w[i] = next
			}
			set += int(^old >> (fields & 63) & 1)
			fields >>= 6
		}
		pattern = NextPattern(pattern)
	}
	return set
}

// bloomSetBit sets pattern's bit in a word of the block, and returns 1 if it was clear.
func bloomSetBit(block *[BloomBlockWords]uint64, pattern uint64, word uint) (changed int) {
	old := block[word]
	next := old | 1<<PatternBit(pattern, word)
	block[word] = next
	if next != old {
		changed = 1
	}
	return changed
}

func bloomMarkPortable(b *BloomBlocks, hashes []uint64, found []bool) {
	for i, hash := range hashes {
		if !found[i] {
			found[i] = bloomContainsPortable(b, hash)
		}
	}
}

func bloomAddManyPortable(b *BloomBlocks, hashes []uint64, added []bool) (keys, set int) {
	for i, hash := range hashes {
		n := bloomAddPortable(b, hash)
		added[i] = n > 0
		keys, set = keys+min(n, 1), set+n
	}
	return keys, set
}
