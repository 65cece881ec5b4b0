package hashring

import (
	"math"
	"math/bits"
	"slices"

	"example.com/ashlar.git/internal/simd"
)

// maxInserted is the most bids that rank keeps in order as they come. For more, it
// collects them all and sorts.
const maxInserted = 48

// scratchWords is the room that rank needs for n bids.
func (a *auction) scratchWords(n int) int {
	if n <= maxInserted {
		return n
	}
	return len(a.members)
}

// rank returns, in scratch, the first n bids of an arc's replica order. It leaves out the
// nodes marked in skip, which may be nil. floor is a score that few bids are likely to be below.
func (a *auction) rank(arc uint32, n int, floor float64, skip []bool, scratch []bid) []bid {
	expected := float64(n) + 2*math.Sqrt(float64(n)) + 1 // two deviations more than needed
	for limit := floor + expected*costUnit/a.weight; ; limit *= 3 {
		best := shortlist{bids: scratch[:0], wanted: n, skip: skip}
		zonesHeard := a.screen(arc, limit, &best)
		if n > maxInserted {
			slices.Sort(best.bids)
		}
		if len(best.bids) >= n && settled(best.bids[n-1], limit, zonesHeard == a.zones) {
			return best.bids[:n]
		}
	}
}

// settled reports that no bid missed by a screen could come before last. Those missed are
// above limit, and are followers if every zone was heard.
func settled(last bid, limit float64, allHeard bool) bool {
	low := last&^follower <= bidLimit(limit)
	if last&follower != 0 {
		return low && allHeard
	}
	return low || allHeard
}

// reaches lets a screen look further in the light zones, so that it hears from them as often
// as from an average one. Otherwise finding their leaders would score most of the other nodes.
func reaches(r *roster) []float64 {
	reach := make([]float64, r.zones)
	for _, m := range r.members {
		reach[m.zone] += m.weight
	}
	for zone, weight := range reach {
		reach[zone] = max(1, r.weight/float64(r.zones)/weight)
	}
	return reach
}

// screen offers best an arc's bids with scores up to limit times their zone's reach, and
// returns how many zones made one.
func (a *auction) screen(arc uint32, limit float64, best *shortlist) (zones int) {
	// -ln(1-x) is at least x, which bounds the rank. The margin covers rounding.
	bound := float32(limit * (1.01 / costUnit) * float64(len(a.owners)))
	leader, zone := noBid, uint16(nobody)
	for i := range a.panels {
		for found := a.panels[i].Below(arc, bound); found != 0; found &= found - 1 {
			node := a.seats[i*simd.PanelSize+bits.TrailingZeros64(found)]
			if a.zones == 1 && best.skips(node) {
				continue // with more zones, it might still lead one
			}
			switch b, from := a.bidFor(arc, node), a.members[node].zone; {
			case b > bidLimit(limit*a.reach[from]):
			case from == zone:
				best.offer(max(leader, b) | follower)
				leader = min(leader, b)
			default:
				if zones++; zones > 1 {
					best.offer(leader)
				}
				leader, zone = b, from
			}
		}
	}
	if zones > 0 {
		best.offer(leader)
	}
	return zones
}

// A shortlist keeps at least the lowest bids that are wanted, without growing.
type shortlist struct {
	bids   []bid
	wanted int
	skip   []bool
}

func (s *shortlist) skips(node uint16) bool { return s.skip != nil && s.skip[node] }

func (s *shortlist) offer(b bid) {
	if s.skips(bidder(b)) {
		return
	}
	bids := s.bids
	if s.wanted <= maxInserted {
		for i, held := range bids {
			bids[i], b = min(held, b), max(held, b) // insertion without a branch
		}
		if len(bids) == s.wanted {
			return
		}
	}
	s.bids = s.bids[:len(bids)+1]
	s.bids[len(bids)] = b
}
