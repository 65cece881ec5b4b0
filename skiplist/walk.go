package skiplist

import "iter"

// A span is the ranks [lo, hi) and the direction in which to visit them.
type span struct {
	lo, hi  int
	reverse bool
}

func (s span) len() int { return max(s.hi-s.lo, 0) }

// step returns what takes one rank of the span to the next.
func (s span) step() int {
	if s.reverse {
		return -1
	}
	return 1
}

// ends returns the ranks visited first and last.
func (s span) ends() (first, last int) {
	if s.reverse {
		return s.hi - 1, s.lo
	}
	return s.lo, s.hi - 1
}

// skip returns the span without the first n ranks visited.
func (s span) skip(n int) span {
	if n = min(n, s.len()); s.reverse {
		s.hi -= n
	} else {
		s.lo += n
	}
	return s
}

// keep returns the span of the first n ranks visited.
func (s span) keep(n int) span {
	if n = min(n, s.len()); s.reverse {
		s.lo = s.hi - n
	} else {
		s.hi = s.lo + n
	}
	return s
}

// walk yields the items of a span with their ranks. The loop may change the list
// at will: it goes on to those of the span's first items that are still there.
//
// The function is kept small enough to be inlined into the caller's loop.
func (l *list[K, V]) walk(s span) iter.Seq2[int, item[K, V]] {
	return func(yield func(int, item[K, V]) bool) {
		w := walker[K, V]{list: l, rest: s, loads: l.loads}
		horizon, step := l.arrivals, s.step()
		for w.nextRun() {
			items, slots, rank, version := w.items, w.slots, w.rank, l.version
			for position, end := w.from, w.to; position != end; position += step {
				if it := items[slots[position&(blockSlots-1)]]; it.arrival < horizon {
					if !yield(rank+position, it) {
						return
					}
					if l.version != version {
						w.resumeAfter(it)
						break
					}
				}
			}
		}
	}
}

// all yields every member and value, as walk does.
func (l *list[K, V]) all(reverse bool) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for _, it := range l.walk(span{0, l.len, reverse}) {
			if !yield(it.member, it.value) {
				return
			}
		}
	}
}

// A walker cuts a span into runs, each within one leaf.
type walker[K, V any] struct {
	list    *list[K, V]
	rest    span         // what follows the run
	leaf    *block[K, V] // holds the start of rest; nil if that must be sought
	last    item[K, V]   // where the span ended at first
	started bool
	loads   uint64 // of the list when the walk began

	// The run is items[slots[p]] at rank+p, for p from from up or down to before to.
	items          []item[K, V]
	slots          *[blockSlots]uint8
	rank, from, to int
}

// inSequence is the order of a list's few.
var inSequence = [blockSlots]uint8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, maxFew - 1}

func (w *walker[K, V]) nextRun() bool {
	if w.rest.len() == 0 {
		return false
	}
	l := w.list
	first, last := w.rest.ends()
	at := place[K, V]{w.leaf, 0}
	if w.leaf == nil {
		at = l.seek(first)
	} else if w.rest.reverse {
		at.position = w.leaf.Len - 1
	}
	n := w.rest.len()
	switch leaf := at.leaf; {
	case leaf == nil:
		w.items, w.slots = l.few, &inSequence
	case w.rest.reverse:
		w.items, w.slots, w.leaf = leaf.items[:], &leaf.Slots, leaf.prev
		n = min(n, at.position+1)
	default:
		w.items, w.slots, w.leaf = leaf.items[:], &leaf.Slots, leaf.next
		n = min(n, leaf.Len-at.position)
	}
	w.rank, w.from, w.to = first-at.position, at.position, at.position+n*w.rest.step()
	w.rest = w.rest.skip(n)
	if w.rest.len() > 0 {
		l.prefetchItems(w.leaf)
	}
	if !w.started {
		if at.position += last - first; w.rest.len() > 0 {
			at = l.seek(last)
		}
		w.last, w.started = *l.itemAt(at), true
	}
	return true
}

// resumeAfter finds the rest of the span again once the list has changed.
func (w *walker[K, V]) resumeAfter(current item[K, V]) {
	l, forward := w.list, !w.rest.reverse
	if l.loads != w.loads {
		w.rest = span{} // every item was replaced
		return
	}
	w.rest.lo = l.countBefore(l.probeOf(&current), forward)
	w.rest.hi = l.countBefore(l.probeOf(&w.last), forward)
	if !forward {
		w.rest.lo, w.rest.hi = w.rest.hi, w.rest.lo
	}
	w.leaf = nil
}
