package skiplist

import (
	"errors"
	"fmt"
	"reflect"
)

// CheckInvariants is for the tests outside the package.
func (z *SortedSet[M, S]) CheckInvariants() error {
	l := &z.list
	if err := l.checkInvariants(); err != nil {
		return err
	}
	if (l.locator == nil) != (l.root == nil) {
		return errors.New("a set has a locator exactly when it has blocks")
	}
	if l.locator == nil {
		return nil
	}
	leaves := 0
	for leaf := l.head; leaf != nil; leaf, leaves = leaf.next, leaves+1 {
		for position := range leaf.Len {
			member := leaf.items[leaf.Slot(position)].member
			hash := z.hash(member)
			if leaf.hashes[leaf.Slot(position)] != hash || z.find(member, hash).place() != (place[M, S]{leaf, position}) {
				return fmt.Errorf("the locator has lost %v", member)
			}
		}
	}
	if l.locator.index.Len() != l.len || len(l.locator.leaves)-len(l.locator.free) != leaves {
		return errors.New("the locator has stale entries")
	}
	return nil
}

// CheckInvariants is for the tests outside the package.
func (m *Map[K, V]) CheckInvariants() error { return m.list.checkInvariants() }

// Shape returns the number of leaves and of levels above them.
func (z *SortedSet[M, S]) Shape() (leaves, height int) {
	for leaf := z.list.head; leaf != nil; leaf = leaf.next {
		leaves++
	}
	return leaves, z.list.root.level
}

func (l *list[K, V]) checkInvariants() error {
	var previous probe[K]
	count := 0
	for _, it := range l.walk(span{hi: l.len}) {
		p := l.probeOf(&it)
		if count++; count > 1 && l.compareProbes(previous, p) >= 0 {
			return fmt.Errorf("%v is out of order", it.member)
		}
		previous = p
	}
	if count != l.len {
		return fmt.Errorf("a walk gives %d items of %d", count, l.len)
	}
	if l.root == nil {
		if l.len != len(l.few) || l.len > maxFew || l.head != nil || l.tail != nil {
			return errors.New("a list of few is inconsistent")
		}
		return nil
	}
	if l.few != nil || l.root.parent != nil || l.root.level > 0 && l.root.Len < 2 || l.head.prev != nil {
		return errors.New("the root is inconsistent")
	}
	last := make([]*block[K, V], l.root.level+1)
	count, err := l.checkBlock(l.root, last)
	if err != nil {
		return err
	}
	for _, b := range last {
		if b.next != nil {
			return errors.New("a level goes on past its last block")
		}
	}
	if count != l.len || last[0] != l.tail {
		return fmt.Errorf("the blocks hold %d items of %d, or the tail is wrong", count, l.len)
	}
	return nil
}

// checkBlock returns the number of items under b. last has the block before it on
// each level, leaves first.
func (l *list[K, V]) checkBlock(b *block[K, V], last []*block[K, V]) (count int, err error) {
	level := len(last) - 1
	if b.Len == 0 || b.level != level || b.prev != last[level] || b.prev != nil && b.prev.next != b {
		return 0, fmt.Errorf("a block of level %d is empty or badly linked", level)
	}
	last[level] = b
	var used [blockSlots]bool
	for position := range b.Len {
		slot, want := b.Slot(position), probe[K]{}
		used[slot] = true
		if level == 0 {
			want, count = l.probeOf(&b.items[slot]), count+1
		} else {
			child := b.down().children[slot]
			if child.parent != b || int(child.parentSlot) != slot || child.start() != uint64(count) {
				return 0, fmt.Errorf("a link of level %d has the wrong parent or start", level)
			}
			below, err := l.checkBlock(child, last[:level])
			if err != nil {
				return 0, err
			}
			want, count = child.probeAt(0), count+below
		}
		if got := b.probeAt(position); got.key != want.key || got.tie != want.tie || l.compareMembers(got.member, want.member) != 0 {
			return 0, fmt.Errorf("level %d has %v for %v", level, got, want)
		}
	}
	for slot := range used {
		if !used[slot] && (!reflect.ValueOf(&b.items[slot]).Elem().IsZero() || level > 0 && b.down().children[slot] != nil) {
			return 0, errors.New("a free slot keeps something reachable")
		}
	}
	return count, nil
}
