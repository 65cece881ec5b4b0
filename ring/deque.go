package ring

import (
	"slices"
	"unsafe"
)

const (
	minDequeSlots = 8
	// maxKeptBytes bounds the storage that a deque holds on to because it keeps
	// needing it again.
	maxKeptBytes = 64 << 10
)

// A Deque is a double-ended queue that grows and shrinks as needed. Pushes and pops
// take amortized constant time, and indexing constant time. The zero value is an
// empty deque. Use Clone, not assignment, to copy one.
//
// A deque gives storage back when it is less than an eighth full. One that keeps
// filling and draining holds on to as much as 64 KiB, so that it stops allocating.
//
// A Deque is not safe for concurrent use, but its reading methods never write.
type Deque[T any] struct {
	sequence[T]
	shrinkBelow int  // the length under which the storage is too large; 0 if it never is
	floor       int  // the storage does not shrink below this many items
	shrunk      bool // storage has been given back before
}

// Cap returns the number of items that the deque can hold before it next allocates.
func (d *Deque[T]) Cap() int { return len(d.slots) }

// PushBack adds v at the back.
func (d *Deque[T]) PushBack(v T) {
	inlined(func() {
		if d.Len() == len(d.slots) {
			d.makeRoom(1)
		}
		*d.slots.at(d.tail) = v
		d.tail++
	})
}

// PushFront adds v at the front.
func (d *Deque[T]) PushFront(v T) {
	inlined(func() {
		if d.Len() == len(d.slots) {
			d.makeRoom(1)
		}
		d.head--
		*d.slots.at(d.head) = v
	})
}

// PopFront removes and returns the first item, or false if there is none.
func (d *Deque[T]) PopFront() (v T, ok bool) {
	inlined(func() {
		if d.head != d.tail {
			v, ok = d.slots.take(d.head), true
			if d.head++; d.Len() < d.shrinkBelow {
				d.shrink()
			}
		}
	})
	return v, ok
}

// PopBack removes and returns the last item, or false if there is none.
func (d *Deque[T]) PopBack() (v T, ok bool) {
	inlined(func() {
		if d.head != d.tail {
			d.tail--
			if v, ok = d.slots.take(d.tail), true; d.Len() < d.shrinkBelow {
				d.shrink()
			}
		}
	})
	return v, ok
}

// Set replaces item i. It panics if there is none.
func (d *Deque[T]) Set(i int, v T) { *d.item(i) = v }

// PushBackMany is [Deque.PushBack] for each of vs in turn.
func (d *Deque[T]) PushBackMany(vs []T) {
	d.makeRoom(len(vs))
	d.extend(vs)
}

// PushFrontMany is [Deque.PushFront] for each of vs in turn, so the last of them
// ends up first. Insert(0, vs...) keeps their order.
func (d *Deque[T]) PushFrontMany(vs []T) {
	d.makeRoom(len(vs))
	slots, head := d.slots, d.head
	for _, v := range vs {
		head--
		*slots.at(head) = v
	}
	d.head = head
}

// PopFrontMany fills dst as repeated calls of [Deque.PopFront] would, and returns
// the number of items.
func (d *Deque[T]) PopFrontMany(dst []T) int {
	n := d.takeFront(dst)
	d.shrink()
	return n
}

// PopBackMany fills dst as repeated calls of [Deque.PopBack] would, the last item
// first, and returns the number of items.
func (d *Deque[T]) PopBackMany(dst []T) int {
	n := d.CopyTo(dst, max(d.Len()-len(dst), 0))
	slices.Reverse(dst[:n])
	d.dropBack(n)
	d.shrink()
	return n
}

// Clear removes every item.
func (d *Deque[T]) Clear() { d.Trim(0, 0) }

// Clone returns a deque with a shallow copy of the items.
func (d *Deque[T]) Clone() *Deque[T] {
	clone := &Deque[T]{sequence: d.sequence}
	clone.resize(d.Len())
	return clone
}

// Reserve makes room for n items in all, and keeps it however few there are, until
// the next call. Reserve(0) lets the deque shrink again. It panics if n is negative.
func (d *Deque[T]) Reserve(n int) {
	checkCount(n)
	d.floor, d.shrunk = n, false
	if n > len(d.slots) {
		d.resize(n)
	}
	d.setShrinkBelow()
	d.shrink()
}

// makeRoom grows the storage, if need be, so that n more items fit.
func (d *Deque[T]) makeRoom(n int) {
	need := d.Len() + n
	if uint(need) <= uint(len(d.slots)) {
		return
	}
	if d.shrunk {
		d.floor = max(d.floor, min(need, d.maxKeptSlots()))
	}
	d.resize(need)
}

// maxKeptSlots is the largest power of two of items that fit in maxKeptBytes.
func (d *Deque[T]) maxKeptSlots() int {
	return ceilPowerOfTwo(maxKeptBytes/int(max(unsafe.Sizeof(d.slots[0]), 1))+1) / 2
}

// shrink gives storage back if there is far too much. It leaves room for the
// items to double, so that no length is a boundary to thrash at.
func (d *Deque[T]) shrink() {
	if d.Len() < d.shrinkBelow {
		d.shrunk = true
		d.resize(max(2*d.Len(), d.floor))
	}
}

// resize moves the items to new storage for at least n. Their positions stay, so
// iterators carry on.
func (d *Deque[T]) resize(n int) {
	first, second := d.Slices()
	d.slots = newSlots[T](int(max(uint(n), minDequeSlots))) // n may have overflowed, which newSlots reports
	d.slots.write(d.head, first)
	d.slots.write(d.head+uint(len(first)), second)
	d.setShrinkBelow()
}

func (d *Deque[T]) setShrinkBelow() {
	d.shrinkBelow = 0
	if len(d.slots)/2 >= max(d.floor, 2*minDequeSlots) {
		d.shrinkBelow = len(d.slots) / 8
	}
}
