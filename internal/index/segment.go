package index

import (
	"slices"

	"example.com/ashlar.git/internal/mem"
)

// vacant is the hash of an empty slot.
const vacant = 0

// occupied returns the hash as it is stored, which is never vacant.
func occupied(hash uint32) uint32 { return max(hash, vacant+1) }

// differ returns 1 if a and b differ, and otherwise 0.
func differ(a, b uint32) uint {
	if a != b {
		return 1
	}
	return 0
}

type slot[E any] struct {
	hash  uint32
	entry E
}

// A segment is a linearly probed table for the hashes that share their top depth
// bits. It always has a vacant slot, which ends every search.
type segment[E any] struct {
	slots []slot[E] // a power of two long
	count int
	depth int
}

func newSegment[E any](slots, depth int) *segment[E] {
	return &segment[E]{slots: mem.Make[slot[E]](slots), depth: depth}
}

// place adds an entry, for which there must be room.
func (s *segment[E]) place(filled slot[E]) {
	slots, mask := s.slots, uint(len(s.slots)-1)
	i := uint(filled.hash) & mask
	for slots[i].hash != vacant {
		i = (i + 1) & mask
	}
	slots[i] = filled
	s.count++
}

// remove vacates the slot of entry and moves later entries back into the gap, so
// that there are no tombstones.
func (s *segment[E]) remove(hash uint32, entry *E) {
	slots, mask := s.slots, uint(len(s.slots)-1)
	gap := uint(hash) & mask
	for ; &slots[gap].entry != entry; gap = (gap + 1) & mask {
		if slots[gap].hash == vacant {
			panic("index: Delete of an entry that Candidates did not just yield")
		}
	}
	for i := (gap + 1) & mask; slots[i].hash != vacant; i = (i + 1) & mask {
		if fromHome := (i - uint(slots[i].hash)) & mask; fromHome >= (i-gap)&mask {
			slots[gap], gap = slots[i], i
		}
	}
	slots[gap] = slot[E]{}
	s.count--
}

// resize moves the entries to a table of n slots.
func (s *segment[E]) resize(n int) {
	resized := segment[E]{slots: mem.Make[slot[E]](n), depth: s.depth}
	for _, old := range s.slots {
		if old.hash != vacant {
			resized.place(old)
		}
	}
	*s = resized
}

// split moves to a new segment the entries that have the first unshared bit set.
func (s *segment[E]) split() (halves [2]*segment[E]) {
	halves = [2]*segment[E]{s, newSegment[E](len(s.slots), s.depth+1)}
	// Taken in turn from a vacant slot on, an entry that stays can only move back.
	start := slices.IndexFunc(s.slots, func(at slot[E]) bool { return at.hash == vacant })
	s.count = 0
	for i := range s.slots {
		at := &s.slots[(start+i)&(len(s.slots)-1)]
		if old := *at; old.hash != vacant {
			*at = slot[E]{}
			halves[old.hash<<s.depth>>31].place(old)
		}
	}
	s.depth++
	return halves
}
