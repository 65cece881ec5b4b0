package skiplist

import (
	"slices"

	"example.com/ashlar.git/internal/index"
)

// A locator finds a member's leaf and slot from its hash. It holds no members and
// no pointer for each, so it is small and the garbage collector skips it.
type locator[K, V any] struct {
	index  index.Index[location]
	leaves []*block[K, V] // by id; nil for the ids in free
	free   []uint32
}

// A location is a leaf's id and a slot.
type location uint32

func locationOf[K, V any](leaf *block[K, V], slot int) location {
	return location(leaf.id*blockSlots + uint32(slot))
}

func (x *locator[K, V]) resolve(at location) (leaf *block[K, V], slot int) {
	return x.leaves[at/blockSlots], int(at % blockSlots)
}

// remember files the item in a slot under hash.
func (x *locator[K, V]) remember(leaf *block[K, V], slot int, hash uint32) {
	leaf.hashes[slot] = hash
	x.index.Insert(hash, locationOf(leaf, slot))
}

// entryFor returns the index entry that leads to a slot.
func (x *locator[K, V]) entryFor(leaf *block[K, V], slot int) *location {
	for entry := range x.index.Candidates(leaf.hashes[slot]) {
		if *entry == locationOf(leaf, slot) {
			return entry
		}
	}
	panic("skiplist: a member is missing from the index; was the set changed concurrently?")
}

// forget deletes the entries of n items of one leaf.
func (x *locator[K, V]) forget(at place[K, V], n int) {
	if n > 1 {
		x.prefetchEntries(at, n)
	}
	for i := range n {
		slot := at.leaf.Slot(at.position + i)
		x.index.Delete(at.leaf.hashes[slot], x.entryFor(at.leaf, slot))
	}
}

// register gives a new leaf its id.
func (x *locator[K, V]) register(leaf *block[K, V]) {
	if last := len(x.free) - 1; last >= 0 {
		leaf.id, x.free = x.free[last], x.free[:last]
		x.leaves[leaf.id] = leaf
		return
	}
	leaf.id = uint32(len(x.leaves))
	x.leaves = append(x.leaves, leaf)
}

// unregister frees the id of an empty leaf. Once nearly all ids are free, it
// renumbers the other leaves to give their table's memory back.
func (x *locator[K, V]) unregister(leaf *block[K, V]) {
	const idsPerLeaf = 64
	x.leaves[leaf.id], x.free = nil, append(x.free, leaf.id)
	if len(x.leaves) < idsPerLeaf*(len(x.leaves)-len(x.free)) {
		return
	}
	old := x.leaves
	x.leaves, x.free = nil, nil
	for _, leaf := range old {
		if leaf != nil {
			x.register(leaf)
		}
	}
	for entry := range x.index.All() {
		*entry = locationOf(old[*entry/blockSlots], int(*entry%blockSlots))
	}
}

func (x *locator[K, V]) cloneWithoutLeaves() *locator[K, V] {
	return &locator[K, V]{x.index.Clone(), make([]*block[K, V], len(x.leaves)), slices.Clone(x.free)}
}
