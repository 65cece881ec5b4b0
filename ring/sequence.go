package ring

import (
	"iter"
	"slices"
)

// sequence is the run of items in a [Buffer] or a [Deque], with the methods that
// read it.
type sequence[T any] struct {
	slots      slots[T]
	head, tail uint
}

// Len returns the number of items.
func (s *sequence[T]) Len() int { return int(s.tail - s.head) }

// At returns item i, counting from 0 at the front. It panics if there is none.
func (s *sequence[T]) At(i int) T { return *s.item(i) }

// Front returns the first item, or false if there is none.
func (s *sequence[T]) Front() (v T, ok bool) {
	if s.head == s.tail {
		return v, false
	}
	return *s.slots.at(s.head), true
}

// Back returns the last item, or false if there is none.
func (s *sequence[T]) Back() (v T, ok bool) {
	if s.head == s.tail {
		return v, false
	}
	return *s.slots.at(s.tail - 1), true
}

// Slices returns the items, front to back, as two views of the storage. The
// second is empty unless the items wrap around. The views are valid until an item
// is next added, removed or moved.
func (s *sequence[T]) Slices() (first, second []T) { return s.slots.span(s.head, s.Len()) }

// AppendTo appends the items, front to back, to dst and returns the result.
func (s *sequence[T]) AppendTo(dst []T) []T {
	first, second := s.Slices()
	return append(append(slices.Grow(dst, s.Len()), first...), second...)
}

// CopyTo copies items to dst, starting with item from, until either runs out, and
// returns how many. It panics unless 0 <= from <= Len.
func (s *sequence[T]) CopyTo(dst []T, from int) int {
	s.checkRange(from, s.Len())
	n := min(len(dst), s.Len()-from)
	s.slots.read(s.head+uint(from), dst[:n])
	return n
}

// All yields the items from front to back. The loop may push and pop: it visits
// the items that were there when it began and still are, and an item pushed in
// the place of one of those. After other changes it may skip or repeat items, but
// it never yields more than there were.
func (s *sequence[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		head, tail := s.head, s.tail
		for pos := head; pos != tail; pos++ {
			if s.stillHolds(pos, head, tail) && !yield(*s.slots.at(pos)) {
				return
			}
		}
	}
}

// Backward is All from back to front.
func (s *sequence[T]) Backward() iter.Seq[T] {
	return func(yield func(T) bool) {
		head, tail := s.head, s.tail
		for pos := tail - 1; pos != head-1; pos-- {
			if s.stillHolds(pos, head, tail) && !yield(*s.slots.at(pos)) {
				return
			}
		}
	}
}

// stillHolds reports whether there is an item at pos, which lies between an earlier
// head and tail. The first test compiles to nothing in a loop that stores nothing.
func (s *sequence[T]) stillHolds(pos, head, tail uint) bool {
	return s.head == head && s.tail == tail || pos-s.head < s.tail-s.head
}

func (s *sequence[T]) item(i int) *T {
	if uint(i) >= s.tail-s.head {
		panic(indexError{i, int(s.tail - s.head)})
	}
	return s.slots.at(s.head + uint(i))
}

func (s *sequence[T]) checkRange(i, j int) {
	if i < 0 || i > j || j > s.Len() {
		panic(rangeError{i, j, s.Len()})
	}
}

// extend adds vs at the back, where there must be room.
func (s *sequence[T]) extend(vs []T) {
	s.slots.write(s.tail, vs)
	s.tail += uint(len(vs))
}

// takeFront moves items from the front to dst until either runs out.
func (s *sequence[T]) takeFront(dst []T) int {
	n := s.CopyTo(dst, 0)
	s.dropFront(n)
	return n
}

func (s *sequence[T]) dropFront(n int) {
	s.slots.zero(s.head, n)
	s.head += uint(n)
}

func (s *sequence[T]) dropBack(n int) {
	s.tail -= uint(n)
	s.slots.zero(s.tail, n)
}
