package skiplist

import (
	"unsafe"

	"example.com/ashlar.git/internal/simd"
)

// A large list spends its time waiting for one cache miss after another. The
// functions here make misses overlap, and change no result.

const (
	// cachedLen is about the most items that stay in a core's own cache, where
	// prefetching only costs.
	cachedLen = 1 << 14

	// maxPrefetch is the most bytes worth loading on a guess.
	maxPrefetch = 3 << 10
)

// prefetchItems starts loading a block's items. Waiting to learn which of them are
// wanted would take longer than loading all.
func (l *list[K, V]) prefetchItems(b *block[K, V]) {
	if l.len > cachedLen && unsafe.Sizeof(b.items) <= maxPrefetch {
		simd.PrefetchAll(&b.Order)
		simd.PrefetchAll(&b.items)
	}
}

// prefetchInsert starts loading what an insertion into a leaf reads and writes.
func (l *list[K, V]) prefetchInsert(leaf *block[K, V]) {
	if l.len > cachedLen {
		simd.PrefetchAll(&leaf.keys)
		simd.Prefetch(&leaf.Slots)
		slot := leaf.Free()
		simd.Prefetch(&leaf.items[slot])
		simd.Prefetch(&leaf.ties[slot])
		simd.Prefetch(&leaf.hashes[slot])
	}
}

// prefetchChildren starts loading the links of b if they lead to leaves. Higher
// levels are few enough to stay cached.
func (l *list[K, V]) prefetchChildren(b *block[K, V]) {
	if b.level == 1 && l.len > 16*cachedLen {
		simd.PrefetchAll(&b.down().children)
	}
}

// prefetchEntries starts loading the entries of n items of one leaf.
func (x *locator[K, V]) prefetchEntries(at place[K, V], n int) {
	if x.index.Len() > cachedLen {
		for i := range n {
			x.index.Prefetch(at.leaf.hashes[at.leaf.Slot(at.position+i)])
		}
	}
}

// prefetchPop starts loading what a pop from the same end of the list will need a
// few pops after the one at this place.
func (x *locator[K, V]) prefetchPop(at place[K, V]) {
	const lead = 4
	leaf, position := at.leaf, lead
	if leaf.next == nil {
		if position = at.position - lead; position < 0 {
			leaf, position = leaf.prev, leaf.prev.Len+position
		}
	} else if position >= leaf.Len {
		leaf, position = leaf.next, position-leaf.Len
	}
	slot := leaf.Slot(position) // some slot, even if the neighbour is too short
	x.index.Prefetch(leaf.hashes[slot])
	simd.Prefetch(&leaf.items[slot])
}

// prefetchLookups starts loading the items that lookups of these hashes will read.
func (x *locator[K, V]) prefetchLookups(hashes []uint32) {
	x.index.PrefetchMany(hashes)
	for _, hash := range hashes {
		for entry := range x.index.Candidates(hash) {
			leaf, slot := x.resolve(*entry)
			simd.Prefetch(&leaf.items[slot])
			break
		}
	}
}
