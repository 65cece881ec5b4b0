package hashring

import (
	"math/bits"
	"slices"

	"example.com/ashlar.git/internal/simd"
)

// rank fills best with the first bids of an arc's replica order, leaving out the nodes
// marked in skip, which may be nil. floor is a score that few bids are likely to be below.
func (a *auction) rank(arc uint32, floor float64, skip []bool, best []bid) {
	limit := floor + float64(2*len(best)+2)*costUnit/a.weight
	for !a.screen(arc, limit, skip, best) {
		limit *= 3
	}
	slices.Sort(best)
}

// screen collects in best, as a heap, the first of the bids with scores up to limit. It
// reports whether higher bids could not change the outcome.
func (a *auction) screen(arc uint32, limit float64, skip []bool, best []bid) bool {
	for i := range best {
		best[i] = noBid
	}
	offer := func(b bid) {
		if b < best[0] && (skip == nil || !skip[bidder(b)]) {
			replaceHighest(best, b)
		}
	}
	// -ln(1-x) is at least x, which bounds the rank. The margin covers rounding.
	bound := float32(min(limit*(1.01/costUnit), 1.01) * float64(len(a.owners)))
	leader, zone, zones := noBid, uint16(nobody), 0
	for i := range a.panels {
		for found := a.panels[i].Below(arc, bound); found != 0; found &= found - 1 {
			node := a.seats[i*simd.PanelSize+bits.TrailingZeros64(found)]
			switch b := a.bidFor(arc, node); {
			case b > bidLimit(limit):
			case a.members[node].zone == zone:
				offer(max(leader, b) | follower)
				leader = min(leader, b)
			default:
				offer(leader)
				leader, zone = b, a.members[node].zone
				zones++
			}
		}
	}
	offer(leader)
	return a.settled(best[0], zones)
}

// settled reports whether last, ranked among the bids up to some limit, keeps its place
// among all bids. A follower does not while a zone is unheard from.
func (a *auction) settled(last bid, zonesHeard int) bool {
	return last != noBid && (last&follower == 0 || zonesHeard == a.zones)
}

// replaceHighest puts b in place of the root of a max-heap.
func replaceHighest(heap []bid, b bid) {
	i := 0
	for child := 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) && heap[child+1] > heap[child] {
			child++
		}
		if heap[child] <= b {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = b
}

// maxPrefill is the most cells that prefill takes on, since it needs a bid for each.
const maxPrefill = 1 << 24

// prefill fills in most rows of a memo that is not yet shared. Sweeping them together
// takes a fraction of the time of screening each.
func (a *auction) prefill(m *memo, down []bool) {
	if len(m.cells) > maxPrefill {
		return
	}
	depth := m.depth
	limit := bidLimit((a.sweepDepth() + 1.5*float64(depth)) * costUnit / a.weight)
	rows, heard := unbid(len(m.cells)), make([]uint16, len(a.owners))
	var leaders []bid // by arc, of the zone in hand
	if a.zones > 1 {
		leaders = unbid(len(a.owners))
	}
	for seats := a.seats; len(seats) > 0; {
		zone := seats[:a.zoneLen(seats)]
		seats = seats[len(zone):]
		if leaders != nil {
			for _, node := range zone {
				for arc, b := range a.sweep(node, limit) {
					leaders[arc] = min(leaders[arc], b)
				}
			}
		}
		for _, node := range zone {
			for arc, b := range a.sweep(node, limit) {
				switch {
				case leaders == nil: // a lone zone's order is that of its bids
				case leaders[arc] == b:
					leaders[arc] = noBid
					heard[arc]++
				default:
					b |= follower
				}
				if !down[node] {
					insertSorted(rows[int(arc)*depth:][:depth], b)
				}
			}
		}
	}
	for arc := range a.owners {
		if row := rows[arc*depth:][:depth]; a.settled(row[depth-1], int(heard[arc])) {
			for i, b := range row {
				m.cells[arc*depth+i] = cellOf(bidder(b))
			}
		}
	}
}

// zoneLen returns how many of the seats share the zone of the first.
func (a *auction) zoneLen(seats []uint16) int {
	zone := a.members[seats[0]].zone
	if n := slices.IndexFunc(seats, func(node uint16) bool { return a.members[node].zone != zone }); n >= 0 {
		return n
	}
	return len(seats)
}

// insertSorted puts b in a short ascending row and drops the highest, without branching.
func insertSorted(row []bid, b bid) {
	for i, held := range row {
		row[i], b = min(held, b), max(held, b)
	}
}
