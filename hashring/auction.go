package hashring

import (
	"iter"
	"math"
	"math/bits"
	"slices"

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
		seats:  members.byZone(),
		panels: make([]simd.Panel, (len(members.members)+simd.PanelSize-1)/simd.PanelSize),
		owners: mem.Make[uint16](arcs),
	}
	for seat, node := range a.seats {
		m := &a.members[node]
		a.ranks[node] = simd.NewPermutation(hashing.String(m.name), a.width)
		a.panels[seat/simd.PanelSize].Append(&a.ranks[node], float32(m.weight))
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
func (a *auction) screenCost() float64 { return 20 + float64(len(a.members))/8 }

// sweepDepth is how many bids to sweep for each arc. That leaves e^-depth of the arcs
// to screen, and the sum of the two costs is least here.
func (a *auction) sweepDepth() float64 { return math.Log(a.screenCost()) }

// open auctions every arc.
func (a *auction) open() {
	limit := a.sweepDepth() * costUnit / a.weight
	best := unbid(len(a.owners))
	for node := range a.members {
		for arc, b := range a.sweep(uint16(node), bidLimit(limit)) {
			best[arc] = min(best[arc], b)
		}
	}
	a.ceiling, a.openedWeight = bidLimit(limit), a.weight
	for arc, b := range best {
		if a.owners[arc] = bidder(b); b == noBid {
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
		bidsPerArc += 2 * min(1, score(prev.ceiling)/costUnit*a.members[node].weight)
	}
	// Amending never lowers the ceiling, so it goes stale as a ring grows.
	return bidsPerArc < a.sweepDepth()+1 && a.weight <= 2*prev.openedWeight
}

// amend auctions the arcs of the nodes that left, and lets those that joined outbid the owners.
func (a *auction) amend(prev *auction, c change) {
	a.ceiling, a.openedWeight = prev.ceiling, prev.openedWeight
	owners := a.owners[:len(prev.owners)]
	for arc, was := range prev.owners {
		if owners[arc] = c.renumber[was]; owners[arc] == nobody {
			a.award(uint32(arc), score(prev.bidFor(uint32(arc), was)))
		}
	}
	for _, node := range c.joined {
		for arc, b := range a.sweep(node, a.ceiling) {
			if b < a.bidFor(arc, owners[arc]) {
				owners[arc] = node
			}
		}
	}
}

// award screens one arc, whose best score is likely just above floor.
func (a *auction) award(arc uint32, floor float64) {
	var best [1]bid
	a.rank(arc, floor, nil, best[:])
	a.owners[arc], a.ceiling = bidder(best[0]), max(a.ceiling, best[0])
}

func (a *auction) bidFor(arc uint32, node uint16) bid {
	return newBid(cost(a.ranks[node].Apply(arc), a.width), a.members[node].weight, node)
}

// sweep yields a node's bids up to limit, with their arcs.
func (a *auction) sweep(node uint16, limit bid) iter.Seq2[uint32, bid] {
	return func(yield func(uint32, bid) bool) {
		arcs, weight, width := a.ranks[node].Inverse(), a.members[node].weight, a.width
		for rank := range uint32(1) << width {
			if b := newBid(cost(rank, width), weight, node); b > limit || !yield(arcs.Apply(rank), b) {
				return
			}
		}
	}
}

func unbid(n int) []bid { return slices.Repeat([]bid{noBid}, n) }
