package timeline

import "iter"

// A Line is the facts of one key. The newest lies in the Line itself, so that a
// table's array answers most questions alone. The zero Line is empty. [Rules]
// change it, which invalidates the pointers that it has returned.
//
// Throughout, a state is a *V that is nil where the key is absent.
type Line[V any] struct {
	stamp stamp
	past  *past[V] // nil while there is nothing to put in it
	value V
}

type past[V any] struct {
	tree[V]
	newestSeq uint64 // kept here because it is 0 for snapshots, where a line's size matters most
}

// Empty reports whether the line has no facts.
func (l *Line[V]) Empty() bool { return l.stamp == 0 }

// Open reports whether the key's last version has no end.
func (l *Line[V]) Open() bool { return l.stamp.is(present) }

// Standing returns the value that holds from before this time onwards, or nil. A
// snapshot's row that is the same is Unchanged and needs no write: the common case of [Rules.Preview].
func (l *Line[V]) Standing(at Time) *V {
	if l.stamp.at() < at && l.Open() {
		return &l.value
	}
	return nil
}

// GoneBefore reports whether the key is absent from before this time onwards.
func (l *Line[V]) GoneBefore(at Time) bool { return !l.Open() && l.stamp.at() < at }

// Clone returns a line that changes independently. Values are shared.
func (l *Line[V]) Clone() Line[V] {
	clone := *l
	if l.past != nil {
		clone.past = &past[V]{l.past.clone(), l.past.newestSeq}
	}
	return clone
}

// Facts yields the stored facts, in order.
func (l *Line[V]) Facts() iter.Seq[Fact[V]] {
	return func(yield func(Fact[V]) bool) {
		l.walkAfter(rank{}, func(f ref[V]) bool {
			if f.kind() == Settled {
				f.seq = uint64(f.number())
			}
			return yield(Fact[V]{At: f.at(), Kind: f.kind(), Seq: f.seq, Deleted: !f.is(present), Value: *f.value})
		})
	}
}

func (l *Line[V]) newest() ref[V] {
	f := ref[V]{head{stamp: l.stamp}, &l.value}
	if l.past != nil {
		f.seq = l.past.newestSeq
	}
	return f
}

// around returns the last fact at or before k, and the first one after it.
func (l *Line[V]) around(k rank) (floor, above ref[V]) {
	if above = l.newest(); !k.less(above.rank()) {
		return above, ref[V]{}
	}
	if l.past != nil {
		before, after := l.past.around(k)
		if before != nil {
			floor = before.ref()
		}
		if after != nil {
			above = after.ref()
		}
	}
	return floor, above
}

func (l *Line[V]) floor(k rank) ref[V] {
	floor, _ := l.around(k)
	return floor
}

// stateAt returns the state that the last fact at or before at gives.
func (l *Line[V]) stateAt(at Time) *V {
	if l.stamp.at() <= at {
		return ref[V]{head{stamp: l.stamp}, &l.value}.state()
	}
	return l.floor(endOf(at)).state()
}

// timeAfter returns the time of the first fact after at, or Forever.
func (l *Line[V]) timeAfter(at Time) Time {
	if _, above := l.around(endOf(at)); above.exists() {
		return above.at()
	}
	return Forever
}

// count sums up the facts at or before at.
func (l *Line[V]) count(at Time) (c counts) {
	if l.past != nil {
		c = l.past.count(endOf(at))
	}
	if l.stamp.at() <= at {
		c = c.plus(l.stamp.counts())
	}
	return c
}

// edgeTime returns the time of the edge that has n edges before it, where n is at
// most the number of edges, or else Forever.
func (l *Line[V]) edgeTime(n int) Time {
	if l.past != nil {
		if f := l.past.nthEdge(n); f != nil {
			return f.at()
		}
	}
	if n < l.count(Forever).edges {
		return l.stamp.at()
	}
	return Forever
}

// walkAfter visits the facts after k in order, until visit returns false.
func (l *Line[V]) walkAfter(k rank, visit func(ref[V]) bool) {
	more := l.past == nil || l.past.leavesAfter(k, func(facts []stored[V]) bool {
		for i := range facts {
			if !visit(facts[i].ref()) {
				return false
			}
		}
		return true
	})
	if newest := l.newest(); more && k.less(newest.rank()) {
		visit(newest)
	}
}

// set adds f, in place of any fact of the same rank. It leaves other facts' edges alone.
func (l *Line[V]) set(f ref[V]) {
	switch k, newest := f.rank(), l.newest().rank(); {
	case k.less(newest):
		l.ownPast().set(f)
	case k == newest:
		l.setNewest(f)
	default:
		l.push(f, f.is(edge))
	}
}

// push adds a fact that comes after all the others.
func (l *Line[V]) push(f ref[V], isEdge bool) {
	if !l.Empty() {
		newest := l.newest()
		l.ownPast().push(newest)
	}
	l.setNewest(f.withEdge(isEdge))
}

// remove deletes the fact of rank k, which must exist. It leaves other facts' edges alone.
func (l *Line[V]) remove(k rank) {
	if l.past == nil || l.past.width() == 0 {
		*l = Line[V]{}
		return
	}
	if k == l.newest().rank() {
		previous, _ := l.past.around(k)
		l.setNewest(previous.ref())
		k = previous.rank()
	}
	if l.past.remove(k); l.past.width() == 0 && l.past.newestSeq == 0 {
		l.past = nil
	}
}

func (l *Line[V]) setNewest(f ref[V]) {
	if l.stamp = f.stamp; f.is(present) {
		l.value = *f.value
	} else {
		l.value = *new(V)
	}
	if f.seq != 0 || l.past != nil {
		l.ownPast().newestSeq = f.seq
	}
}

func (l *Line[V]) ownPast() *past[V] {
	if l.past == nil {
		l.past = new(past[V])
	}
	return l.past
}
