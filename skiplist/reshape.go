package skiplist

// A block with fewer than sparseLen entries merges with a neighbour if the two
// have at most mergedLen. The gaps to half and to full keep blocks from splitting
// and merging by turns.
const (
	sparseLen = 24
	mergedLen = 56
)

// put adds an entry to b, splitting it if it is full, and returns where the entry
// went. An upper entry comes with its child and start.
func (l *list[K, V]) put(b *block[K, V], position int, p probe[K], child *block[K, V], start uint64) (*block[K, V], int) {
	left, right := b, (*block[K, V])(nil)
	if b.Len == blockSlots {
		cut := b.cutFor(position)
		right = l.split(b, cut)
		if position > cut || cut == blockSlots {
			b, position = right, position-cut
		}
	}
	slot := b.Insert(position)
	b.setProbe(slot, p)
	b.runEnd = uint8(position + 1)
	if child != nil {
		b.adopt(slot, child, start)
	}
	if position == 0 && b == left {
		b.publishFirst()
	}
	if right != nil {
		l.promote(left, right)
	}
	return b, slot
}

// cutFor returns how many entries the full block b keeps when one is to go at
// position. A rising or falling run never comes back, so it leaves full blocks behind.
func (b *block[K, V]) cutFor(position int) int {
	switch {
	case position == 0 || position == int(b.runEnd)-1:
		return min(position, blockSlots/2)
	case b.next == nil || position == int(b.runEnd):
		return max(position, blockSlots/2)
	}
	return blockSlots / 2
}

// split moves the entries from position cut on to a new block after b.
func (l *list[K, V]) split(b *block[K, V], cut int) *block[K, V] {
	right := newBlock[K, V](b.level)
	right.prev, right.next = b, b.next
	if b.next != nil {
		b.next.prev = right
	}
	b.next, b.runEnd = right, 0
	if b == l.tail {
		l.tail = right
	}
	if b.level == 0 && l.locator != nil {
		l.locator.register(right)
	}
	l.move(b, cut, right)
	return right
}

// promote enters right, which was just split off left, in the level above.
func (l *list[K, V]) promote(left, right *block[K, V]) {
	if left == l.root {
		l.root = newBlock[K, V](left.level + 1)
		l.put(l.root, 0, left.probeAt(0), left, 0)
	}
	leftItems := uint64(left.Len)
	if right.level > 0 {
		leftItems = right.down().starts[right.Slot(0)]
		right.shiftStarts(-leftItems)
	}
	position := left.parent.Position(int(left.parentSlot))
	l.put(left.parent, position+1, right.probeAt(0), right, left.start()+leftItems)
}

// move appends the entries of from, from position first on, to to.
func (l *list[K, V]) move(from *block[K, V], first int, to *block[K, V]) {
	n, located := from.Len-first, from.level == 0 && l.locator != nil
	if located {
		l.locator.prefetchEntries(place[K, V]{from, first}, n)
	}
	for i := range n {
		old, slot := from.Slot(first+i), to.Append()
		to.keys[slot], to.ties[slot] = from.keys[old], from.ties[old]
		to.hashes[slot], to.items[slot] = from.hashes[old], from.items[old]
		if from.level > 0 {
			to.adopt(slot, from.down().children[old], from.down().starts[old])
		}
	}
	if located {
		for i := range n {
			*l.locator.entryFor(from, from.Slot(first+i)) = locationOf(to, to.Slot(to.Len-n+i))
		}
	}
	from.vacate(first, n)
}

// take removes n entries of b, and then b itself if it is empty or can merge.
func (l *list[K, V]) take(b *block[K, V], position, n int) {
	b.vacate(position, n)
	switch {
	case b == l.root:
		for l.root.level > 0 && l.root.Len == 1 {
			l.root = l.root.down().children[l.root.Slot(0)]
			l.root.parent = nil
		}
		return
	case b.Len == 0:
		l.unlink(b)
		return
	case position == 0:
		b.publishFirst()
	}
	if b.Len < sparseLen && !l.merge(b.prev, b) {
		l.merge(b, b.next)
	}
}

// merge moves the entries of right to left if they are siblings with room to spare.
func (l *list[K, V]) merge(left, right *block[K, V]) bool {
	if left == nil || right == nil {
		return false
	}
	limit := mergedLen
	if left.prev == nil || right.next == nil {
		limit = sparseLen // a queue is about to empty its end block anyway
	}
	if left.Len+right.Len > limit || left.parent != right.parent {
		return false
	}
	if right.level > 0 {
		right.shiftStarts(right.start() - left.start())
	}
	l.move(right, 0, left)
	l.unlink(right)
	return true
}

// unlink removes the empty block b from its level and from the one above.
func (l *list[K, V]) unlink(b *block[K, V]) {
	if b.prev != nil {
		b.prev.next = b.next
	}
	if b.next != nil {
		b.next.prev = b.prev
	}
	if b == l.head {
		l.head = b.next
	}
	if b == l.tail {
		l.tail = b.prev
	}
	if b.level == 0 && l.locator != nil {
		l.locator.unregister(b)
	}
	l.take(b.parent, b.parent.Position(int(b.parentSlot)), 1)
}
