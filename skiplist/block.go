package skiplist

import (
	"unsafe"

	"example.com/ashlar.git/internal/simd"
)

const blockSlots = simd.OrderSlots

// A block holds up to 64 neighbours on one level of the list. An entry stays in
// its slot until the block splits or merges; the Order says in what sequence the
// slots come.
//
// With the allocator's 8-byte header, the fields before Order.Slots fill one cache
// line, so every column starts on another.
type block[K, V any] struct {
	parent     *block[K, V]
	prev, next *block[K, V]
	level      int    // 0 in a leaf
	id         uint32 // of a leaf, in the locator
	parentSlot uint8
	runEnd     uint8 // the position after the latest insertion; 0 if there was none
	simd.Order
	keys, ties simd.Column
	hashes     [blockSlots]uint32 // of a leaf's members, if there is a locator
	items      [blockSlots]item[K, V]
}

// links lead from an upper block to the level below. Each entry of an upper block
// is a copy of the probe of its child's first entry.
type links[K, V any] struct {
	starts   simd.Column // how many of the items under the block come before the child's
	children [blockSlots]*block[K, V]
}

// An upperBlock is how a block above the leaves is allocated.
type upperBlock[K, V any] struct {
	block[K, V]
	links[K, V]
}

func newBlock[K, V any](level int) *block[K, V] {
	if level == 0 {
		return new(block[K, V])
	}
	upper := new(upperBlock[K, V])
	upper.level = level
	return &upper.block
}

// down returns the links of b, which must not be a leaf. That is sound because
// newBlock makes every such block the first field of an upperBlock. A pointer to
// the links would cost one more cache miss on each level.
func (b *block[K, V]) down() *links[K, V] { return &(*upperBlock[K, V])(unsafe.Pointer(b)).links }

func (b *block[K, V]) probeAt(position int) probe[K] {
	slot := b.Slot(position)
	return probe[K]{b.keys[slot], b.ties[slot], b.items[slot].member}
}

func (b *block[K, V]) setProbe(slot int, p probe[K]) {
	b.keys[slot], b.ties[slot], b.items[slot].member = p.key, p.tie, p.member
}

func (b *block[K, V]) adopt(slot int, child *block[K, V], start uint64) {
	b.down().children[slot], b.down().starts[slot] = child, start
	child.parent, child.parentSlot = b, uint8(slot)
}

// start returns how many of the items under b's parent come before b's.
func (b *block[K, V]) start() uint64 { return b.parent.down().starts[b.parentSlot%blockSlots] }

// shiftStarts adds delta to all starts of an upper block.
func (b *block[K, V]) shiftStarts(delta uint64) {
	for slot := range b.down().starts {
		b.down().starts[slot] += delta
	}
}

// recount tells the levels above that the leaf b is about to gain delta items.
func (b *block[K, V]) recount(delta int) {
	// Nothing starts after the last block of a level, so appending is free.
	for ; b.next != nil; b = b.parent {
		b.parent.AddAfter(&b.parent.down().starts, int(b.parentSlot), uint64(delta))
	}
}

// publishFirst copies b's new first entry to the levels above.
func (b *block[K, V]) publishFirst() {
	first := b.probeAt(0)
	for ; b.parent != nil; b = b.parent {
		b.parent.setProbe(int(b.parentSlot), first)
		if b.parent.Slot(0) != int(b.parentSlot) {
			break
		}
	}
}

// vacate frees n entries from position on, and lets go of what they refer to.
func (b *block[K, V]) vacate(position, n int) {
	for i := range n {
		slot := b.Slot(position + i)
		b.items[slot] = item[K, V]{}
		if b.level > 0 {
			b.down().children[slot] = nil
		}
	}
	b.Remove(position, n)
}
