package bench

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/ashlar.git/hashing"
)

// skiplistInput is a set to build and the requests to make of it.
type skiplistInput[M cmp.Ordered] struct {
	members []M
	scores  []float64
	// Request i is about members[picks[i]], and brings its own copy of it, as one from
	// a network would. Each run of len(members) requests is about all of them.
	picks   []int
	asked   []M
	byScore []int // indexes of members, in the set's order
	pattern string
	scored  int // how many scores of the pattern have been used
}

func skiplistStrings(n int) []string { return randomStrings(1, n, 16) }

func skiplistInts(n int) []int64 {
	ints := make([]int64, n)
	for i, x := range randomUint64s(1, n) {
		ints[i] = int64(x >> 1)
	}
	return ints
}

// skiplistScore returns score number i of a pattern. Scores are whole, so sums are exact.
func skiplistScore(pattern string, i int) float64 {
	switch pattern {
	case "rising":
		return float64(i)
	case "tied":
		return float64(hashing.Uint64(uint64(i)) % 16)
	}
	return float64(hashing.Uint64(uint64(i)) >> 32)
}

func skiplistNewInput[M cmp.Ordered](members []M, pattern string) *skiplistInput[M] {
	in, rng := &skiplistInput[M]{members: members, pattern: pattern, scored: len(members)}, newRand(3)
	for i := range members {
		in.scores = append(in.scores, skiplistScore(pattern, i))
	}
	for len(in.picks) < 1<<15 {
		in.picks = append(in.picks, rng.Perm(len(members))...)
	}
	for _, pick := range in.picks {
		in.asked = append(in.asked, members[pick])
	}
	if asked, ok := any(in.asked).([]string); ok {
		text := strings.Join(asked, "")
		for i, member := range asked {
			asked[i], text = text[:len(member)], text[len(member):]
		}
	}
	for i := range members {
		in.byScore = append(in.byScore, i)
	}
	slices.SortFunc(in.byScore, func(a, b int) int {
		if in.scores[a] != in.scores[b] {
			return cmp.Compare(in.scores[a], in.scores[b])
		}
		return cmp.Compare(members[a], members[b])
	})
	return in
}

func (in *skiplistInput[M]) fill(z skiplistSet[M]) skiplistSet[M] {
	for i, member := range in.members {
		z.add(member, in.scores[i])
	}
	return z
}

// A skiplistWork is one row of the comparison.
type skiplistWork[M cmp.Ordered] struct {
	name              string
	skipLists, bTrees float64 // the targets, for a million strings with random scores
	ranked            bool
	// do makes the requests [from, to) and adds up the answers.
	do func(in *skiplistInput[M], z skiplistSet[M], from, to int) (sum float64)
	// undone gives the members to add back afterwards, untimed.
	undone func(in *skiplistInput[M], from, to int) []int
}

func skiplistWorks[M cmp.Ordered]() []skiplistWork[M] {
	type input = *skiplistInput[M]
	return []skiplistWork[M]{
		{name: "add", skipLists: 4, bTrees: 2}, // timed as the sets are filled
		{"score", 1, 1, false, func(in input, z skiplistSet[M], from, to int) (sum float64) {
			for _, member := range in.asked[from:to] {
				sum += z.score(member)
			}
			return sum
		}, nil},
		{"rank", 8, 8, true, func(in input, z skiplistSet[M], from, to int) (sum float64) {
			ranked := z.(skiplistRanked[M])
			for _, member := range in.asked[from:to] {
				sum += float64(ranked.rank(member))
			}
			return sum
		}, nil},
		{"at", 10, 1.5, true, func(in input, z skiplistSet[M], from, to int) (sum float64) {
			ranked := z.(skiplistRanked[M])
			for _, rank := range in.picks[from:to] {
				sum += ranked.at(rank)
			}
			return sum
		}, nil},
		{"100-by-rank", 10, 1.5, true, func(in input, z skiplistSet[M], from, to int) (sum float64) {
			for _, rank := range in.picks[from:to] {
				sum += z.(skiplistRanked[M]).fromRank(rank)
			}
			return sum
		}, nil},
		{"100-by-score", 10, 1.5, false, func(in input, z skiplistSet[M], from, to int) (sum float64) {
			for _, pick := range in.picks[from:to] {
				sum += z.fromScore(in.scores[pick])
			}
			return sum
		}, nil},
		{"remove", 2.5, 2.5, false, func(in input, z skiplistSet[M], from, to int) (sum float64) {
			for _, member := range in.asked[from:to] {
				if z.remove(member) {
					sum++
				}
			}
			return sum
		}, func(in input, from, to int) []int { return in.picks[from:to] }},
		{"pop", 2.5, 2.5, false, func(_ input, z skiplistSet[M], from, to int) (sum float64) {
			for range to - from {
				sum += z.pop()
			}
			return sum
		}, func(in input, from, to int) []int { return in.byScore[:to-from] }},
		// Updates come last, as they leave each contender with other scores.
		{"update", 5, 2, false, func(in input, z skiplistSet[M], from, to int) float64 {
			for _, member := range in.asked[from:to] {
				in.scored++
				z.add(member, skiplistScore(in.pattern, in.scored))
			}
			return 0
		}, nil},
	}
}

// A skiplistRacer is one contender's full set.
type skiplistRacer[M cmp.Ordered] struct {
	skiplistMaker[M]
	set      skiplistSet[M]
	requests int
}

// batch does w for the next requests, and returns the sum of the answers, how many
// there were and how long they took.
func (r *skiplistRacer[M]) batch(in *skiplistInput[M], w skiplistWork[M]) (sum float64, n int, elapsed time.Duration) {
	n = min(len(in.members)/2, 1000)
	if w.undone != nil {
		n = min(len(in.members)/2, 25_000) // too many to stay in the cache from one batch to the next
	}
	from := r.requests % len(in.picks)
	r.requests += n
	start := time.Now()
	sum = w.do(in, r.set, from, from+n)
	elapsed = time.Since(start)
	if w.undone != nil {
		for _, i := range w.undone(in, from, from+n) {
			r.set.add(in.members[i], in.scores[i])
		}
	}
	return sum, n, elapsed
}

// skiplistRaceSets times every work for every contender.
func skiplistRaceSets[M cmp.Ordered](b *testing.B, in *skiplistInput[M], makers []skiplistMaker[M]) skiplistTimes {
	times, racers := skiplistTimes{}, make([]skiplistRacer[M], len(makers))
	for range skiplistFillRounds(len(in.members)) {
		for i, maker := range makers {
			times.sample("add", maker.name, skiplistTimed(len(in.members), func() {
				racers[i] = skiplistRacer[M]{skiplistMaker: maker, set: in.fill(maker.fresh())}
			}))
		}
	}
	runtime.GC()
	for _, w := range skiplistWorks[M]()[1:] {
		entrants, check := slices.Clone(racers), skiplistAgree[float64]()
		entrants = slices.DeleteFunc(entrants, func(r skiplistRacer[M]) bool { return w.ranked && !r.ranked })
		for i := range entrants {
			sum, _, _ := entrants[i].batch(in, w)
			check(b, sum)
		}
		for range *rounds {
			for i := range entrants {
				times.sample(w.name, entrants[i].name, func() (int, time.Duration) {
					_, n, elapsed := entrants[i].batch(in, w)
					return n, elapsed
				})
			}
		}
	}
	return times
}

// skiplistCompareSets reports the race on one input.
func skiplistCompareSets[M cmp.Ordered](b *testing.B, n int, members func(int) []M, pattern string) {
	typeName, makers := fmt.Sprintf("%T", *new(M)), skiplistMakers[M]()
	headline := n >= 1e6 && typeName == "string" && pattern == "random"
	if n >= 1e6 && !headline {
		makers = makers[:3] // the skip lists are far behind, and slow to fill
	}
	var times skiplistTimes
	race := func(b *testing.B) skiplistTimes {
		return skiplistRaceSets(b, skiplistNewInput(members(n), pattern), makers)
	}
	for _, w := range skiplistWorks[M]() {
		var contenders []contender
		for i, maker := range makers {
			c := times.contender(w.name, maker.name, race)
			if headline && i > 0 {
				c = c.beatBy(map[bool]float64{false: w.skipLists, true: w.bTrees}[maker.isBTree])
			}
			if maker.ranked || !w.ranked {
				contenders = append(contenders, c)
			}
		}
		compare(b, fmt.Sprintf("op=%s/members=%s/type=%s/scores=%s", w.name, sizeName(n), typeName, pattern), contenders...)
	}
}

func BenchmarkSkiplistSet(b *testing.B) {
	for _, n := range []int{1e6, 1e3} {
		for _, pattern := range []string{"random", "rising", "tied"} {
			skiplistCompareSets(b, n, skiplistStrings, pattern)
			skiplistCompareSets(b, n, skiplistInts, pattern)
		}
	}
}
