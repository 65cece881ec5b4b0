package timeline

import "example.com/ashlar.git/internal/simd"

// A Span is a version without its key.
type Span[V any] struct {
	From, To Time
	Number   int
	Value    *V // the shown value
}

// Get returns the shown value of the version that holds at this time, or nil.
func (l *Line[V]) Get(at Time) *V {
	if l.stamp.at() > at {
		return l.getPast(at)
	}
	if l.Open() {
		return &l.value
	}
	return nil
}

func (l *Line[V]) getPast(at Time) *V {
	if l.past == nil {
		return nil
	}
	floor, above := l.past.around(endOf(at))
	if floor == nil || !floor.is(present) {
		return nil
	}
	if above == nil && l.stamp.is(edge) || above != nil && above.is(edge) {
		return &floor.value
	}
	return l.stateAt(l.edgeTime(l.count(at).edges) - 1)
}

// Prefetch starts loading what [Line.Get] needs for a time before each line's
// newest fact. That lies two pointers away, so it takes two passes.
func Prefetch[V any](lines []*Line[V]) {
	for _, l := range lines {
		simd.Prefetch(l.past)
	}
	for _, l := range lines {
		if l.past != nil && len(l.past.facts) > 0 {
			simd.Prefetch(&l.past.facts[len(l.past.facts)/2])
		}
	}
}

// ChangesAfter reports whether the line has a fact after this time.
func (l *Line[V]) ChangesAfter(at Time) bool { return l.stamp.at() > at }

// VersionAt returns the version that holds at this time. Its Value is nil if there is none.
func (r *Rules[V]) VersionAt(l *Line[V], at Time) Span[V] {
	if l.stateAt(at) == nil {
		return Span[V]{}
	}
	c := l.count(at)
	to := l.edgeTime(c.edges)
	return Span[V]{From: l.edgeTime(c.edges - 1), To: to, Number: r.lastNumber(l, at, c), Value: l.stateAt(to - 1)}
}

// lastNumber returns the number of the last version to start by this time, given the counts there.
func (r *Rules[V]) lastNumber(l *Line[V], at Time, c counts) int {
	if settled := l.floor(endOf(min(at, r.horizon))); settled.exists() && settled.kind() == Settled {
		return settled.number() + c.opens
	}
	return c.opens
}

// Sole returns the start and value of the key's open version 1 if that is its only
// fact, as it is for most keys, or else nil. It is a short cut for [Rules.Versions].
func (l *Line[V]) Sole() (from Time, value *V) {
	if l.past == nil && l.Open() {
		return l.stamp.at(), &l.value
	}
	return Never, nil
}

// Versions yields the versions that overlap [from, to), oldest first. If yield
// changes the line, it must return false.
func (r *Rules[V]) Versions(l *Line[V], from, to Time, yield func(Span[V]) bool) {
	if from >= to {
		return
	}
	var (
		version Span[V] // the one being read, if Value is not nil
		instant Time    // the time of the last fact read
		last    *V      // its value, which is shown only if it proves to be a winner
		stopped bool
	)
	if from > Never {
		c := l.count(from)
		version.Number = r.lastNumber(l, from, c)
		if last = l.stateAt(from); last != nil {
			version.From, version.Value = l.edgeTime(c.edges-1), last
		}
	}
	l.walkAfter(endOf(from), func(f ref[V]) bool {
		if f.at() != instant {
			version.Value = last
		}
		instant, last = f.at(), f.state()
		if f.is(edge) {
			version.To = instant
			if stopped = version.Value != nil && !yield(version) || instant >= to; stopped {
				return false
			}
			version.From = instant
			version.Number += f.counts().opens
		}
		if f.kind() == Settled {
			version.Number = f.number()
		}
		return true
	})
	if version.To, version.Value = Forever, last; !stopped && last != nil {
		yield(version)
	}
}
