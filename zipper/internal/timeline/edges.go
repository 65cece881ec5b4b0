package timeline

// put stores f and keeps the edges right.
func (r *Rules[V]) put(l *Line[V], f ref[V]) {
	at := f.at()
	if l.stamp.at() < at {
		l.push(f, r.isEdge(f, l.stateAt(at)))
		return
	}
	floor, above := l.around(endOf(at))
	if floor.at() < at { // f is alone in its instant, so its neighbours are at hand
		f = f.withEdge(r.isEdge(f, floor.state()))
		if follower := l.floor(endOf(above.at())); follower.is(edge) != r.isEdge(follower, f.state()) {
			l.set(follower.withEdge(!follower.is(edge)))
		}
		l.set(f)
		return
	}
	l.set(floor.withEdge(false))
	l.set(f)
	r.remark(l, at)
}

// drop removes a fact and keeps the edges right.
func (r *Rules[V]) drop(l *Line[V], k rank) {
	l.remove(k)
	r.remark(l, k.stamp.at())
}

// remark marks the two winners that a change at this time can affect.
func (r *Rules[V]) remark(l *Line[V], changed Time) {
	for _, at := range [...]Time{changed, l.timeAfter(changed)} {
		if winner := l.floor(endOf(at)); winner.at() == at {
			l.set(winner.withEdge(r.isEdge(winner, l.stateAt(at-1))))
		}
	}
}

// isEdge reports whether a winner starts or ends a version, given the state just before it.
func (r *Rules[V]) isEdge(winner ref[V], before *V) bool {
	return winner.kind() == Settled && winner.is(present) || r.Compare(before, winner.state()).Differs()
}

func (f ref[V]) withEdge(isEdge bool) ref[V] {
	if f.stamp &^= edge; isEdge {
		f.stamp |= edge
	}
	return f
}
