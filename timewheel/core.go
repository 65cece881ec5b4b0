package timewheel

import (
	"math"
	"math/bits"

	"example.com/ashlar.git/internal/simd"
)

// The core orders nodes by an int64 deadline, in whatever unit its owner uses.
//
//   - cursor: the time that the core has reached.
//   - level: 64 slots, each as wide as the whole level below; on level 0, one
//     unit. Read as base-64 numbers, a deadline and the cursor first differ at
//     some digit: its position is the node's level, and its value the slot.
//   - cascade: when the cursor enters a slot, its nodes are filed again, lower.
//   - near: a heap of the nodes that the cursor has reached. It also takes a
//     few others, so that a small core needs no levels and a thin slot no cascade.
//
// A slot is an array, not a list, so the cache misses of a cascade overlap. A
// node may lie in a slot that starts before its deadline, never in one that
// starts after: to postpone a node is only to write the new deadline down.

const (
	never = math.MaxInt64 // a deadline that no clock reaches

	digitBits     = 6
	slotsPerLevel = 1 << digitBits

	fewNodes  = 16   // as many as the heap handles sooner than the levels
	sliceLen  = 64   // nodes loaded together, and cascaded by one step
	spareRoom = 4096 // unused capacity that a collection may keep
)

// A place says where a node is filed.
type place uint16

const (
	unfiled place = iota
	inNear
	firstSlot // plus level*slotsPerLevel + digit
)

func slotPlace(level, digit uint) place { return firstSlot + place(level*slotsPerLevel+digit) }

func (p place) slot() (level, digit uint) {
	return uint(p-firstSlot) / slotsPerLevel, uint(p-firstSlot) % slotsPerLevel
}

// A node is allocated by the core's owner, which keeps its own data in value.
type node[T any] struct {
	due   int64
	pos   uint32 // index within its place
	place place
	marks marks // the Scheduler's; they fill padding here, keeping a Timer at 32 bytes
	value T
}

type level[T any] struct {
	occupied uint64
	slots    [slotsPerLevel][]*node[T]
}

// The zero core is empty and ready to use.
type core[T any] struct {
	levels  []level[T]
	near    heap[T]
	cursor  int64
	first   place // with levels: a slot, maybe empty, that no occupied one precedes
	horizon int64 // its start, or never
	len     int
	room    int // total capacity of the slots
	spare   int // unused room that is never given back
}

// schedule gives n, filed or not, a new deadline.
func (c *core[T]) schedule(n *node[T], due int64) {
	n.due = due
	switch {
	case n.place == unfiled:
		c.len++
	case n.place >= firstSlot && due >= c.start(n.place.slot()):
		return
	default:
		c.unfile(n)
	}
	c.file(n)
}

// remove takes n out, if it is filed.
func (c *core[T]) remove(n *node[T]) {
	if n.place != unfiled {
		c.unfile(n)
		c.removed()
	}
}

// clear lets go of every node, without marking them unfiled.
func (c *core[T]) clear() {
	c.levels, c.near.entries, c.len, c.room = nil, nil, 0, 0
}

// relocate points the core at n, a copy of a node that takes the original's place.
func (c *core[T]) relocate(n *node[T]) {
	switch {
	case n.place == inNear:
		c.near.entries[n.pos].node = n
	case n.place >= firstSlot:
		l, digit := n.place.slot()
		c.levels[l].slots[digit][n.pos] = n
	}
}

// next returns the time of the next step, which no deadline precedes.
func (c *core[T]) next() int64 {
	if c.levels == nil {
		return c.near.earliest()
	}
	return min(c.near.earliest(), c.horizon)
}

// ready reports whether a step is due at now, which must be less than never.
func (c *core[T]) ready(now int64) bool {
	if c.next() <= now {
		return true
	}
	c.cursor = max(c.cursor, now)
	return false
}

// nearIsNext reports whether the next step takes the heap's first node.
func (c *core[T]) nearIsNext() bool { return c.levels == nil || c.near.earliest() < c.horizon }

// step does a bounded piece of the work that ready announced. It removes and
// returns the earliest node, or cascades a few nodes and returns nil.
func (c *core[T]) step() *node[T] {
	if c.nearIsNext() {
		n := c.near.remove(0)
		c.removed()
		return n
	}
	l, digit := c.first.slot()
	nodes := c.levels[l].slots[digit]
	rest := max(len(nodes)-sliceLen, 0)
	byNode := l == 0 && c.near.tieBreak == nil && len(nodes) > 0
	if !byNode || c.cursor < c.horizon || len(nodes)%sliceLen == 0 {
		for _, n := range nodes[rest:] {
			simd.Prefetch(n)
		}
	}
	c.cursor = c.horizon
	if byNode {
		return c.take(nodes[len(nodes)-1])
	}
	c.truncate(l, digit, rest)
	c.cascade(nodes[rest:], l)
	if rest == 0 {
		c.findFirst()
	}
	return nil
}

// take empties a slot of level 0 by one node. They share a deadline, unless
// postponed, and so need no sorting.
func (c *core[T]) take(n *node[T]) *node[T] {
	last := n.pos == 0
	c.unfile(n)
	if last {
		c.findFirst()
	}
	if n.due > c.cursor {
		c.file(n)
		return nil
	}
	c.removed()
	return n
}

// cascade files again some nodes that have left the cursor's slot on a level.
func (c *core[T]) cascade(nodes []*node[T], level uint) {
	toHeap := c.cursor // the last deadline that goes there
	if len(nodes) <= fewNodes {
		toHeap |= 1<<(level*digitBits) - 1
	}
	for _, n := range nodes {
		if n.due <= toHeap {
			c.near.push(n)
		} else {
			c.file(n)
		}
	}
	clear(nodes)
}

// findFirst finds the slot that starts first. Between cascades, the slots of
// each level all start before those of the next.
func (c *core[T]) findFirst() {
	c.horizon = never
	for l := range uint(len(c.levels)) {
		if occupied := c.levels[l].occupied; occupied != 0 {
			digit := uint(bits.TrailingZeros64(occupied))
			c.first, c.horizon = slotPlace(l, digit), c.start(l, digit)
			return
		}
	}
}

// start returns the earliest deadline that belongs in a slot.
func (c *core[T]) start(level, digit uint) int64 {
	low := level * digitBits & 63
	return (c.cursor>>low&^(slotsPerLevel-1) | int64(digit)) << low
}

func (c *core[T]) file(n *node[T]) {
	if n.due <= c.cursor || c.levels == nil && c.len <= fewNodes {
		c.near.push(n)
		return
	}
	l := uint(bits.Len64(uint64(n.due^c.cursor))-1) / digitBits
	if l >= uint(len(c.levels)) {
		c.addLevels(l + 1)
	}
	digit := uint(n.due>>(l*digitBits&63)) % slotsPerLevel
	level := &c.levels[l]
	slot := &level.slots[digit]
	n.place, n.pos = slotPlace(l, digit), uint32(len(*slot))
	if len(*slot) == 0 {
		level.occupied |= 1 << digit
		if start := c.start(l, digit); start < c.horizon {
			c.first, c.horizon = n.place, start
		}
	}
	if len(*slot) == cap(*slot) {
		c.trim() // nodes that are only ever postponed leave empty arrays behind too
		c.resize(slot, max(2*len(*slot), 4))
	}
	*slot = append(*slot, n)
}

func (c *core[T]) unfile(n *node[T]) {
	if n.place == inNear {
		c.near.remove(int(n.pos))
		return
	}
	l, digit := n.place.slot()
	nodes := c.levels[l].slots[digit]
	last := len(nodes) - 1
	nodes[last].pos = n.pos
	nodes[n.pos], nodes[last] = nodes[last], nil
	c.truncate(l, digit, last)
	n.place = unfiled
}

func (c *core[T]) truncate(l, digit uint, length int) {
	level := &c.levels[l]
	level.slots[digit] = level.slots[digit][:length]
	if length == 0 {
		level.occupied &^= 1 << digit
	}
}

func (c *core[T]) addLevels(total uint) {
	if c.levels == nil {
		c.horizon = never
	}
	c.levels = withCapacity(c.levels, int(total))[:total]
}

func (c *core[T]) resize(slot *[]*node[T], capacity int) {
	c.room += capacity - cap(*slot)
	*slot = withCapacity(*slot, capacity)
}

func (c *core[T]) removed() {
	c.len--
	c.trim()
}

// trim lets emptied slots keep their arrays for the next turn of the wheel, until
// most of the room is unused.
func (c *core[T]) trim() {
	if (c.room+cap(c.near.entries)-c.spare)/4 > c.len {
		c.shrink()
	}
}

func (c *core[T]) shrink() {
	if near := c.near.entries; len(near) < cap(near)/2 {
		c.near.entries = withCapacity(near, len(near))
	}
	for l := range c.levels {
		for digit := range slotsPerLevel {
			if slot := &c.levels[l].slots[digit]; len(*slot) < cap(*slot)/2 {
				c.resize(slot, len(*slot))
			}
		}
	}
}
