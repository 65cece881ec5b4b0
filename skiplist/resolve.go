package skiplist

import (
	"iter"
	"math"
)

// All yields the selected members and their scores, in O(log n) and then O(1) for
// each. The loop may change the set, as [SortedSet] describes.
func (r Range[M, S]) All() iter.Seq2[M, S] {
	return func(yield func(M, S) bool) {
		r := r // the closure would otherwise move the receiver to the heap
		ranks, sieve := r.resolve()
		if ranks.len() == 0 {
			return
		}
		for _, it := range r.set.list.walk(ranks) {
			if (!sieve || r.admits(it.member)) && !yield(it.member, it.value) {
				return
			}
		}
	}
}

// Entries is All with each member's rank in the whole set at that moment.
func (r Range[M, S]) Entries() iter.Seq[Entry[M, S]] {
	return func(yield func(Entry[M, S]) bool) {
		r := r // as in All
		ranks, sieve := r.resolve()
		if ranks.len() == 0 {
			return
		}
		for rank, it := range r.set.list.walk(ranks) {
			if (!sieve || r.admits(it.member)) && !yield(Entry[M, S]{rank, it.member, it.value}) {
				return
			}
		}
	}
}

// Len returns the number of selected members, in O(log n).
func (r Range[M, S]) Len() (n int) {
	ranks, sieve := r.resolve()
	if !sieve {
		return ranks.len()
	}
	r.sift(ranks, func(int, item[M, S]) bool {
		n++
		return true
	})
	return n
}

// Remove removes the selected members from the set and returns how many there
// were. It takes O(log n) for each block of up to 64 of them.
func (r Range[M, S]) Remove() (n int) {
	ranks, sieve := r.resolve()
	if sieve {
		var members []M
		for member := range r.All() {
			members = append(members, member)
		}
		return r.set.RemoveMany(members)
	}
	if ranks.len() > 0 {
		r.set.list.removeRanks(ranks.lo, ranks.hi)
	}
	return ranks.len()
}

// Collect returns a new set of the selected members, in the order of their own set,
// as ZRANGESTORE does.
func (r Range[M, S]) Collect() *SortedSet[M, S] {
	if r.set == nil {
		return new(SortedSet[M, S])
	}
	ranks, _ := r.resolve()
	ranks.reverse = false
	collected := builder[M, S]{like: r.set}
	r.sift(ranks, func(_ int, it item[M, S]) bool {
		collected.add(it.member, it.value)
		return true
	})
	return collected.finish()
}

// resolve returns the ranks that r selects now. If sieve is true, only those among
// them whose members r admits are selected.
func (r *Range[M, S]) resolve() (ranks span, sieve bool) {
	if r.empty || r.set == nil {
		return span{}, false
	}
	l := &r.set.list
	ranks = r.ranks(l.len)
	if r.centered {
		rank, ok := r.set.Rank(r.center)
		if !ok {
			return span{}, false
		}
		ranks.lo, ranks.hi = max(rank-r.start, 0), rank+min(r.stop, l.len-1-rank)+1
	}

	first, last := r.lowest, r.highest
	if l.descending {
		first, last = ^last, ^first
	}
	if first > 0 {
		ranks.lo = max(ranks.lo, l.countKeysBelow(first))
	}
	if last < math.MaxUint64 {
		ranks.hi = min(ranks.hi, l.countKeysBelow(last+1))
	}

	if (r.lower.set || r.upper.set) && ranks.len() > 0 {
		_, score, _ := l.at(ranks.lo)
		if _, lastScore, _ := l.at(ranks.hi - 1); score != lastScore || l.byArrival {
			return r.limitSifted(ranks), true
		}
		ranks = l.between(&r.selection, ranks, func(member M) probe[M] { return r.set.probe(member, score) })
	}
	return r.limit(ranks), false
}

// limitSifted is limit where only the members that r admits count.
func (r *Range[M, S]) limitSifted(within span) span {
	if !r.limited {
		return within
	}
	if r.offset < 0 || r.count == 0 {
		return span{}
	}
	kept, seen := span{math.MaxInt, 0, within.reverse}, 0
	r.sift(within, func(rank int, _ item[M, S]) bool {
		if seen++; seen > r.offset {
			kept.lo, kept.hi = min(kept.lo, rank), max(kept.hi, rank+1)
		}
		return r.count < 0 || seen-r.offset < r.count
	})
	return kept
}

func (r *Range[M, S]) admits(member M) bool {
	l := &r.set.list
	return l.admits(&r.lower, lowerSide, member) && l.admits(&r.upper, upperSide, member)
}

// sift calls visit with the items of ranks whose members r admits, until it returns
// false. As an iterator it would move every Range to the heap.
func (r *Range[M, S]) sift(ranks span, visit func(rank int, it item[M, S]) bool) {
	for rank, it := range r.set.list.walk(ranks) {
		if r.admits(it.member) && !visit(rank, it) {
			return
		}
	}
}
