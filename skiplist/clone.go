package skiplist

import "slices"

// clone copies the list block by block, which keeps every location valid.
func (l *list[K, V]) clone() list[K, V] {
	c := *l
	c.few, c.head, c.tail = slices.Clone(l.few), nil, nil
	if l.locator != nil {
		c.locator = l.locator.cloneWithoutLeaves()
	}
	if l.root != nil {
		c.root = c.cloneBlock(l.root, nil)
	}
	return c
}

// cloneBlock copies b and all below it into l, and links the copy after prev.
func (l *list[K, V]) cloneBlock(b, prev *block[K, V]) *block[K, V] {
	c := newBlock[K, V](b.level)
	*c = *b
	c.prev = prev
	if prev != nil {
		prev.next = c
	}
	if b.level == 0 {
		if l.tail = c; prev == nil {
			l.head = c
		}
		if l.locator != nil {
			l.locator.leaves[c.id] = c
		}
		return c
	}
	var child *block[K, V]
	if prev != nil {
		child = prev.down().children[prev.Slot(prev.Len-1)]
	}
	for position := range b.Len {
		slot := b.Slot(position)
		child = l.cloneBlock(b.down().children[slot], child)
		c.adopt(slot, child, b.down().starts[slot])
	}
	return c
}
