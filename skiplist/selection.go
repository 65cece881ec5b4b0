package skiplist

// A selection is what Range and MapRange have in common: bounds on ranks and on
// members, a direction and a limit. The zero value selects everything.
type selection[K any] struct {
	lower, upper  bound[K]
	start, stop   int // as in ZRANGE, if ranked
	offset, count int // as in LIMIT, if limited
	ranked        bool
	limited       bool
	reverse       bool
}

// A bound is one end of an interval of members, if it is set.
type bound[K any] struct {
	member    K
	set       bool
	exclusive bool
}

// The side of an interval that a bound closes, as the sign of a member inside it
// compared with the bound.
const (
	lowerSide = 1
	upperSide = -1
)

// admits reports whether member is on the inner side of b.
func (o *ordering[K, V]) admits(b *bound[K], side int, member K) bool {
	if !b.set {
		return true
	}
	order := o.compareMembers(member, b.member)
	return order == 0 && !b.exclusive || order != 0 && (order > 0) == (side > 0)
}

// tighten moves b to member, unless it already shuts that out.
func (o *ordering[K, V]) tighten(b *bound[K], side int, member K, exclusive bool) {
	resolved := *o // a read must not complete the ordering of a zero value
	resolved.resolve()
	if resolved.admits(b, side, member) {
		*b = bound[K]{member, true, exclusive}
	}
}

// ranks returns the span that the rank bounds select among n items.
func (s *selection[K]) ranks(n int) span {
	if !s.ranked {
		return span{0, n, s.reverse}
	}
	start, stop := s.start, s.stop
	if start < 0 {
		start += n
	}
	if stop < 0 {
		stop += n
	}
	return span{min(max(start, 0), n), max(min(stop, n-1)+1, 0), s.reverse}
}

// limit returns the part of within that the limit selects.
func (s *selection[K]) limit(within span) span {
	switch {
	case !s.limited:
		return within
	case s.offset < 0:
		return span{}
	case s.count < 0:
		return within.skip(s.offset)
	}
	return within.skip(s.offset).keep(s.count)
}

// between narrows within to the member bounds of s. Its members must be in order,
// and probeOf gives a member's place among them.
func (l *list[K, V]) between(s *selection[K], within span, probeOf func(K) probe[K]) span {
	first, last := &s.lower, &s.upper
	if l.descending {
		first, last = last, first
	}
	if first.set {
		within.lo = max(within.lo, l.countBefore(probeOf(first.member), first.exclusive))
	}
	if last.set {
		within.hi = min(within.hi, l.countBefore(probeOf(last.member), !last.exclusive))
	}
	return within
}
