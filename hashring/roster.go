package hashring

import (
	"cmp"
	"slices"
)

// nobody is the one number that no node has.
const nobody = MaxNodes

// A member is what placement needs to know of a node.
type member struct {
	name   string
	weight float64
	zone   uint16
}

// A roster numbers the members and their zones.
type roster struct {
	members []member
	numbers map[string]uint16
	zones   int
	weight  float64 // of all members
}

// inPrecedence returns nodes in the order in which they win ties. It may reuse them.
func inPrecedence[V any](p Placement, nodes []Node[V]) []Node[V] {
	if slices.IsSortedFunc(nodes, func(a, b Node[V]) int { return p.precedence(a.Name, b.Name) }) {
		return nodes
	}
	// Nodes can be large, so it is their indexes that are sorted.
	order := upTo(len(nodes))
	slices.SortStableFunc(order, func(i, j uint16) int { return p.precedence(nodes[i].Name, nodes[j].Name) })
	sorted := make([]Node[V], len(nodes))
	for i, from := range order {
		sorted[i] = nodes[from]
	}
	return sorted
}

func newRoster[V any](nodes []Node[V]) *roster {
	r := &roster{members: make([]member, len(nodes)), numbers: make(map[string]uint16, len(nodes))}
	zones := map[string]uint16{}
	for i := range nodes {
		node := &nodes[i]
		zone, known := zones[node.Zone]
		if !known {
			zone = uint16(len(zones))
			zones[node.Zone] = zone
		}
		r.members[i] = member{name: node.Name, weight: float64(max(node.Weight, 1)), zone: zone}
		r.numbers[node.Name] = uint16(i)
		r.weight += r.members[i].weight
	}
	r.zones = len(zones)
	return r
}

// grouped returns the members' numbers, sorted by zone and then by weight.
func (r *roster) grouped() []uint16 {
	order := upTo(len(r.members))
	slices.SortFunc(order, func(i, j uint16) int {
		a, b := &r.members[i], &r.members[j]
		return cmp.Or(cmp.Compare(a.zone, b.zone), cmp.Compare(a.weight, b.weight))
	})
	return order
}

// A change relates one roster to the next. A member that stays but is placed
// differently counts as having left and joined.
type change struct {
	renumber []uint16 // by old number: the new one, or nobody
	joined   []uint16
}

// changeFrom returns the change from prev to r. alike says whether a member that is in
// both, under these numbers, is placed as before.
func (r *roster) changeFrom(prev *roster, alike func(was, is int) bool) change {
	c := change{renumber: slices.Repeat([]uint16{nobody}, len(prev.members))}
	last := -1 // one that has moved ahead of another may now win their ties
	for is, m := range r.members {
		if was, known := prev.numbers[m.name]; known && int(was) > last && alike(int(was), is) {
			c.renumber[was], last = uint16(is), int(was)
		} else {
			c.joined = append(c.joined, uint16(is))
		}
	}
	return c
}

func upTo(n int) []uint16 {
	numbers := make([]uint16, n)
	for i := range numbers {
		numbers[i] = uint16(i)
	}
	return numbers
}
