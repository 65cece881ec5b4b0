package skiplist

import "math/rand/v2"

// Random returns a member chosen uniformly, in O(log n). If rng is nil it uses the
// source of math/rand/v2's own functions.
func (z *SortedSet[M, S]) Random(rng *rand.Rand) (M, S, bool) {
	return z.At(randomBelow(rng, max(z.Len(), 1)))
}

// Sample returns count distinct members chosen uniformly, or all if there are no
// more, in random order. It takes O(log n) for each. rng is as for Random.
func (z *SortedSet[M, S]) Sample(rng *rand.Rand, count int) []Entry[M, S] {
	sample := make([]Entry[M, S], max(min(count, z.Len()), 0))
	// A Fisher-Yates shuffle of the ranks, which stores only those that it has moved.
	moved := make(map[int]int, len(sample))
	rankAt := func(i int) int {
		if rank, ok := moved[i]; ok {
			return rank
		}
		return i
	}
	for i := range sample {
		j := i + randomBelow(rng, z.Len()-i)
		sample[i].Rank, moved[j] = rankAt(j), rankAt(i)
	}
	for i := range sample {
		sample[i].Member, sample[i].Score, _ = z.At(sample[i].Rank)
	}
	return sample
}

func randomBelow(rng *rand.Rand, n int) int {
	if rng == nil {
		return rand.IntN(n)
	}
	return rng.IntN(n)
}
