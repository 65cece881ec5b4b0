package hashring

import "sync"

// A layout cuts the ring into slots and gives each an owner, up or down. It is
// immutable. It is a struct, and not an interface over its two kinds, so that a lookup
// is inlined and its scratch space stays on the stack.
type layout struct {
	owners []uint16 // by slot
	shift  uint8    // of an auction: from a position to its arc

	// One of these is set.
	circle  *circle
	auction *auction

	*roster
}

// newLayout lays out the members, reusing what it can of prev, which may be empty.
func newLayout(p Placement, members *roster, prev *layout) layout {
	if p.scheme == balanced {
		a := newAuction(p.size, members, prev.auction)
		return layout{owners: a.owners, shift: uint8(32 - a.width), auction: a, roster: members}
	}
	c := newCircle(p, members, prev.circle)
	return layout{owners: c.owners, circle: c, roster: members}
}

// slot returns the slot that holds a position.
func (l *layout) slot(position uint32) int {
	if l.circle != nil {
		return l.circle.search(position)
	}
	return int(position >> l.shift)
}

// end returns the position after the last of a slot. A slot starts where the one
// before it ends, and may be empty.
func (l *layout) end(slot int) uint64 {
	if l.circle != nil {
		return uint64(l.circle.points[slot]) + 1
	}
	return uint64(slot+1) << l.shift
}

// order visits the first n nodes of a slot's replica order that are not marked in
// skip. There must be that many.
func (l *layout) order(slot, n int, skip []bool, visit func(node uint16)) {
	var words int
	if l.circle != nil {
		words = l.circle.scratchWords()
	} else {
		words = l.auction.scratchWords(n)
	}
	var small [maxInserted]uint64
	scratch := small[:]
	if words > len(small) {
		large := largeScratch.Get().(*[]uint64)
		defer largeScratch.Put(large)
		if len(*large) < words {
			*large = make([]uint64, words)
		}
		scratch = *large
	}
	if l.circle != nil {
		l.circle.walk(slot, n, skip, scratch[:words], visit)
		return
	}
	for _, b := range l.auction.rank(uint32(slot), n, 0, skip, scratch) {
		visit(bidder(b))
	}
}

var largeScratch = sync.Pool{New: func() any { return new([]uint64) }}
