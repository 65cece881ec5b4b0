package skiplist

import "slices"

// A list is the blocked skip list under both SortedSet and Map.
//
//	level     a doubly linked chain of blocks; the lowest holds the items
//	leaf      a block of the lowest level
//	slot      where an entry lives in its block
//	position  where it comes in its block's order
//	rank      where an item comes in the whole list
//	locator   the hash index from a member to its leaf and slot
//
// The first entry of every block is promoted to the level above, up to a level of
// one block, the root. A block that fills up splits, so about one entry in 44 is
// promoted and searches take O(log n) steps whatever the input. Upper entries
// count the items that they skip, which gives ranks on the way down or up.
//
// A block takes kilobytes, so a list of a few items is a sorted slice.
type list[K, V any] struct {
	ordering[K, V]
	few        []item[K, V] // the items while root is nil
	root       *block[K, V]
	head, tail *block[K, V]   // the first and last leaves
	locator    *locator[K, V] // nil in a Map, and while root is nil
	len        int
	arrivals   uint64 // the arrival of the next item
	version    uint64 // changes whenever places do
	loads      uint64 // ends running loops, as loaded items may have arrivals older than theirs
}

// A slice turns into blocks when it passes maxFew items, and back at half that.
const maxFew = 20

// A place is a position in a leaf, or in few if leaf is nil. It is valid until
// the list changes.
type place[K, V any] struct {
	leaf     *block[K, V]
	position int
}

func (l *list[K, V]) itemAt(at place[K, V]) *item[K, V] {
	if at.leaf == nil {
		return &l.few[at.position]
	}
	return &at.leaf.items[at.leaf.Slot(at.position)]
}

// end returns the place after the last item.
func (l *list[K, V]) end() place[K, V] {
	if l.tail == nil {
		return place[K, V]{nil, l.len}
	}
	return place[K, V]{l.tail, l.tail.Len}
}

// at returns the item at rank, which counts from the end if it is negative.
func (l *list[K, V]) at(rank int) (member K, value V, ok bool) {
	if rank < 0 {
		rank += l.len
	}
	if rank < 0 || rank >= l.len {
		return member, value, false
	}
	it := l.itemAt(l.seek(rank))
	return it.member, it.value, true
}

// pop removes and returns the item at rank, the first or the last.
func (l *list[K, V]) pop(rank int) (member K, value V, ok bool) {
	if l.len == 0 {
		return member, value, false
	}
	at := l.seek(rank)
	it := l.itemAt(at)
	member, value = it.member, it.value
	if l.locator != nil {
		l.locator.forget(at, 1)
		if l.len > cachedLen {
			l.locator.prefetchPop(at)
		}
	}
	l.remove(at, 1)
	return member, value, true
}

// insert adds an item at the place that a search for p gave, and returns the leaf
// and slot that it took. The caller tells the locator.
func (l *list[K, V]) insert(at place[K, V], p probe[K], value V) (leaf *block[K, V], slot int) {
	arrival := l.arrivals
	l.arrivals++
	l.version++
	l.len++
	if at.leaf == nil {
		if len(l.few) < maxFew {
			if len(l.few) == cap(l.few) { // append would double it
				l.few = append(make([]item[K, V], 0, min(len(l.few)+2+len(l.few)/3, maxFew)), l.few...)
			}
			l.few = slices.Insert(l.few, at.position, item[K, V]{value, p.member, arrival})
			return nil, at.position
		}
		at.leaf = l.useBlocks()
		p = l.probeOf(&item[K, V]{value, p.member, arrival}) // there is a reference now
	}
	at.leaf.recount(1)
	leaf, slot = l.put(at.leaf, at.position, p, nil, 0)
	leaf.items[slot].value, leaf.items[slot].arrival = value, arrival
	return leaf, slot
}

// remove takes out n items of one leaf, which the locator has already forgotten.
func (l *list[K, V]) remove(at place[K, V], n int) {
	l.version++
	l.len -= n
	if at.leaf == nil {
		l.few = slices.Delete(l.few, at.position, at.position+n)
		return
	}
	at.leaf.recount(-n)
	l.take(at.leaf, at.position, n)
	if l.len <= maxFew/2 {
		l.useSlice()
	}
}

// removeRanks takes out the items of ranks [lo, hi).
func (l *list[K, V]) removeRanks(lo, hi int) {
	if hi-lo == l.len {
		l.clear()
		return
	}
	for lo < hi {
		at, n := l.seek(lo), hi-lo
		if at.leaf != nil {
			n = min(n, at.leaf.Len-at.position)
		}
		if l.locator != nil {
			l.locator.forget(at, n)
		}
		l.remove(at, n)
		hi -= n
	}
}

// useBlocks moves the items from the slice to a leaf, and returns it.
func (l *list[K, V]) useBlocks() *block[K, V] {
	leaf := newBlock[K, V](0)
	l.referTo(l.few[len(l.few)/2].member)
	for position := range l.few {
		slot := leaf.Append()
		leaf.setProbe(slot, l.probeOf(&l.few[position]))
		leaf.items[slot] = l.few[position]
	}
	l.few, l.root, l.head, l.tail = nil, leaf, leaf, leaf
	return leaf
}

func (l *list[K, V]) useSlice() {
	few := make([]item[K, V], 0, l.len)
	for leaf := l.head; leaf != nil; leaf = leaf.next {
		for position := range leaf.Len {
			few = append(few, leaf.items[leaf.Slot(position)])
		}
	}
	l.clear()
	l.few, l.len = few, len(few)
}

func (l *list[K, V]) clear() {
	*l = list[K, V]{ordering: l.ordering, arrivals: l.arrivals, version: l.version + 1, loads: l.loads}
	l.reference = ""
}
