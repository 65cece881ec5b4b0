package bitmap

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"example.com/ashlar.git/bitmap/internal/blocks"
	"example.com/ashlar.git/internal/simd"
)

// apply sets s to s op other, which must be another set.
func (s *keySet) apply(op simd.BitOp, other *keySet) {
	switch op {
	case simd.And:
		common := s.commonScattered(other)
		for i := range s.segments {
			if j, found := other.search(s.segments[i].base); found {
				s.segments[i].apply(op, other.segments[j].lows)
			} else {
				s.segments[i].lows.Clear()
			}
		}
		s.scattered = blocks.Of(common)
		s.settle(0, len(s.segments))
	case simd.AndNot:
		s.applyKeys(op, s.commonScattered(other))
		s.applySegments(op, other.segments)
	default:
		s.applySegments(op, other.segments)
		if other.scattered.Len() > 0 {
			s.applyKeys(op, other.scattered.Keys())
		}
	}
}

func (g *segment) apply(op simd.BitOp, lows *roaring.Bitmap) {
	switch op {
	case simd.And:
		g.mayLose(math.MaxUint64)
		g.lows.And(lows)
	case simd.Or:
		g.lows.Or(lows)
	case simd.Xor:
		g.mayLose(lows.GetCardinality())
		g.lows.Xor(lows)
	case simd.AndNot:
		g.mayLose(lows.GetCardinality())
		g.lows.AndNot(lows)
	}
}

// applySegments applies Or, Xor or AndNot with ascending segments, which it leaves
// alone. AndNot does not touch scattered members.
func (s *keySet) applySegments(op simd.BitOp, operands []segment) {
	var promoted []segment
	from, to := len(s.segments), 0
	for _, operand := range operands {
		if i, found := s.search(operand.base); found {
			s.segments[i].apply(op, operand.lows)
			from, to = min(from, i), i+1
		} else if op != simd.AndNot {
			g := s.newSegment(operand.base)
			if g.apply(op, operand.lows); !g.lows.IsEmpty() {
				promoted = append(promoted, g)
			}
		}
	}
	if op != simd.Or && from < to {
		s.settle(from, to)
	}
	s.insertSegments(promoted)
}

// insertSegments merges in ascending segments that s lacks, in one pass from the back.
func (s *keySet) insertSegments(added []segment) {
	if len(s.segments) == 0 {
		s.segments = added
		return
	}
	old := len(s.segments)
	s.segments = append(s.segments, added...)
	for i := len(s.segments) - 1; len(added) > 0; i-- {
		if last := added[len(added)-1]; old == 0 || s.segments[old-1].base < last.base {
			s.segments[i], added = last, added[:len(added)-1]
		} else {
			old--
			s.segments[i] = s.segments[old]
		}
	}
}

// applyKeys applies Or, Xor or AndNot with sorted, distinct keys, and overwrites them.
func (s *keySet) applyKeys(op simd.BitOp, keys []uint64) {
	var operands []segment
	scattered := keys[:0]
	for group := range bySegment(keys) {
		i, found := s.search(group[0])
		crowded := areCrowded(group)
		switch {
		case found && op == simd.Or && !crowded:
			addLows(s.segments[i].lows, group)
		case found || op != simd.AndNot && (crowded || s.narrow):
			operands = append(operands, segment{base: group[0] &^ lowMask, lows: roaringOf(group)})
		default:
			scattered = append(scattered, group...)
		}
	}
	if op == simd.Or && s.isEmpty() {
		s.segments, s.scattered = operands, blocks.Of(scattered)
		return
	}
	s.scattered.Apply(op, scattered)
	s.applySegments(op, operands)
	if op != simd.AndNot {
		for _, key := range scattered {
			s.noteScattered(key)
		}
	}
}

// unite is Or with many operands at once, so that no part of s is rebuilt for each.
func (s *keySet) unite(others []*keySet) {
	var keys []uint64
	var all, united []segment
	for _, other := range others {
		all = append(all, other.segments...)
		for run := range other.scattered.Runs(0, math.MaxUint64) {
			keys = append(keys, run...)
		}
	}
	slices.SortFunc(all, compareSegments)
	group := make([]*roaring.Bitmap, 0, len(others))
	for i, g := range all {
		if group = append(group, g.lows); i+1 == len(all) || all[i+1].base != g.base {
			united, group = append(united, segment{base: g.base, lows: roaring.FastOr(group...)}), group[:0]
		}
	}
	if s.isEmpty() {
		s.segments = united
	} else {
		s.applySegments(simd.Or, united)
	}
	s.applyKeys(simd.Or, SortUnique(keys))
}

func compareSegments(a, b segment) int { return cmp.Compare(a.base, b.base) }

// intersection returns the members of both sets.
func (s *keySet) intersection(other *keySet) keySet {
	result := keySet{scattered: blocks.Of(s.commonScattered(other)), narrow: s.narrow}
	for a, b := range s.commonSegments(other) {
		result.appendSegment(a.base, roaring.And(a.lows, b.lows))
	}
	return result
}

func (s *keySet) andCount(other *keySet) (count uint64) {
	for a, b := range s.commonSegments(other) {
		count += a.lows.AndCardinality(b.lows)
	}
	s.visitCommonScattered(other, func(uint64) bool { count++; return true })
	return count
}

func (s *keySet) intersects(other *keySet) bool {
	for a, b := range s.commonSegments(other) {
		if a.lows.Intersects(b.lows) {
			return true
		}
	}
	return !s.visitCommonScattered(other, func(uint64) bool { return false })
}

func (s *keySet) isSubset(other *keySet) bool {
	if s.scattered.Len() == 0 && other.scattered.Len() == 0 {
		return !slices.ContainsFunc(s.segments, func(g segment) bool {
			i, found := other.search(g.base)
			return !found || !g.lows.IsSubset(other.segments[i].lows)
		})
	}
	count := s.count()
	return count <= other.count() && s.andCount(other) == count
}

func (s *keySet) equal(other *keySet) bool {
	if slices.EqualFunc(s.segments, other.segments, func(a, b segment) bool { return a.base == b.base }) {
		return s.scattered.Equal(&other.scattered) &&
			slices.EqualFunc(s.segments, other.segments, func(a, b segment) bool { return a.lows.Equals(b.lows) })
	}
	return s.count() == other.count() && s.isSubset(other)
}

// commonSegments iterates over the segments that both sets have promoted, in pairs of either order.
func (s *keySet) commonSegments(other *keySet) iter.Seq2[*segment, *segment] {
	return func(yield func(a, b *segment) bool) {
		few, many := s, other
		if len(few.segments) > len(many.segments) {
			few, many = many, few
		}
		for i := range few.segments {
			if j, found := many.search(few.segments[i].base); found && !yield(&few.segments[i], &many.segments[j]) {
				return
			}
		}
	}
}

// commonScattered returns the members of both sets that are scattered in either, sorted.
func (s *keySet) commonScattered(other *keySet) (keys []uint64) {
	s.visitCommonScattered(other, func(key uint64) bool { keys = append(keys, key); return true })
	return SortUnique(keys)
}

// visitCommonScattered visits those keys in no order, and reports whether visit always said to go on.
func (s *keySet) visitCommonScattered(other *keySet, visit func(uint64) bool) bool {
	if s.scattered.Len() == 0 && other.scattered.Len() == 0 {
		return true
	}
	for key := range blocks.Common(&s.scattered, &other.scattered) {
		if !visit(key) {
			return false
		}
	}
	return s.visitPromoted(&other.scattered, visit) && other.visitPromoted(&s.scattered, visit)
}

// visitPromoted visits the keys that are members of the promoted segments of s.
// It leaps between the two, so its time follows the smaller.
func (s *keySet) visitPromoted(keys *blocks.Set, visit func(uint64) bool) bool {
	for i := 0; i < len(s.segments); {
		g := &s.segments[i]
		for run := range keys.Runs(g.base, g.base|lowMask) {
			for _, key := range run {
				if g.lows.Contains(uint32(key)) && !visit(key) {
					return false
				}
			}
		}
		next := keys.RunFrom(g.base | lowMask)
		if len(next) == 0 {
			break
		}
		j, _ := s.search(next[0])
		i = max(i+1, j)
	}
	return true
}
