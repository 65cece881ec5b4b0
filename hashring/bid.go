package hashring

import (
	"math"
	"math/bits"
)

// A bid is a node's claim to an arc; the lowest wins. It is the bits of a float64 score,
// which is never negative, with the low 16 replaced by the node's number to break ties.
type bid = uint64

const (
	follower bid = 1 << 63 // marks a bid that is not its zone's best, and so sorts it after those
	noBid    bid = math.MaxUint64
)

// newBid divides a cost by a weight. IEEE 754 rounds a lone division alike everywhere.
func newBid(cost int64, weight float64, node uint16) bid {
	return math.Float64bits(float64(cost)/weight)&^math.MaxUint16 | uint64(node)
}

func bidder(b bid) uint16 { return uint16(b) }
func score(b bid) float64 { return math.Float64frombits(b) }

// bidLimit returns the highest bid that has the given score.
func bidLimit(score float64) bid { return math.Float64bits(score) | math.MaxUint16 }

// costUnit is the cost of a natural logarithm of 1. Among nodes of total weight w, an
// arc gets on average h bids with scores up to h*costUnit/w.
const costUnit = (1 << 32) / math.Ln2

// cost returns -log2(1 - rank/2^width) with 32 fraction bits. It is strictly increasing,
// and all in integers so that platforms agree.
func cost(rank uint32, width int) int64 {
	rest := uint32(1)<<(width&31) - rank
	zeros := bits.LeadingZeros32(rest)
	fraction := rest << (zeros & 31) << 1
	low := log2Table[fraction>>24]
	return int64(width+zeros-31)<<32 - low - (log2Table[fraction>>24+1]-low)*int64(fraction&(1<<24-1))>>24
}

// log2Table[i] is log2(1 + i/256) with 32 fraction bits. Squaring a number doubles its
// logarithm, so each squaring brings the next bit before the point.
var log2Table = func() (table [257]int64) {
	for i := range 256 {
		x := uint64(256+i) << 55 // 63 fraction bits
		for range 32 {
			x, _ = bits.Mul64(x, x) // now 62
			bit := x >> 63
			table[i] = table[i]<<1 | int64(bit)
			x <<= 1 - bit
		}
	}
	table[256] = 1 << 32
	return table
}()
