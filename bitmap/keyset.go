package bitmap

import (
	"math"

	"github.com/RoaringBitmap/roaring/v2"

	"example.com/ashlar.git/bitmap/internal/blocks"
	"example.com/ashlar.git/internal/simd"
)

// A keySet is what a [Sparse] of any type holds.
//
//   - A key is a value mapped to uint64 so that the order stays. Its low 32 bits are
//     those of the value in two's complement.
//   - A segment is the 2^32 keys that share their high 32 bits, and a container is
//     the 2^16 keys that share their high 48.
//   - A segment is crowded if its members are many to each container in use. It is
//     then promoted to a roaring bitmap, which costs some 60 bytes a container and at
//     most 2 a key. The members of all other segments are scattered, at 8 bytes each.
//
// No scattered key lies in a promoted segment, and no promoted segment is empty.
// Which segments are promoted affects only speed and size.
type keySet struct {
	segments  segmentTree
	scattered blocks.Set

	version uint64 // changes with the set, so that an iterator can tell
	debt    int32  // the work to be paid off before the next look for a crowded segment
	narrow  bool   // the values have at most 32 bits, and every segment is promoted
}

// A segment is a promoted one.
type segment struct {
	base uint64          // its first key
	lows *roaring.Bitmap // never copy-on-write, so that reading it never writes

	// Roaring keeps the capacity of its arrays, so a segment is copied after it shrinks a lot.
	peak   uint64 // the most members seen since the last copy
	budget uint64 // how many more may be removed before they are counted again
}

// sole returns the bitmap of a set that is one segment starting at base, as most
// 32-bit sets are, or else nil. Going straight to it matters for small sets.
func (s *keySet) sole(base uint64) *roaring.Bitmap {
	if leaf := s.segments.leaf; len(leaf) == 1 && leaf[0].base == base && s.scattered.Len() == 0 {
		return leaf[0].lows
	}
	return nil
}

func (s *keySet) contains(key uint64) bool {
	if g := s.segments.find(key); g != nil {
		return g.lows.Contains(uint32(key))
	}
	return s.scattered.Contains(key)
}

func (s *keySet) containsMany(keys []uint64, found []bool) {
	s.scattered.ContainsMany(keys, found)
	for k, key := range keys {
		if g := s.segments.find(key); g != nil {
			found[k] = g.lows.Contains(uint32(key))
		}
	}
}

func (s *keySet) add(key uint64) bool {
	if lows := s.sole(key &^ lowMask); lows != nil {
		return lows.CheckedAdd(uint32(key))
	}
	g := s.segments.find(key)
	if g == nil && !s.narrow {
		added := s.scattered.Add(key)
		s.noteScattered(key)
		return added
	}
	if g == nil {
		g = s.promote(key)
	}
	return g.lows.CheckedAdd(uint32(key))
}

func (s *keySet) remove(key uint64) bool {
	g := s.segments.find(key)
	if g == nil {
		return s.scattered.Remove(key)
	}
	g.mayLose(1)
	removed := g.lows.CheckedRemove(uint32(key))
	if g.budget == 0 { // it runs out before the members do
		s.settle(key, key)
	}
	return removed
}

func (s *keySet) count() uint64 {
	count := uint64(s.scattered.Len())
	for g := range s.segments.all() {
		count += g.lows.GetCardinality()
	}
	return count
}

func (s *keySet) isEmpty() bool { return s.segments.isEmpty() && s.scattered.Len() == 0 }

func (s *keySet) clone() keySet {
	return keySet{segments: s.segments.clone(), scattered: s.scattered.Clone(), narrow: s.narrow}
}

// replace takes over the members of other.
func (s *keySet) replace(other keySet) {
	s.segments, s.scattered = other.segments, other.scattered
}

// noteScattered now and then promotes the segment of a key that was just added,
// if it has become crowded. Looking costs a few steps for each key added.
func (s *keySet) noteScattered(key uint64) {
	if s.debt -= 4; s.debt < 0 {
		s.promoteIfCrowded(key)
	}
}

func (s *keySet) promoteIfCrowded(key uint64) {
	var keys, containers uint64
	for run := range s.scattered.Runs(key&^lowMask, key|lowMask) {
		keys, containers = keys+uint64(len(run)), containers+countContainers(run)
	}
	s.debt = 4*crowdedKeys + int32(min(keys, 1<<30))
	if isCrowded(keys, containers) {
		s.promote(key)
	}
}

// promote inserts the segment of key. It is empty if it had no scattered members.
func (s *keySet) promote(key uint64) *segment {
	s.segments.insert(s.newSegment(key &^ lowMask))
	return s.segments.find(key)
}

// newSegment moves the scattered members from base on into a segment.
func (s *keySet) newSegment(base uint64) segment {
	if s.scattered.Len() == 0 {
		return segment{base: base, lows: roaring.New()}
	}
	return segment{base: base, lows: roaringOf(s.scattered.Cut(base, base|lowMask))}
}

// mayLose is called before a change that removes up to n members, and settle after it.
func (g *segment) mayLose(n uint64) {
	if g.budget -= min(g.budget, n); g.budget == 0 {
		g.peak = max(g.peak, g.lows.GetCardinality())
	}
}

// settle looks at the segments that the keys from first to last touch. It drops those
// that are now empty, and frees the memory of those that have shrunk a lot.
func (s *keySet) settle(first, last uint64) {
	s.segments.filter(first, last, func(g *segment) bool { return !g.lows.IsEmpty() && (g.budget > 0 || s.review(g)) })
}

// review counts a segment's members, and reports whether it stays promoted.
func (s *keySet) review(g *segment) bool {
	count := g.lows.GetCardinality()
	g.budget = count/2 + 1
	if count >= g.peak/4 {
		return true
	}
	// The margin keeps a segment from going back and forth.
	if !s.narrow && !isCrowded(3*count, g.lows.Stats().Containers) {
		keys := make([]uint64, count)
		g.lows.ManyIterator().NextMany64(g.base, keys)
		s.scattered.Apply(simd.Or, keys)
		return false
	}
	g.lows, g.peak = g.lows.Clone(), count
	return true
}

// compact gives the set its smallest form.
func (s *keySet) compact() {
	for g := range s.segments.all() {
		g.lows.RunOptimize()
		g.budget, g.peak = 0, math.MaxUint64
	}
	s.settle(0, math.MaxUint64)
	keys := s.scattered.Keys()
	s.scattered = blocks.Set{}
	s.applyKeys(simd.Or, keys)
}

// segmentBytes estimates the memory of the segments.
func (s *keySet) segmentBytes() (size uint64) {
	// What roaring reports leaves out the headers of its slices.
	const perSegment, perContainer = 144, 48
	for g := range s.segments.all() {
		size += perSegment + g.lows.GetSizeInBytes() + perContainer*g.lows.Stats().Containers
	}
	return size
}
