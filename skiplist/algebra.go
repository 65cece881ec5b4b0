package skiplist

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
)

// Union returns a new set of the members that are in any of sets, as ZUNION does.
//
// Here and in the other set operations a nil set is empty, the result has the order
// of the first set that is not nil, and under ByArrival members arrive as they come
// in the sets, one set after another.
func Union[M comparable, S Score](how Combine[S], sets ...*SortedSet[M, S]) (*SortedSet[M, S], error) {
	if err := how.validate(len(sets)); err != nil {
		return nil, err
	}
	sets, result := operands(sets)
	var gathered addends[M, S]
	gathered.reserve(sets)
	for i, set := range sets {
		for members, scores := range set.chunks() {
			for j := range scores {
				var err error
				if scores[j], err = how.weigh(i, scores[j]); err != nil {
					return nil, forMember(err, members[j])
				}
			}
			if gathered.add(members, scores); len(gathered.members) > MaxLen {
				return nil, fmt.Errorf("%w: the union has more than %d members", ErrFull, MaxLen)
			}
		}
	}
	result.members, result.scores = gathered.members, make([]S, len(gathered.members))
	var scores []S
	for i, member := range result.members {
		var err error
		scores = gathered.appendScores(scores[:0], i)
		if result.scores[i], err = how.fold(scores); err != nil {
			return nil, forMember(err, member)
		}
	}
	return result.finish(), nil
}

// Intersection returns a new set of the members that are in all of sets, as ZINTER
// does. Its time follows the smallest set. See [Union] for the result's order.
func Intersection[M comparable, S Score](how Combine[S], sets ...*SortedSet[M, S]) (*SortedSet[M, S], error) {
	if err := how.validate(len(sets)); err != nil {
		return nil, err
	}
	sets, result := operands(sets)
	scores := make([]S, len(sets))
	for members := range common(sets, result.like.list.byArrival) {
		for _, member := range members {
			var err error
			for i := 0; i < len(sets) && err == nil; i++ {
				score, _ := sets[i].Score(member) // common has just brought it into the cache
				scores[i], err = how.weigh(i, score)
			}
			score, foldErr := how.fold(scores)
			if err := cmp.Or(err, foldErr); err != nil {
				return nil, forMember(err, member)
			}
			result.add(member, score)
		}
	}
	return result.finish(), nil
}

// IntersectionLen counts the members that are in all of sets, as ZINTERCARD does.
// It stops at limit if that is positive.
func IntersectionLen[M comparable, S Score](limit int, sets ...*SortedSet[M, S]) (n int) {
	sets, _ = operands(sets)
	for members := range common(sets, false) {
		if n += len(members); n >= limit && limit > 0 {
			return limit
		}
	}
	return n
}

// Difference returns a new set of the members of first that are in none of others,
// with their scores, as ZDIFF does. See [Union] for the result's order.
func Difference[M comparable, S Score](first *SortedSet[M, S], others ...*SortedSet[M, S]) *SortedSet[M, S] {
	sets, result := operands(append([]*SortedSet[M, S]{first}, others...))
	first, others = sets[0], nil
	// A small set is cheaper to subtract than to consult for every member.
	var small []*SortedSet[M, S]
	for _, set := range sets[1:] {
		if set.Len() < first.Len()/2 {
			small = append(small, set)
		} else {
			others = append(others, set)
		}
	}
	result.grow(first.Len())
	for members, scores := range first.chunks() {
		for _, set := range others {
			members, scores = set.filter(members, scores, false)
		}
		result.members, result.scores = append(result.members, members...), append(result.scores, scores...)
	}
	difference := result.finish()
	for _, set := range small {
		for member := range set.All() {
			difference.Remove(member)
		}
	}
	return difference
}

// operands returns sets with an empty one for each nil, and a builder of the result.
func operands[M comparable, S Score](sets []*SortedSet[M, S]) ([]*SortedSet[M, S], builder[M, S]) {
	empty := new(SortedSet[M, S])
	like := empty
	// A zero set of members without a natural order has no order to give.
	natural := naturalKind[M]() != noKind
	if i := slices.IndexFunc(sets, func(z *SortedSet[M, S]) bool { return z != nil && (natural || z.list.compare != nil) }); i >= 0 {
		like = sets[i]
	}
	sets = slices.Clone(sets)
	for i := range sets {
		sets[i] = cmp.Or(sets[i], empty)
	}
	return sets, builder[M, S]{like: like}
}

// common yields the members that are in all of sets, some at a time. If inOrder, they
// come as they do in the first set.
func common[M comparable, S Score](sets []*SortedSet[M, S], inOrder bool) iter.Seq[[]M] {
	return func(yield func([]M) bool) {
		if len(sets) == 0 {
			return
		}
		smallest := slices.MinFunc(sets, func(a, b *SortedSet[M, S]) int { return a.Len() - b.Len() })
		if inOrder && smallest != sets[0] {
			smallest = sets[0].restrictedTo(smallest)
		}
		for members, scores := range smallest.chunks() {
			for _, set := range sets {
				if set != smallest {
					members, scores = set.filter(members, scores, true)
				}
			}
			if !yield(members) {
				return
			}
		}
	}
}

// restrictedTo returns the members of z that are also in other, in the order of z.
func (z *SortedSet[M, S]) restrictedTo(other *SortedSet[M, S]) *SortedSet[M, S] {
	var ranks []int
	for member := range other.All() {
		if rank, ok := z.Rank(member); ok {
			ranks = append(ranks, rank)
		}
	}
	slices.Sort(ranks)
	restricted := builder[M, S]{like: z}
	for _, rank := range ranks {
		member, score, _ := z.At(rank)
		restricted.add(member, score)
	}
	return restricted.finish()
}

func forMember[M any](err error, member M) error {
	return fmt.Errorf("%w, for the member %v", err, member)
}
