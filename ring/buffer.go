package ring

import "slices"

// A Buffer is a first-in, first-out queue of fixed capacity. When it is full it
// either refuses an item or drops the oldest, as the caller chooses. The front is
// the oldest item. Calls on single items take constant time and never allocate.
//
// A Buffer is not safe for concurrent use, but its reading methods never write.
type Buffer[T any] struct {
	sequence[T]
	capacity uint
}

// NewBuffer returns a buffer that holds exactly capacity items. It panics if
// capacity is below 1.
func NewBuffer[T any](capacity int) *Buffer[T] {
	return &Buffer[T]{sequence[T]{slots: newSlots[T](capacity)}, uint(capacity)}
}

// Cap returns the number of items that the buffer holds when it is full.
func (b *Buffer[T]) Cap() int { return int(b.capacity) }

// TryPush adds v at the back, or returns false if the buffer is full.
func (b *Buffer[T]) TryPush(v T) bool {
	if b.tail-b.head == b.capacity {
		return false
	}
	*b.slots.at(b.tail) = v
	b.tail++
	return true
}

// Overwrite adds v at the back. If the buffer was full, it drops the oldest item
// and returns that and true.
func (b *Buffer[T]) Overwrite(v T) (evicted T, ok bool) {
	inlined(func() {
		if b.tail-b.head == b.capacity {
			evicted, ok = b.slots.take(b.head), true
			b.head++
		}
		*b.slots.at(b.tail) = v
		b.tail++
	})
	return evicted, ok
}

// TryPop removes and returns the oldest item, or false if there is none.
func (b *Buffer[T]) TryPop() (v T, ok bool) {
	if b.head == b.tail {
		return v, false
	}
	b.head++
	return b.slots.take(b.head - 1), true
}

// PushMany adds as many of vs as fit, in order, and returns how many.
func (b *Buffer[T]) PushMany(vs []T) int {
	n := min(len(vs), b.Cap()-b.Len())
	b.extend(vs[:n])
	return n
}

// OverwriteMany is [Buffer.Overwrite] for each of vs. It returns the number of
// items dropped, counting those of vs that later ones displaced.
func (b *Buffer[T]) OverwriteMany(vs []T) (evicted int) {
	evicted = max(len(vs)-(b.Cap()-b.Len()), 0)
	kept := b.slots.detach(vs[max(len(vs)-b.Cap(), 0):])
	b.dropFront(min(evicted, b.Len()))
	b.extend(kept)
	return evicted
}

// PopMany moves the oldest items to dst until either runs out, and returns how many.
func (b *Buffer[T]) PopMany(dst []T) int { return b.takeFront(dst) }

// Discard removes the oldest n items, or all if there are fewer, and returns how
// many. It panics if n is negative.
func (b *Buffer[T]) Discard(n int) int {
	checkCount(n)
	n = min(n, b.Len())
	b.dropFront(n)
	return n
}

// Clear removes every item.
func (b *Buffer[T]) Clear() { b.dropFront(b.Len()) }

// Clone returns a buffer with the same capacity and a shallow copy of the items.
func (b *Buffer[T]) Clone() *Buffer[T] {
	clone := *b
	clone.slots = slices.Clone(b.slots)
	return &clone
}
