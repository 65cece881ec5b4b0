package skiplist

import (
	"fmt"
	"iter"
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
	z.list.locator.prefetchItems(batch)
	return batch
}

// A builder fills a new set a batch at a time, from members and scores that other
// sets have already accepted.
type builder[M comparable, S Score] struct {
	set     *SortedSet[M, S]
	members []M
	scores  []S
}

// newBuilder returns a builder of a set with the order of like.
func newBuilder[M comparable, S Score](like *SortedSet[M, S]) builder[M, S] {
	return builder[M, S]{set: NewFunc[M, S](like.list.compare, like.Config())}
}

func (b *builder[M, S]) add(member M, score S) {
	const batchLen = 128
	b.members, b.scores = append(b.members, member), append(b.scores, score)
	if len(b.members) == batchLen {
		b.finish()
	}
}

// finish adds the last batch and returns the set.
func (b *builder[M, S]) finish() *SortedSet[M, S] {
	b.set.addChecked(b.members, b.scores, 0)
	b.members, b.scores = b.members[:0], b.scores[:0]
	return b.set
}
