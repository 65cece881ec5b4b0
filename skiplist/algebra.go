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
	// Each member's weighted scores form a chain, from its latest to its first.
	type addend struct {
		score    S
		previous int // 0 ends the chain
	}
	type chain struct {
		member M
		latest int
	}
	var largest, total int
	for _, set := range sets {
		largest, total = max(largest, set.Len()), total+set.Len()
	}
	chainOf, chains, addends := make(map[M]int, largest), make([]chain, 0, largest), make([]addend, 1, total+1)
	for i, set := range sets {
		for member, score := range set.All() {
			score, err := how.weigh(i, score)
			if err != nil {
				return nil, forMember(err, member)
			}
			at, ok := chainOf[member]
			if !ok {
				at, chainOf[member], chains = len(chains), len(chains), append(chains, chain{member: member})
			}
			addends = append(addends, addend{score, chains[at].latest})
			chains[at].latest = len(addends) - 1
		}
	}
	if len(chains) > MaxLen {
		return nil, fmt.Errorf("%w: the union has %d members, over the limit of %d", ErrFull, len(chains), MaxLen)
	}

	scores := make([]S, 0, len(sets))
	for _, c := range chains {
		scores = scores[:0]
		for at := c.latest; at != 0; at = addends[at].previous {
			scores = append(scores, addends[at].score)
		}
		score, err := how.fold(scores)
		if err != nil {
			return nil, forMember(err, c.member)
		}
		result.add(c.member, score)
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
	for member := range common(sets, scores, result.set.list.byArrival) {
		var err error
		for i := 0; i < len(scores) && err == nil; i++ {
			scores[i], err = how.weigh(i, scores[i])
		}
		score, foldErr := how.fold(scores)
		if err := cmp.Or(err, foldErr); err != nil {
			return nil, forMember(err, member)
		}
		result.add(member, score)
	}
	return result.finish(), nil
}

// IntersectionLen counts the members that are in all of sets, as ZINTERCARD does.
// It stops at limit if that is positive.
func IntersectionLen[M comparable, S Score](limit int, sets ...*SortedSet[M, S]) (n int) {
	sets, _ = operands(sets)
	for range common(sets, make([]S, len(sets)), false) {
		if n++; n == limit {
			break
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
	for member, score := range first.All() {
		if !slices.ContainsFunc(others, func(set *SortedSet[M, S]) bool { return set.Contains(member) }) {
			result.add(member, score)
		}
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
	like := cmp.Or(cmp.Or(sets...), empty)
	sets = slices.Clone(sets)
	for i := range sets {
		sets[i] = cmp.Or(sets[i], empty)
	}
	return sets, newBuilder(like)
}

// common yields the members that are in all of sets, having put their scores in
// scores. If inOrder, they come as they do in the first set.
func common[M comparable, S Score](sets []*SortedSet[M, S], scores []S, inOrder bool) iter.Seq[M] {
	return func(yield func(M) bool) {
		if len(sets) == 0 {
			return
		}
		smallest := slices.MinFunc(sets, func(a, b *SortedSet[M, S]) int { return a.Len() - b.Len() })
		if inOrder && smallest != sets[0] {
			smallest = sets[0].restrictedTo(smallest)
		}
		for member, score := range smallest.All() {
			inAll := true
			for i := 0; i < len(sets) && inAll; i++ {
				if scores[i] = score; sets[i] != smallest {
					scores[i], inAll = sets[i].Score(member)
				}
			}
			if inAll && !yield(member) {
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
	restricted := newBuilder(z)
	for _, rank := range ranks {
		member, score, _ := z.At(rank)
		restricted.add(member, score)
	}
	return restricted.finish()
}

func forMember[M any](err error, member M) error {
	return fmt.Errorf("%w, for the member %v", err, member)
}
