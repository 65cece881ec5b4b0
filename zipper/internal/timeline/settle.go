package timeline

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// MaxNumber is the highest version number that can be imported. It leaves room to count on, even in 32 bits.
const MaxNumber = math.MaxInt / 2

// Prune replaces the facts up to horizon with one that is Settled: the version
// that holds there, or else a tombstone that keeps the last number. It returns how
// many versions it dropped. Call [Calendar.Advance] once every line is pruned.
func (r *Rules[V]) Prune(l *Line[V], horizon Time) (dropped int) {
	c := l.count(horizon)
	number := r.lastNumber(l, horizon, c)
	if number == 0 {
		l.cut(horizon, ref[V]{})
		return 0
	}
	if c.edges == 0 { // an earlier tombstone stands for everything
		l.cut(horizon, l.floor(endOf(min(horizon, r.horizon))))
		return 0
	}
	r.Versions(l, Never, horizon, func(version Span[V]) bool {
		if version.To <= horizon {
			dropped++
		}
		return true
	})
	l.cut(horizon, settled(l.edgeTime(c.edges-1), number, l.stateAt(horizon)))
	return dropped
}

// settled returns the start of a version, or a tombstone that ends none.
func settled[V any](at Time, number int, state *V) ref[V] {
	f := refOf(rankOf(at, Settled, uint64(number-1)), state)
	if state != nil {
		f.stamp |= edge
	}
	return f
}

// cut replaces the facts up to horizon with first, if that exists.
func (l *Line[V]) cut(horizon Time, first ref[V]) {
	if _, oldest := l.around(rank{}); oldest.at() > horizon || oldest.head == first.head && l.timeAfter(oldest.at()) > horizon {
		return
	}
	var rest Line[V]
	if first.exists() {
		rest.set(first)
	}
	l.walkAfter(endOf(horizon), func(f ref[V]) bool {
		rest.set(f)
		return true
	})
	*l = rest
}

// Import returns the settled line of one key's versions, which it sorts, and the
// horizon that they need. A Number of 0 means the next one. Equal neighbours stay apart.
func Import[V any](versions []Span[V]) (l Line[V], horizon Time, err error) {
	slices.SortFunc(versions, func(a, b Span[V]) int { return cmp.Compare(a.From, b.From) })
	var previous Span[V]
	for i, v := range versions {
		if v.Number == 0 {
			v.Number = previous.Number + 1
		}
		switch {
		case v.From < previous.To:
			err = fmt.Errorf("%w: versions [%v, %v) and [%v, %v) overlap", ErrConflict, previous.From, previous.To, v.From, v.To)
		case v.Number <= previous.Number || v.Number > MaxNumber:
			err = fmt.Errorf("zipper: the version from %v has number %d, want %d to %d", v.From, v.Number, previous.Number+1, MaxNumber)
		}
		if err != nil {
			return Line[V]{}, Never, err
		}
		l.set(settled(v.From, v.Number, v.Value))
		horizon = v.From
		if v.To < Forever && (i+1 == len(versions) || versions[i+1].From > v.To) {
			end := settled[V](v.To, v.Number, nil)
			end.stamp |= edge
			l.set(end)
			horizon = v.To
		}
		previous = v
	}
	return l, horizon, nil
}
