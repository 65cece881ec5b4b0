package ring

import (
	"fmt"
	"math/bits"
	"slices"
	"unsafe"
)

// Every type in the package stands on the index arithmetic in this file.
//
// A position is a counter that runs freely and may wrap around; its low bits name
// a slot. The head is the position of the first item and the tail that of the
// slot after the last, so their difference is the length, and full and empty need
// no spare slot to tell them apart. Slots outside that range hold zero, so that a
// removed item is not kept alive.

// slots is circular storage. Its length is zero or a power of two.
type slots[T any] []T

// maxCapacity is the largest power of two that an int holds.
const maxCapacity = 1 << (bits.UintSize - 2)

// newSlots returns storage for at least capacity items.
func newSlots[T any](capacity int) slots[T] {
	if capacity < 1 || capacity > maxCapacity {
		panic(fmt.Sprintf("ring: capacity %d is not between 1 and %d", capacity, maxCapacity))
	}
	return make(slots[T], ceilPowerOfTwo(capacity))
}

func ceilPowerOfTwo(n int) int { return 1 << bits.Len(uint(n-1)) }

// at returns the slot of a position.
func (s slots[T]) at(pos uint) *T { return &s[pos&uint(len(s)-1)] }

// take empties the slot of a position and returns what it held.
func (s slots[T]) take(pos uint) (v T) {
	slot := s.at(pos)
	v, *slot = *slot, v
	return
}

// span returns the n slots from pos on. The second part is empty unless they
// wrap. Neither has spare capacity for an append to write into.
func (s slots[T]) span(pos uint, n int) (first, second []T) {
	start := int(pos & uint(max(len(s)-1, 0)))
	end := min(start+n, len(s))
	wrapped := start + n - end
	return s[start:end:end], s[:wrapped:wrapped]
}

// write copies src to the slots from pos on.
func (s slots[T]) write(pos uint, src []T) {
	first, second := s.span(pos, len(src))
	if n := copy(first, src); len(second) > 0 {
		copy(second, src[n:])
	}
}

// read fills dst from the slots from pos on.
func (s slots[T]) read(pos uint, dst []T) {
	first, second := s.span(pos, len(dst))
	if n := copy(dst, first); len(second) > 0 {
		copy(dst[n:], second)
	}
}

// zero empties the n slots from pos on.
func (s slots[T]) zero(pos uint, n int) {
	first, second := s.span(pos, n)
	clear(first)
	clear(second)
}

// move copies n slots from one position to another, as the built-in copy would.
// The two ranges together must not reach all the way round.
func (s slots[T]) move(to, from uint, n int) {
	first, second := s.span(from, n)
	if rest := to + uint(len(first)); int(to-from) < 0 {
		s.write(to, first)
		s.write(rest, second)
	} else {
		s.writeBackward(rest, second)
		s.writeBackward(to, first)
	}
}

// writeBackward is write for a source that overlaps the start of its destination.
func (s slots[T]) writeBackward(pos uint, src []T) {
	first, second := s.span(pos, len(src))
	copy(second, src[len(first):])
	copy(first, src)
}

// detach returns vs, or a copy if it is a view of these slots that moving items
// would spoil. The addresses are only compared, never turned back into pointers.
func (s slots[T]) detach(vs []T) []T {
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(vs))) - uintptr(unsafe.Pointer(unsafe.SliceData(s)))
	if offset < uintptr(len(s))*unsafe.Sizeof(s[0]) {
		return slices.Clone(vs)
	}
	return vs
}
