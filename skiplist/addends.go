package skiplist

import (
	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/index"
)

// addends gathers each member's scores for a union, in time that does not depend on
// how many sets they come from.
type addends[M comparable, S Score] struct {
	hasher  hashing.Random[M]
	index   index.Index[uint32] // into members
	members []M                 // as they first came
	latest  []int               // for each member, its last entry in chain
	chain   []addend[S]
}

type addend[S Score] struct {
	score    S
	previous int // the same member's entry before this one, or -1
}

func (a *addends[M, S]) reserve(sets []*SortedSet[M, S]) {
	var largest, total int
	for _, set := range sets {
		largest, total = max(largest, set.Len()), total+set.Len()
	}
	likely := min(total, 2*largest)
	a.hasher = hashing.NewRandom[M]()
	a.index.Reserve(likely)
	a.members, a.latest, a.chain = make([]M, 0, likely), make([]int, 0, likely), make([]addend[S], 0, total)
}

// add takes one chunk of members and their scores.
func (a *addends[M, S]) add(members []M, scores []S) {
	var hashes [chunkLen]uint32
	for i, member := range members {
		hashes[i] = uint32(a.hasher.Sum(member))
	}
	a.index.PrefetchMany(hashes[:len(members)])
	for i, member := range members {
		at := a.position(member, hashes[i])
		a.chain = append(a.chain, addend[S]{scores[i], a.latest[at]})
		a.latest[at] = len(a.chain) - 1
	}
}

// position returns where member is in members, having added it if it is new.
func (a *addends[M, S]) position(member M, hash uint32) uint32 {
	for at := range a.index.Candidates(hash) {
		if a.members[*at] == member {
			return *at
		}
	}
	at := uint32(len(a.members))
	a.index.Insert(hash, at)
	a.members, a.latest = append(a.members, member), append(a.latest, -1)
	return at
}

// appendScores appends the scores of members[i].
func (a *addends[M, S]) appendScores(scores []S, i int) []S {
	for at := a.latest[i]; at >= 0; at = a.chain[at].previous {
		scores = append(scores, a.chain[at].score)
	}
	return scores
}
