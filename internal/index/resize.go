package index

import (
	"math/bits"
	"unsafe"
)

const (
	minSlots = 8

	// sparse is the number of slots to an entry at which a segment shrinks.
	sparse = 8

	// segmentBytes is the least that is sure to hold a huge page. Splitting that much
	// takes milliseconds.
	segmentBytes = 4 << 20
)

// capacity returns how many entries fit in so many slots.
func capacity(slots int) int { return slots - slots/4 }

// splitSlots returns the size at which a segment splits in place of doubling.
func splitSlots[E any]() int {
	return max(minSlots, 1<<bits.Len(uint((segmentBytes-1)/unsafe.Sizeof(slot[E]{}))))
}

// Reserve makes room for n entries in all, so that inserting up to that many
// rarely grows the index. It may move every entry. Delete may release the room.
func (x *Index[E]) Reserve(n int) {
	room := 0
	for s := range x.segments() {
		room += capacity(len(s.slots))
	}
	if n > room {
		x.rebuild(n)
	}
}

// rebuild moves the entries to equal segments with room for n in all.
func (x *Index[E]) rebuild(n int) {
	slots, depth := minSlots, 0
	for ; capacity(slots) <= (n-1)>>depth; slots *= 2 {
		if slots == splitSlots[E]() {
			slots, depth = slots/2, depth+1
		}
	}
	rebuilt := Index[E]{directory: make([]*segment[E], 1<<depth)}
	for i := range rebuilt.directory {
		rebuilt.directory[i] = newSegment[E](slots, depth)
	}
	for s := range x.segments() {
		for _, old := range s.slots {
			if old.hash != vacant {
				rebuilt.Insert(old.hash, old.entry)
			}
		}
	}
	*x = rebuilt
}

// grow doubles or splits s, the full segment of hash.
func (x *Index[E]) grow(s *segment[E], hash uint32) {
	// Past 32 bits in all, the directory would use the bits that choose the slot.
	if len(s.slots) < splitSlots[E]() || s.depth+bits.Len(uint(len(s.slots))) > 32 {
		s.resize(2 * len(s.slots))
		return
	}
	if len(x.directory) == 1<<s.depth {
		doubled := make([]*segment[E], 2*len(x.directory))
		for i := range doubled {
			doubled[i] = x.directory[i/2]
		}
		x.directory = doubled
	}
	run := len(x.directory) >> s.depth
	first := int(uint64(hash)>>(32-s.depth)) * run
	halves := s.split()
	for i := range run {
		x.directory[first+i] = halves[2*i/run]
	}
}

// shrink halves the sparse segment s, or joins all segments if little is left.
func (x *Index[E]) shrink(s *segment[E]) {
	if len(x.directory) > 1 && x.count < splitSlots[E]()/sparse {
		x.rebuild(2 * x.count)
		return
	}
	s.resize(len(s.slots) / 2)
}
