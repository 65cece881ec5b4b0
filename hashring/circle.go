package hashring

import (
	"math"
	"math/bits"

	"example.com/ashlar.git/internal/mem"
)

// A circle is any placement in which a key goes to the first point at or after its
// position. Slot i ends at point i; one more, after the last point, belongs with slot 0.
type circle struct {
	points []uint32 // ascending, then stride times the highest position
	index  []uint32 // by the top bits of a position: the first point with those or higher
	shift  uint8    // from a position to its top bits
	owners []uint16 // by slot; on equal points, ascending

	*roster
	counts []int // by node: how many points it has
	unique bool  // of equal points only the first counts, even if its node is down
}

// stride is how many points search compares at once.
const stride = 4

// newCircle places the points of the members, taking over those that prev has already.
func newCircle(p Placement, members *roster, prev *circle) *circle {
	if prev == nil {
		prev = &circle{roster: &roster{}}
	}
	c := &circle{roster: members, counts: make([]int, len(members.members)), unique: p.scheme == nginx}
	total := 0
	for i, m := range members.members {
		c.counts[i] = p.pointCount(m, members)
		total += c.counts[i]
	}
	change := members.changeFrom(prev.roster, func(was, is int) bool { return prev.counts[was] == c.counts[is] })
	c.points, c.owners = mem.Make[uint32](total+stride), mem.Make[uint16](total+1)
	c.merge(prev, change.renumber, c.sortedPoints(p, change.joined))
	for i := range stride {
		c.points[total+i] = math.MaxUint32
	}
	c.owners[total] = c.owners[0]
	c.buildIndex(c.points[:total])
	return c
}

// A stake is a point above its owner's number, so that stakes sort as the circle does.
func stake(point uint32, owner uint16) uint64 { return uint64(point)<<16 | uint64(owner) }

// sortedPoints returns the stakes of the given nodes, which ascend, in order.
func (c *circle) sortedPoints(p Placement, nodes []uint16) []uint64 {
	total, most := 0, 0
	for _, node := range nodes {
		total, most = total+c.counts[node], max(most, c.counts[node])
	}
	stakes, buffer := make([]uint64, 0, total), make([]uint32, most)
	for _, node := range nodes {
		points := buffer[:c.counts[node]]
		p.placePoints(points, c.members[node].name)
		for _, point := range points {
			stakes = append(stakes, stake(point, node))
		}
	}
	return sortStakes(stakes)
}

// sortStakes is a radix sort by point. It is stable, so equal points stay in the
// order of their owners.
func sortStakes(stakes []uint64) []uint64 {
	spare := make([]uint64, len(stakes))
	for shift := 16; shift < 48; shift += 8 {
		var next [256]uint32
		for _, s := range stakes {
			next[byte(s>>shift)]++
		}
		countsToStarts(next[:])
		for _, s := range stakes {
			digit := byte(s >> shift)
			spare[next[digit]] = s
			next[digit]++
		}
		stakes, spare = spare, stakes
	}
	return stakes
}

func countsToStarts(counts []uint32) {
	var start uint32
	for i, count := range counts {
		counts[i], start = start, start+count
	}
}

// merge fills c with the points of prev whose owners stay, and the added stakes.
func (c *circle) merge(prev *circle, renumber []uint16, added []uint64) {
	points, owners, n := c.points, c.owners, 0
	put := func(s uint64) {
		points[n], owners[n] = uint32(s>>16), uint16(s)
		n++
	}
	for i, was := range prev.owners[:max(len(prev.owners)-1, 0)] {
		if owner := renumber[was]; owner != nobody {
			kept := stake(prev.points[i], owner)
			for ; len(added) > 0 && added[0] < kept; added = added[1:] {
				put(added[0])
			}
			put(kept)
		}
	}
	for _, s := range added {
		put(s)
	}
}

// buildIndex makes one bucket for every point or two.
func (c *circle) buildIndex(points []uint32) {
	width := max(bits.Len(uint(len(points)))-1, 1)
	index, shift := mem.Make[uint32](1<<width), uint8(32-width)
	for _, point := range points {
		index[point>>shift]++
	}
	countsToStarts(index)
	c.index, c.shift = index, shift
}

// search returns the slot of the first point at or after position. It counts the points
// before that in strides, since a loop over single points would end unpredictably.
func (c *circle) search(position uint32) int {
	for slot := int(c.index[position>>(c.shift&31)]); ; slot += stride {
		if p := c.points[slot:][:stride]; p[3] >= position {
			return slot + below(p[0], position) + below(p[1], position) + below(p[2], position)
		}
	}
}

// below is 1 if a < b, and otherwise 0.
func below(a, b uint32) int { return int((uint64(a) - uint64(b)) >> 63) }

// scratchWords is the room that walk needs: a bit for each node and each zone.
func (c *circle) scratchWords() int { return (len(c.members) + c.zones + 63) / 64 }

// walk is [layout.order] for a circle. It goes round once for the leaders, and again for
// the followers, each time only as far as it must.
func (c *circle) walk(slot, n int, skip []bool, seen []uint64, visit func(node uint16)) {
	clear(seen)
	isNew := func(i int) bool {
		word, bit := &seen[i/64], uint64(1)<<(i%64)
		before := *word
		*word |= bit
		return *word != before
	}
	take := func(node uint16) {
		if isNew(int(node)) && !skip[node] {
			visit(node)
			n--
		}
	}
	for step, zones := 0, 0; n > 0 && zones < c.zones; step++ {
		if node := c.nodeAfter(slot, step); isNew(len(c.members) + int(c.members[node].zone)) {
			take(node)
			zones++
		}
	}
	for step := 0; n > 0; step++ {
		take(c.nodeAfter(slot, step))
	}
}

// holders returns, for every slot, the first node of its replica order that is not down.
// A walk from each slot would take quadratic time, so it goes round backwards, where each
// node that it meets becomes the leader of its zone. The first of its two turns only finds
// what lies ahead of the last slot.
func (c *circle) holders(down []bool) []uint16 {
	total := len(c.owners) - 1
	holders := make([]uint16, total+1)
	leaders := make([]uint16, c.zones)
	var ahead []uint16   // nodes that are up and may still lead, the nearest last
	var nearestUp uint16 // the holder when every leader is down
	for _, steps := range []int{total + len(c.members), total} {
		for step := steps - 1; step >= 0; step-- {
			node := c.nodeAfter(0, step)
			leaders[c.members[node].zone] = node
			for len(ahead) > 0 && leaders[c.members[ahead[len(ahead)-1]].zone] != ahead[len(ahead)-1] {
				ahead = ahead[:len(ahead)-1]
			}
			if !down[node] {
				ahead, nearestUp = append(ahead, node), node
			}
			holder := nearestUp
			if len(ahead) > 0 {
				holder = ahead[len(ahead)-1]
			}
			holders[min(step, total)] = holder
		}
	}
	holders[total] = holders[0]
	return holders
}

// nodeAfter returns the node that is some steps on from a slot. After a whole turn come
// all the nodes by number, which reaches those that have no point.
func (c *circle) nodeAfter(slot, steps int) uint16 {
	total, at := len(c.owners)-1, slot+steps
	if steps >= total {
		return uint16(steps - total)
	}
	if at >= total {
		at -= total
	}
	for c.unique && at > 0 && c.points[at-1] == c.points[at] {
		at--
	}
	return c.owners[at]
}
