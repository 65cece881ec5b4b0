package timeline

import (
	"fmt"

	"example.com/ashlar.git/zipper/internal/deep"
)

// Rules change the lines of one table. Times given to them have passed
// [Calendar.Admit], and values that they store have passed [Rules.Own].
type Rules[V any] struct {
	Calendar
	deep   deep.Equality[V]
	equal  func(a, b V) bool // nil for deep equality
	detach func(*V)          // nil if assignment copies a value
}

// NewRules returns the rules for a table's Equal and Clone, either of which may be nil.
func NewRules[V any](equal func(a, b V) bool, clone func(V) V) Rules[V] {
	r := Rules[V]{deep: deep.EqualityOf[V](), equal: equal, detach: deep.Detacher[V]()}
	if clone != nil {
		r.detach = func(v *V) { *v = clone(*v) }
	}
	return r
}

// Own makes *v, a copy of a caller's value, independent of the original.
func (r *Rules[V]) Own(v *V) {
	if r.detach != nil {
		r.detach(v)
	}
}

// Same reports whether two states are deeply equal.
func (r *Rules[V]) Same(a, b *V) bool {
	if a == nil || b == nil {
		return a == b
	}
	return r.deep.Equal(a, b)
}

// Compare says how a key goes from one state to another, by the table's Equal.
func (r *Rules[V]) Compare(before, after *V) Outcome {
	switch {
	case before == nil && after == nil:
		return Absent
	case before == nil:
		return Inserted
	case after == nil:
		return Deleted
	case r.equal != nil && r.equal(*before, *after), r.deep.Equal(before, after):
		return Unchanged
	default:
		return Updated
	}
}

// Preview returns what [Rules.Snapshot] would do to the key's state at that time,
// and whether it would change the line at all.
func (r *Rules[V]) Preview(l *Line[V], at Time, state *V) (outcome Outcome, writes bool) {
	before := l.stateAt(at)
	said, after := before, state
	if l.stamp.at() >= at {
		var above ref[V]
		if said, above = l.saidAt(at); above.at() == at {
			after = before // an event outranks the snapshot
		}
	}
	if writes = !r.Same(said, state); writes && !r.isLatest(l, at) {
		r.rehearse(l, at, state)
	}
	return r.Compare(before, after), writes
}

// Snapshot records the key's state in the snapshot at that time, in place of what
// it said before. The calendar may learn of the snapshot before or after.
func (r *Rules[V]) Snapshot(l *Line[V], at Time, state *V) {
	if !r.isLatest(l, at) {
		r.edit(l, at, func() { r.say(l, at, state) })
	} else if before := l.stateAt(at); !r.Same(before, state) {
		l.push(refOf(snapshotRank(at), state), r.Compare(before, state).Differs())
	}
}

// Withdraw undoes [Rules.Snapshot].
func (r *Rules[V]) Withdraw(l *Line[V], at Time) { r.retract(l, snapshotRank(at)) }

// Event records an event, and returns what it did to the key's state at that
// time. A repeat is not added, and a different event of the same time and seq is [ErrConflict].
func (r *Rules[V]) Event(l *Line[V], at Time, seq uint64, state *V) (outcome Outcome, added bool, err error) {
	k := rankOf(at, Event, seq)
	before := l.stateAt(at)
	if r.isLatest(l, at) {
		outcome = r.Compare(before, state)
		l.push(refOf(k, state), outcome.Differs())
		return outcome, true, nil
	}
	after := state
	if l.stamp.at() >= at {
		twin, above := l.around(k)
		if twin.rank() == k {
			if !r.Same(twin.state(), state) {
				return Absent, false, fmt.Errorf("%w: two different events at %v with Seq %d", ErrConflict, at, seq)
			}
			return r.Compare(before, before), false, nil
		}
		if above.at() == at {
			after = before // outranked
		}
	}
	outcome = r.Compare(before, after)
	r.rehearse(l, at, state)
	r.edit(l, at, func() { r.put(l, refOf(k, state)) })
	return outcome, true, nil
}

// Retract undoes a [Rules.Event] that was added.
func (r *Rules[V]) Retract(l *Line[V], at Time, seq uint64) { r.retract(l, rankOf(at, Event, seq)) }

// Portion gives the key one state in [from, to), by corrections at from and at the
// time of every fact inside, and by one at a finite end that restores the state there.
func (r *Rules[V]) Portion(l *Line[V], from, to Time, state *V) {
	correct := func(at Time, state *V) {
		r.edit(l, at, func() { r.put(l, refOf(rankOf(at, Correction, 0), state)) })
	}
	if to < Forever {
		earlier := l.floor(endOf(to)).copy()
		correct(to, earlier.ref().state())
	}
	for at := from; at < to; at = min(l.timeAfter(at), r.SnapshotAfter(at)) {
		correct(at, state)
	}
}

// Restore returns the line of the facts that [Line.Facts] yielded, in any order.
// Facts from a version's start onwards also make a line, numbered from there.
func (r *Rules[V]) Restore(facts []Fact[V]) (l Line[V]) {
	for i := range facts {
		f := &facts[i]
		state := &f.Value
		if f.Deleted {
			state = nil
		}
		if f.Kind == Settled {
			r.put(&l, settled(f.At, int(f.Seq), state))
		} else {
			r.put(&l, refOf(rankOf(f.At, f.Kind, f.Seq), state))
		}
	}
	return l
}

// saidAt returns the state that a snapshot at this time has, stored or implied, and the fact after it.
func (l *Line[V]) saidAt(at Time) (state *V, above ref[V]) {
	floor, above := l.around(snapshotRank(at))
	return floor.state(), above
}

// isLatest reports whether a fact at this time comes after all the others, as most do.
func (r *Rules[V]) isLatest(l *Line[V], at Time) bool {
	return l.stamp.at() < at && r.snapshots.stamp.at() <= at
}

// rehearse compares a late fact's state with its neighbours, as recording it will, so
// that an Equal that panics does so while nothing has changed.
func (r *Rules[V]) rehearse(l *Line[V], at Time, state *V) {
	if r.equal == nil {
		return
	}
	r.Compare(l.stateAt(at-1), state)
	if next := min(l.timeAfter(at), r.SnapshotAfter(at)); next < Forever {
		r.Compare(state, l.stateAt(next))
	}
}

// edit makes a change at one instant, and keeps what the next snapshot says.
func (r *Rules[V]) edit(l *Line[V], at Time, change func()) {
	next := r.SnapshotAfter(at)
	if next == Forever || l.timeAfter(at) < next {
		change()
		return
	}
	said := l.floor(snapshotRank(next)).copy()
	change()
	r.say(l, next, said.ref().state())
}

// say stores the fact of the snapshot at this time, or drops it if it is implied.
func (r *Rules[V]) say(l *Line[V], at Time, state *V) {
	if k := snapshotRank(at); !r.Same(l.stateAt(at-1), state) {
		r.put(l, refOf(k, state))
	} else if l.floor(k).rank() == k {
		r.drop(l, k)
	}
}

func (r *Rules[V]) retract(l *Line[V], k rank) {
	if at := k.stamp.at(); l.stamp.at() >= at && l.floor(k).rank() == k {
		r.edit(l, at, func() { r.drop(l, k) })
	}
}
