package hashring

import (
	"math"
	"math/bits"

	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/mem"
	"example.com/ashlar.git/internal/simd"
)

// An auction is the Balanced placement: every node bids for every arc. A node's name
// seeds a permutation that ranks the arcs, and its bids rise with the rank.
//
// Nearly all bids are too high to matter, and are never computed. A sweep runs one
// node's permutation backwards, to list its low bids; a screen runs all the permutations
// forwards on one arc, to find the nodes that bid low for it. Limits decide only how
// much is done each way, never who wins.
type auction struct {
	*roster
	width  int                // of an arc's number, in bits
	ranks  []simd.Permutation // by node: from an arc to its rank
	seats  []uint16           // the nodes, with those of a zone together
	panels []simd.Panel       // their permutations, in that order
	reach  []float64          // by zone: how many times as far as its limit a screen looks

	owners       []uint16 // by arc
	ceiling      bid      // no winning bid is higher
	openedWeight float64  // the total weight when all arcs were last auctioned
}

// newAuction gives out the arcs, starting from prev's result if that is less work.
func newAuction(arcs int, members *roster, prev *auction) *auction {
	if len(members.members) == 1 {
		arcs = 1 // it wins them all
	}
	a := &auction{
		roster: members,
		width:  bits.TrailingZeros(uint(arcs)),
		ranks:  make([]simd.Permutation, len(members.members)),
		seats:  members.grouped(),
		panels: make([]simd.Panel, (len(members.members)+simd.PanelSize-1)/simd.PanelSize),
		reach:  reaches(members),
		owners: mem.Make[uint16](arcs),
	}
	for seat, node := range a.seats {
		m := &a.members[node]
		a.ranks[node] = simd.NewPermutation(hashing.String(m.name), a.width)
		a.panels[seat/simd.PanelSize].Append(&a.ranks[node], float32(m.weight*a.reach[m.zone]))
	}
	if prev != nil && prev.width == a.width {
		c := members.changeFrom(prev.roster, func(was, is int) bool { return prev.members[was].weight == a.members[is].weight })
		if a.worthAmending(prev, c) {
			a.amend(prev, c)
			return a
		}
	}
	a.open()
	return a
}

// screenCost is roughly how many swept bids take as long as one screen.
func (a *auction) screenCost() float64 { return 80 + float64(len(a.members))/8 }

// sweepDepth is how many bids to sweep for each arc. That leaves e^-depth of the arcs
// to screen, and the sum of the two costs is least here.
func (a *auction) sweepDepth() float64 { return math.Log(a.screenCost()) }

// open auctions every arc.
func (a *auction) open() {
	limit := a.sweepDepth() * costUnit / a.weight
	best := mem.Make[bid](len(a.owners)) // complemented, so that 0 is noBid
	a.sweep(a.seats, bidLimit(limit), func(node uint16, arcs []uint32, scores []bid) {
		best, scores := best, scores[:len(arcs)]
		for i, arc := range arcs {
			best[arc] = max(best[arc], ^(scores[i] | bid(node)))
		}
	})
	a.ceiling, a.openedWeight = bidLimit(limit), a.weight
	for arc, b := range best {
		if a.owners[arc] = bidder(^b); ^b == noBid {
			a.award(uint32(arc), limit)
		}
	}
}

// worthAmending reports whether amend would be quicker than open.
func (a *auction) worthAmending(prev *auction, c change) bool {
	var bidsPerArc float64
	for was, is := range c.renumber {
		if is == nobody {
			bidsPerArc += prev.members[was].weight / prev.weight * a.screenCost()
		}
	}
	for _, node := range c.joined {
		bidsPerArc += 4 * min(1, score(prev.ceiling)/costUnit*a.members[node].weight)
	}
	// Amending never lowers the ceiling, so it goes stale as a ring grows.
	return bidsPerArc < a.sweepDepth()+1 && a.weight <= 2*prev.openedWeight
}

// amend auctions the arcs of the nodes that left, and lets those that joined outbid the owners.
func (a *auction) amend(prev *auction, c change) {
	a.ceiling, a.openedWeight = prev.ceiling, prev.openedWeight
	for _, arc := range renumber(a.owners, prev.owners, c.renumber) {
		a.award(arc, score(prev.bidFor(arc, prev.owners[arc])))
	}
	a.sweep(c.joined, a.ceiling, func(node uint16, arcs []uint32, scores []bid) {
		for i, arc := range arcs {
			a.owners[arc] = bidder(min(scores[i]|bid(node), a.bidFor(arc, a.owners[arc])))
		}
	})
}

// renumber copies owners under their new numbers, and returns the arcs left with nobody.
func renumber(dst, owners, numbers []uint16) (orphans []uint32) {
	for arc := 0; arc < len(owners); arc++ {
		if arc += renumberRun(dst[arc:], owners[arc:], numbers); arc < len(owners) {
			orphans = append(orphans, uint32(arc))
		}
	}
	return orphans
}

// renumberRun stops at the first orphan. Out of line, its loop stays in registers.
//
//go:noinline
func renumberRun(dst, owners, numbers []uint16) int {
	dst = dst[:len(owners)]
	for i, was := range owners {
		if dst[i] = numbers[was]; dst[i] == nobody {
			return i
		}
	}
	return len(owners)
}

// award screens one arc, whose best score is likely just above floor.
func (a *auction) award(arc uint32, floor float64) {
	var best [1]bid
	a.rank(arc, 1, floor, nil, best[:])
	a.owners[arc], a.ceiling = bidder(best[0]), max(a.ceiling, best[0])
}

func (a *auction) bidFor(arc uint32, node uint16) bid {
	return newBid(cost(a.ranks[node].Apply(arc), a.width), a.members[node].weight, node)
}

// sweep passes visit the bids of the nodes up to limit, in batches: scores[i]|node is the
// bid for arcs[i]. Neighbours of equal weight share the work of scoring.
func (a *auction) sweep(nodes []uint16, limit bid, visit func(node uint16, arcs []uint32, scores []bid)) {
	var arcs [simd.RunSize]uint32
	var scores [simd.RunSize]bid
	var inverses []simd.Permutation
	for ; len(nodes) > 0; nodes = nodes[len(inverses):] {
		weight := a.members[nodes[0]].weight
		for inverses = inverses[:0]; len(inverses) < len(nodes) && a.members[nodes[len(inverses)]].weight == weight; {
			inverses = append(inverses, a.ranks[nodes[len(inverses)]].Inverse())
		}
		for first, n := 0, len(scores); n == len(scores); first += n {
			n = scoreRun(scores[:min(len(scores), len(a.owners)-first)], uint32(first), a.width, weight, limit)
			for i := range inverses {
				inverses[i].ApplyRun(&arcs, uint32(first))
				visit(nodes[i], arcs[:n], scores[:n])
			}
		}
	}
}

// scoreRun fills scores for the ranks from first on, and returns how many are within limit.
func scoreRun(scores []bid, first uint32, width int, weight float64, limit bid) int {
	for i := range scores {
		if scores[i] = newBid(cost(first+uint32(i), width), weight, 0); scores[i] > limit {
			return i
		}
	}
	return len(scores)
}
