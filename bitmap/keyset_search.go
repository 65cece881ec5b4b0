package bitmap

import "math"

// next returns the smallest member at or above key.
func (s *keySet) next(key uint64) (next uint64, ok bool) {
	next = math.MaxUint64
	if s.scattered.Len() > 0 {
		if run := s.scattered.RunFrom(key); len(run) > 0 {
			next, ok = run[0], true
		}
	}
	for g := range s.segments.between(key, next) {
		if key <= g.base {
			return g.base | uint64(g.lows.Minimum()), true
		}
		if low := g.lows.NextValue(uint32(key)); low >= 0 {
			return g.base | uint64(low), true
		}
	}
	return next, ok
}

// previous returns the largest member at or below key.
func (s *keySet) previous(key uint64) (previous uint64, ok bool) {
	if s.scattered.Len() > 0 {
		if run := s.scattered.RunThrough(key); len(run) > 0 {
			previous, ok = run[len(run)-1], true
		}
	}
	g := s.segments.find(key)
	if g == nil {
		g = s.segments.before(key)
	}
	for ; g != nil && g.base >= previous; g = s.segments.before(g.base) {
		if key >= g.base|lowMask {
			return g.base | uint64(g.lows.Maximum()), true
		}
		if low := g.lows.PreviousValue(uint32(key)); low >= 0 {
			return g.base | uint64(low), true
		}
	}
	return previous, ok
}

// nextAbsent returns the smallest key at or above key that is not a member.
func (s *keySet) nextAbsent(key uint64) (uint64, bool) {
	for {
		if g := s.segments.find(key); g != nil {
			if low := g.lows.NextAbsentValue(uint32(key)); low >= 0 {
				return key&^lowMask | uint64(low), true
			}
			key |= lowMask
		} else if !s.scattered.Contains(key) {
			return key, true
		}
		if key++; key == 0 {
			return 0, false
		}
	}
}
