package skiplist

import (
	"fmt"
	"iter"
	"slices"
)

// AddMany adds or updates members[i] with scores[i], in turn, and returns how many
// members are new. On an error it changes nothing. Input that is in the set's order,
// and comes after what the set holds, takes O(1) for each member.
func (z *SortedSet[M, S]) AddMany(members []M, scores []S) (added int, err error) {
	added, _, err = z.AddManyIf(members, scores, 0)
	return added, err
}

// AddManyIf is AddMany under a condition. It also counts the writes that changed
// the score of an existing member.
func (z *SortedSet[M, S]) AddManyIf(members []M, scores []S, cond Condition) (added, updated int, err error) {
	if len(members) != len(scores) {
		return 0, 0, fmt.Errorf("skiplist: %d members but %d scores", len(members), len(scores))
	}
	if len(members) > MaxLen-z.Len() {
		return 0, 0, fmt.Errorf("%w: %d more members could pass the limit of %d", ErrFull, len(members), MaxLen)
	}
	if err := cond.validate(); err != nil {
		return 0, 0, err
	}
	for i, member := range members {
		if err := z.check(member, scores[i]); err != nil {
			return 0, 0, fmt.Errorf("%w, at index %d", err, i)
		}
	}
	added, updated = z.addChecked(members, scores, cond)
	return added, updated, nil
}

// addChecked is AddManyIf for arguments that are valid and sure to fit.
func (z *SortedSet[M, S]) addChecked(members []M, scores []S, cond Condition) (added, updated int) {
	var counts [Added + 1]int
	for i, hash := range z.hashes(members) {
		outcome, _ := z.add(members[i], hash, scores[i], cond)
		counts[outcome]++
		// If a long batch starts with new members only, the rest are likely new too.
		const trial = 256
		if i+1 == trial && counts[Added] == trial && len(members) > z.Len() {
			z.list.locator.index.Reserve(z.Len() + len(members) - trial)
		}
	}
	return counts[Added], counts[Updated]
}

// RemoveMany removes members and returns how many were there.
func (z *SortedSet[M, S]) RemoveMany(members []M) (removed int) {
	for i, hash := range z.hashes(members) {
		if z.remove(members[i], hash) {
			removed++
		}
	}
	return removed
}

// ScoreMany sets scores[i] and found[i] to the results of Score(members[i]). It
// panics if either is shorter than members.
func (z *SortedSet[M, S]) ScoreMany(members []M, scores []S, found []bool) {
	if min(len(scores), len(found)) < len(members) {
		panic(fmt.Sprintf("skiplist: %d scores and %d flags for %d members", len(scores), len(found), len(members)))
	}
	for i, hash := range z.hashes(members) {
		var score S
		it := z.find(members[i], hash).item
		if it != nil {
			score = it.value
		}
		scores[i], found[i] = score, it != nil
	}
}

// chunkLen is how many members chunks yields at a time.
const chunkLen = 128

// chunks yields the members and their scores in order, in slices that the loop may
// change but not keep.
func (z *SortedSet[M, S]) chunks() iter.Seq2[[]M, []S] {
	return func(yield func([]M, []S) bool) {
		members, scores := make([]M, min(z.Len(), chunkLen)), make([]S, min(z.Len(), chunkLen))
		for rank, it := range z.list.walk(span{hi: z.Len()}) {
			n := rank%chunkLen + 1
			members[n-1], scores[n-1] = it.member, it.value
			if (n == chunkLen || rank == z.Len()-1) && !yield(members[:n], scores[:n]) {
				return
			}
		}
	}
}

// filter keeps, in place, the members that z has or else those that it lacks.
func (z *SortedSet[M, S]) filter(members []M, scores []S, has bool) ([]M, []S) {
	kept := 0
	for i, hash := range z.hashes(members) {
		if (z.find(members[i], hash).item != nil) == has {
			members[kept], scores[kept] = members[i], scores[i]
			kept++
		}
	}
	return members[:kept], scores[:kept]
}

// hashes yields the index and hash of each member. In a large set it works a batch
// ahead, so that the cache misses of the lookups overlap.
func (z *SortedSet[M, S]) hashes(members []M) iter.Seq2[int, uint32] {
	return func(yield func(int, uint32) bool) {
		var buffer [32]uint32
		for done := 0; done < len(members); {
			batch := z.hashAhead(members[done:], buffer[:])
			for _, hash := range batch {
				if !yield(done, hash) {
					return
				}
				done++
			}
		}
	}
}

// hashAhead hashes the first of members into buffer. A small set gets one at a
// time, as it takes a new hasher when it outgrows its slice.
func (z *SortedSet[M, S]) hashAhead(members []M, buffer []uint32) []uint32 {
	if z.Len() <= cachedLen {
		return append(buffer[:0], z.hash(members[0]))
	}
	batch := buffer[:min(len(buffer), len(members))]
	for i := range batch {
		batch[i] = z.hash(members[i])
	}
	z.list.locator.prefetchLookups(batch)
	return batch
}

// A builder gathers the distinct members of a new set, which other sets have
// already accepted.
type builder[M comparable, S Score] struct {
	like    *SortedSet[M, S] // has the order for the new set
	members []M
	scores  []S
}

func (b *builder[M, S]) add(member M, score S) {
	b.members, b.scores = append(b.members, member), append(b.scores, score)
}

// grow makes room for n more members.
func (b *builder[M, S]) grow(n int) {
	b.members, b.scores = slices.Grow(b.members, n), slices.Grow(b.scores, n)
}

func (b *builder[M, S]) finish() *SortedSet[M, S] {
	z := NewFunc[M, S](b.like.list.compare, b.like.Config())
	z.addChecked(b.members, b.scores, 0)
	return z
}
