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

// fewSlots is the number up to which a loop beats calls to copy.
const fewSlots = 4

// newSlots returns storage for at least capacity items.
func newSlots[T any](capacity int) slots[T] {
	if capacity < 1 || capacity > maxCapacity {
		panic(fmt.Sprintf("ring: capacity %d is not between 1 and %d", capacity, maxCapacity))
	}
	return make(slots[T], ceilPowerOfTwo(capacity))
}

func ceilPowerOfTwo(n int) int { return 1 << bits.Len(uint(n-1)) }

// index returns the index of a position's slot. Storage of length zero has only position 0.
func (s slots[T]) index(pos uint) uint { return pos & uint(len(s)-1) }

// at returns the slot of a position.
func (s slots[T]) at(pos uint) *T { return &s[s.index(pos)] }

// take empties the slot of a position and returns what it held.
func (s slots[T]) take(pos uint) (v T) {
	slot := s.at(pos)
	v, *slot = *slot, v
	return
}

// span returns the n slots from pos on. The second part is empty unless they
// wrap. Neither has spare capacity for an append to write into.
func (s slots[T]) span(pos uint, n int) (first, second []T) {
	start := int(s.index(pos))
	end := min(start+n, len(s))
	wrapped := start + n - end
	return s[start:end:end], s[:wrapped:wrapped]
}

// write copies src to the slots from pos on.
func (s slots[T]) write(pos uint, src []T) {
	if n := copy(s[s.index(pos):], src); n < len(src) {
		copy(s, src[n:])
	}
}

// read fills dst from the slots from pos on.
func (s slots[T]) read(pos uint, dst []T) {
	if n := copy(dst, s[s.index(pos):]); n < len(dst) {
		copy(dst[n:], s)
	}
}

// zero empties the n slots from pos on.
func (s slots[T]) zero(pos uint, n int) {
	if n == 1 {
		s.take(pos)
		return
	}
	first, second := s.span(pos, n)
	clear(first)
	clear(second)
}

// move copies n slots from one position to another, as the built-in copy would.
// The two ranges together must not reach all the way round.
func (s slots[T]) move(to, from uint, n int) {
	if n <= fewSlots {
		step := uint(1)
		if int(to-from) > 0 {
			to, from, step = to+uint(n-1), from+uint(n-1), ^uint(0)
		}
		for ; n > 0; to, from, n = to+step, from+step, n-1 {
			*s.at(to) = *s.at(from)
		}
		return
	}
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
