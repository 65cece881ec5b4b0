package simd

import (
	"bytes"
	"math/bits"
)

// OrderSlots is the number of slots that an [Order] arranges.
const OrderSlots = 64

// A Column holds one word for each slot of an [Order].
type Column = [OrderSlots]uint64

// An Order puts the used slots of a block in sequence, so that what the slots
// hold never moves. The zero value has none in use.
type Order struct {
	used  uint64 // bit s is set if slot s is among the first Len of Slots
	Len   int
	Slots [OrderSlots]uint8 // by position
}

// Slot returns the slot at a position below Len.
func (o *Order) Slot(position int) int {
	return int(o.Slots[position&(OrderSlots-1)] & (OrderSlots - 1)) // the masks spare bounds checks
}

// Position returns the position of a used slot.
func (o *Order) Position(slot int) int { return bytes.IndexByte(o.Slots[:], byte(slot)) }

// Free returns the slot that Append or Insert takes next, or 0 if all are used.
func (o *Order) Free() int { return bits.TrailingZeros64(^o.used) & (OrderSlots - 1) }

// Append takes a free slot, puts it last and returns it.
func (o *Order) Append() (slot int) {
	slot = o.Free()
	o.Slots[o.Len] = uint8(slot)
	o.used |= 1 << slot
	o.Len++
	return slot
}

// Insert takes a free slot, puts it at position and returns it.
func (o *Order) Insert(position int) (slot int) {
	slot = o.Append()
	if position < o.Len-1 {
		copy(o.Slots[position+1:], o.Slots[position:o.Len-1])
		o.Slots[position] = uint8(slot)
	}
	return slot
}

// Remove frees the n slots from position on.
func (o *Order) Remove(position, n int) {
	for _, slot := range o.Slots[position : position+n] {
		o.used &^= 1 << (slot & (OrderSlots - 1))
	}
	copy(o.Slots[position:], o.Slots[position+n:o.Len])
	o.Len -= n
}

// Search returns the positions [lo, hi) whose slots hold the pair (key, tie), or
// where it would go. The pairs must not fall from one position to the next. If
// ties is nil, keys alone count.
func (o *Order) Search(keys, ties *Column, key, tie uint64) (lo, hi int) {
	return searchOrder(o, keys, ties, key, tie)
}

// AddAfter adds delta to the values of the slots that come after slot. The values
// must rise strictly from one position to the next. Those of free slots may change.
func (o *Order) AddAfter(values *Column, slot int, delta uint64) {
	addAfter(o, values, slot&(OrderSlots-1), delta)
}

func searchOrderPortable(o *Order, keys, ties *Column, key, tie uint64) (lo, hi int) {
	lo, hi = o.equalRange(keys, key, 0, o.Len)
	if ties == nil || lo == hi {
		return lo, hi
	}
	return o.equalRange(ties, tie, lo, hi)
}

// equalRange narrows the positions [lo, hi) to those that hold x.
func (o *Order) equalRange(column *Column, x uint64, lo, hi int) (int, int) {
	lo = o.firstAtLeast(column, x, lo, hi)
	switch {
	case lo == hi || column[o.Slot(lo)] != x:
		return lo, lo
	case column[o.Slot(hi-1)] == x:
		return lo, hi
	case column[o.Slot(lo+1)] != x:
		return lo, lo + 1
	}
	return lo, o.firstAtLeast(column, x+1, lo, hi)
}

// firstAtLeast is a binary search that takes no branch on the data.
func (o *Order) firstAtLeast(column *Column, x uint64, lo, hi int) int {
	for n := hi - lo; n > 0; n /= 2 {
		_, less := bits.Sub64(column[o.Slot(lo+n/2)], x, 0)
		lo += (n - n/2) & -int(less)
	}
	return lo
}

func addAfterPortable(o *Order, values *Column, slot int, delta uint64) {
	for position := o.Len - 1; position > 0 && o.Slot(position) != slot; position-- {
		values[o.Slot(position)] += delta
	}
}
