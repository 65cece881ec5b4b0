package bitmap

import (
	"math"

	"github.com/RoaringBitmap/roaring/v2"

	"example.com/ashlar.git/internal/simd"
)

// In this file first <= last, and both are included.

// applyRange adds (Or) or flips (Xor) a range.
func (s *keySet) applyRange(op simd.BitOp, first, last uint64) {
	if end := first | lowMask; end < last {
		s.applyRange(op, first, end)
		s.applyRange(op, end+1, last)
		return
	}
	g := s.segments.find(first)
	if g == nil && !s.narrow && last-first < crowdedKeys {
		keys := make([]uint64, last-first+1)
		for k := range keys {
			keys[k] = first + uint64(k)
		}
		s.applyKeys(op, keys)
		return
	}
	if g == nil {
		g = s.promote(first)
	}
	if op == simd.Or {
		g.lows.AddRange(g.clip(first, last))
		return
	}
	g.mayLose(g.countRange(first, last))
	g.lows.Flip(g.clip(first, last))
	s.settle(first, last)
}

func (s *keySet) removeRange(first, last uint64) {
	s.scattered.Cut(first, last)
	for g := range s.segments.between(first, last) {
		g.mayLose(g.countRange(first, last))
		g.lows.RemoveRange(g.clip(first, last))
	}
	s.settle(first, last)
}

func (s *keySet) countRange(first, last uint64) (count uint64) {
	if s.scattered.Len() > 0 {
		count = uint64(s.scattered.CountRange(first, last))
	}
	for g := range s.segments.between(first, last) {
		count += g.countRange(first, last)
	}
	return count
}

func (g *segment) countRange(first, last uint64) uint64 {
	switch start, end := g.clip(first, last); {
	case start > 0:
		return g.lows.CardinalityInRange(start, end)
	case end <= lowMask:
		return g.lows.Rank(uint32(end - 1))
	}
	return g.lows.GetCardinality()
}

// clip returns the segment's part of a range as roaring takes it, with the end left out.
func (g *segment) clip(first, last uint64) (start, end uint64) {
	return max(first, g.base) - g.base, min(last-g.base, lowMask) + 1
}

// nth returns the member that has n others below it.
func (s *keySet) nth(n uint64) (uint64, bool) {
	// Each segment that is passed takes its members off n.
	for g := range s.segments.all() {
		var scatteredBelow uint64
		if s.scattered.Len() > 0 {
			scatteredBelow = uint64(s.scattered.Rank(g.base))
		}
		if n < scatteredBelow {
			break
		}
		// A lone segment is tried without counting it first, which would double the time.
		if within := n - scatteredBelow; within <= lowMask && (len(s.segments.leaf) == 1 || within < g.lows.GetCardinality()) {
			if low, ok := g.nth(uint32(within)); ok {
				return g.base | uint64(low), true
			}
		}
		n -= g.lows.GetCardinality()
	}
	if n >= uint64(s.scattered.Len()) {
		return 0, false
	}
	return s.scattered.Select(int(n)), true
}

func (g *segment) nth(n uint32) (uint32, bool) {
	low, err := g.lows.Select(n)
	return low, err == nil
}

// shift adds offset to the members, and drops those that would leave the range from first to last.
func (s *keySet) shift(offset int64, first, last uint64) {
	by := uint64(offset)
	switch distance := min(by, -by); {
	case offset == 0:
		return
	case distance > last-first:
		s.replace(keySet{})
	case offset > 0:
		s.removeRange(last-distance+1, math.MaxUint64)
	default:
		s.removeRange(0, first+distance-1)
	}

	segments, keys := s.segments, s.scattered.Keys()
	s.replace(keySet{})
	for g := range segments.all() {
		// A segment lands on two, unless it moves by whole ones.
		base, low := g.base+by&^lowMask, int64(by&lowMask)
		s.segments.unite(base, roaring.AddOffset64(g.lows, low))
		s.segments.unite(base+1<<32, roaring.AddOffset64(g.lows, low-1<<32))
	}
	for i := range keys {
		keys[i] += by
	}
	s.applyKeys(simd.Or, keys)
}
