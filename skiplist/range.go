package skiplist

import (
	"math"

	"example.com/ashlar.git/internal/ordered"
)

// A Range selects members of a [SortedSet] to list, count, page through, copy or
// remove. It is a value: each method that narrows it returns a new one. It holds no
// members, and is resolved afresh at each use.
//
// Whatever the order of the calls, bounds apply first, then Reverse, then Limit, as
// in SQL. Bounds intersect, and mean the same whether the set is Descending or not.
// A NaN bound selects nothing.
//
// Using a Range is using its set, and is as safe for concurrent use. The zero Range
// is empty.
type Range[M comparable, S Score] struct {
	set *SortedSet[M, S]
	// The selected scores have keys from lowest to highest, both included.
	lowest, highest uint64
	selection[M]
	center   M // if centered, start and stop are distances from its rank
	centered bool
	empty    bool // a bound has shut out everything
}

// Range selects all members.
func (z *SortedSet[M, S]) Range() Range[M, S] { return Range[M, S]{set: z, highest: math.MaxUint64} }

// ByRank selects the ranks from start to stop, both included, as ZRANGE does. A
// negative rank counts from the end, and ranks outside the set select nothing.
func (z *SortedSet[M, S]) ByRank(start, stop int) Range[M, S] {
	return Range[M, S]{set: z, highest: math.MaxUint64, selection: selection[M]{start: start, stop: stop, ranked: true}}
}

// Around selects member and up to so many members before and after it, or nothing
// if it is absent. A negative count is none.
func (z *SortedSet[M, S]) Around(member M, before, after int) Range[M, S] {
	r := z.Range()
	r.center, r.centered, r.start, r.stop = member, true, max(before, 0), max(after, 0)
	return r
}

// AtLeast keeps the members whose score is score or more.
func (r Range[M, S]) AtLeast(score S) Range[M, S] {
	r.raiseTo(score, 0)
	return r
}

// Above keeps the members whose score is more than score.
func (r Range[M, S]) Above(score S) Range[M, S] {
	r.raiseTo(score, 1)
	return r
}

// AtMost keeps the members whose score is score or less.
func (r Range[M, S]) AtMost(score S) Range[M, S] {
	r.lowerTo(score, 0)
	return r
}

// Below keeps the members whose score is less than score.
func (r Range[M, S]) Below(score S) Range[M, S] {
	r.lowerTo(score, 1)
	return r
}

// raiseTo keeps the keys at least margin above that of score.
func (r *Range[M, S]) raiseTo(score S, margin uint64) {
	key := ordered.Key(score)
	if isNaN(score) || key > math.MaxUint64-margin {
		r.empty = true
	}
	r.lowest = max(r.lowest, key+margin)
}

// lowerTo keeps the keys at least margin below that of score.
func (r *Range[M, S]) lowerTo(score S, margin uint64) {
	key := ordered.Key(score)
	if isNaN(score) || key < margin {
		r.empty = true
	}
	r.highest = min(r.highest, key-margin)
}

// MemberAtLeast keeps the members that are member or greater, as ZRANGEBYLEX does.
//
// Member bounds take O(log n) if the other bounds leave a single score and the set
// is not ByArrival. Otherwise the members are not in order, and are tested one by one.
func (r Range[M, S]) MemberAtLeast(member M) Range[M, S] {
	r.boundMember(&r.lower, lowerSide, member, false)
	return r
}

// MemberAbove keeps the members greater than member. See [Range.MemberAtLeast].
func (r Range[M, S]) MemberAbove(member M) Range[M, S] {
	r.boundMember(&r.lower, lowerSide, member, true)
	return r
}

// MemberAtMost keeps the members that are member or less. See [Range.MemberAtLeast].
func (r Range[M, S]) MemberAtMost(member M) Range[M, S] {
	r.boundMember(&r.upper, upperSide, member, false)
	return r
}

// MemberBelow keeps the members less than member. See [Range.MemberAtLeast].
func (r Range[M, S]) MemberBelow(member M) Range[M, S] {
	r.boundMember(&r.upper, upperSide, member, true)
	return r
}

func (r *Range[M, S]) boundMember(b *bound[M], side int, member M, exclusive bool) {
	if r.set == nil || isNaN(member) {
		r.empty = true
		return
	}
	r.set.list.tighten(b, side, member, exclusive)
}

// Reverse turns the direction round. Ranks stay those of the set.
func (r Range[M, S]) Reverse() Range[M, S] {
	r.reverse = !r.reverse
	return r
}

// Limit skips offset members and keeps the next count, as LIMIT does: a negative
// count is all the rest, and a negative offset selects nothing. The last Limit counts.
func (r Range[M, S]) Limit(offset, count int) Range[M, S] {
	r.offset, r.count, r.limited = offset, count, true
	return r
}
