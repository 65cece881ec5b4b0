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
		for g := range s.segments.all() {
			if operand := other.segments.find(g.base); operand != nil {
				g.apply(op, operand.lows)
			} else {
				g.lows.Clear()
			}
		}
		s.scattered = blocks.Of(common)
		s.settle(0, math.MaxUint64)
	case simd.AndNot:
		s.applyKeys(op, s.commonScattered(other))
		s.applySegments(op, &other.segments)
	default:
		s.applySegments(op, &other.segments)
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

// applySegments applies Or, Xor or AndNot with segments, which it leaves alone.
// AndNot does not touch scattered members.
func (s *keySet) applySegments(op simd.BitOp, operands *segmentTree) {
	for operand := range operands.all() {
		g := s.segments.find(operand.base)
		if g == nil {
			if op == simd.AndNot {
				continue
			}
			g = s.promote(operand.base)
		}
		if g.apply(op, operand.lows); op != simd.Or {
			s.settle(g.base, g.base)
		}
	}
}

// applyKeys applies Or, Xor or AndNot with sorted, distinct keys, and overwrites them.
func (s *keySet) applyKeys(op simd.BitOp, keys []uint64) {
	var operands segmentTree
	scattered := keys[:0]
	for group := range bySegment(keys) {
		g := s.segments.find(group[0])
		crowded := areCrowded(group)
		switch {
		case g != nil && op == simd.Or && !crowded:
			addLows(g.lows, group)
		case g != nil || op != simd.AndNot && (crowded || s.narrow):
			operands.unite(group[0]&^lowMask, roaringOf(group))
		default:
			scattered = append(scattered, group...)
		}
	}
	if op == simd.Or && s.isEmpty() {
		s.segments, s.scattered = operands, blocks.Of(scattered)
		return
	}
	s.scattered.Apply(op, scattered)
	s.applySegments(op, &operands)
	if op != simd.AndNot {
		for _, key := range scattered {
			s.noteScattered(key)
		}
	}
}

// unite is Or with many operands at once, so that no part of s is rebuilt for each.
func (s *keySet) unite(others []*keySet) {
	var keys []uint64
	var all []segment
	var united segmentTree
	for _, other := range others {
		for g := range other.segments.all() {
			all = append(all, *g)
		}
		for run := range other.scattered.Runs(0, math.MaxUint64) {
			keys = append(keys, run...)
		}
	}
	slices.SortFunc(all, compareSegments)
	group := make([]*roaring.Bitmap, 0, len(others))
	for i, g := range all {
		if group = append(group, g.lows); i+1 == len(all) || all[i+1].base != g.base {
			united.unite(g.base, roaring.FastOr(group...))
			group = group[:0]
		}
	}
	if s.isEmpty() {
		s.segments = united
	} else {
		s.applySegments(simd.Or, &united)
	}
	s.applyKeys(simd.Or, SortUnique(keys))
}

func compareSegments(a, b segment) int { return cmp.Compare(a.base, b.base) }

// intersection returns the members of both sets.
func (s *keySet) intersection(other *keySet) keySet {
	result := keySet{scattered: blocks.Of(s.commonScattered(other)), narrow: s.narrow}
	for a, b := range s.commonSegments(other) {
		result.segments.unite(a.base, roaring.And(a.lows, b.lows))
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
		for g := range s.segments.all() {
			if super := other.segments.find(g.base); super == nil || !g.lows.IsSubset(super.lows) {
				return false
			}
		}
		return true
	}
	count := s.count()
	return count <= other.count() && s.andCount(other) == count
}

func (s *keySet) equal(other *keySet) bool {
	a, b := s.segments.runFrom(0), other.segments.runFrom(0)
	for ; len(a) > 0 && len(b) > 0 && a[0].base == b[0].base; a, b = s.segments.rest(a), other.segments.rest(b) {
		if !a[0].lows.Equals(b[0].lows) {
			return false
		}
	}
	if len(a)+len(b) == 0 { // both have promoted the same segments
		return s.scattered.Equal(&other.scattered)
	}
	return s.count() == other.count() && s.isSubset(other)
}

// commonSegments iterates over the segments that both sets have promoted, in pairs.
// It leaps between the two, so its time follows the smaller.
func (s *keySet) commonSegments(other *keySet) iter.Seq2[*segment, *segment] {
	return func(yield func(a, b *segment) bool) {
		for a, b := s.segments.runFrom(0), other.segments.runFrom(0); len(a) > 0 && len(b) > 0; {
			switch base := a[0].base; {
			case base < b[0].base:
				a = s.segments.runFrom(b[0].base)
			case base > b[0].base:
				b = other.segments.runFrom(base)
			case !yield(&a[0], &b[0]):
				return
			default:
				a, b = s.segments.rest(a), other.segments.rest(b)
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
	for segments := s.segments.runFrom(0); len(segments) > 0; {
		g := &segments[0]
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
		if segments = s.segments.rest(segments); len(segments) > 0 && segments[0].base < next[0] {
			segments = s.segments.runFrom(next[0])
		}
	}
	return true
}
