package bench

import (
	"bytes"
	"encoding/gob"
	"maps"
	"runtime"
	"slices"
	"testing"

	"example.com/ashlar.git/skiplist"
)

type (
	skiplistOurSet = skiplist.SortedSet[string, float64]
	skiplistTree   = skiplistTidwall[string]
	skiplistItem   = skiplistPair[string]
)

const skiplistBulk, skiplistAsked = 100_000, 50_000

// skiplistBoth is the same members in our set and in a B-tree with a map.
type skiplistBoth struct {
	set *skiplistOurSet
	*skiplistTree
}

func skiplistNewBoth(members []string, score func(i int) float64) skiplistBoth {
	both := skiplistBoth{new(skiplistOurSet), skiplistNewTidwall[string]()}
	for i, member := range members {
		_, _ = both.set.Add(member, score(i))
		both.add(member, score(i))
	}
	return both
}

// skiplistTreeOf returns the B-tree of scores, and keeps the map.
func skiplistTreeOf(scores map[string]float64) *skiplistTree {
	z := skiplistNewTidwall[string]()
	z.scores = scores
	for member, score := range scores {
		z.tree.Set(skiplistItem{score, member})
	}
	return z
}

type skiplistBulkInput struct {
	a, b, lex skiplistBoth // a and b share half of their members; lex is a's, all at 0
	asked     []string     // some of a's members
	sorted    []string     // all of them, in order
	scores    []float64    // of sorted
	ours, gob []byte       // a, stored
}

func skiplistNewBulkInput() *skiplistBulkInput {
	all, random := skiplistStrings(skiplistBulk*3/2), func(i int) float64 { return skiplistScore("random", i) }
	in := &skiplistBulkInput{
		a:     skiplistNewBoth(all[:skiplistBulk], random),
		b:     skiplistNewBoth(all[skiplistBulk/2:], random),
		lex:   skiplistNewBoth(all[:skiplistBulk], func(int) float64 { return 0 }),
		asked: all[:skiplistAsked],
	}
	for member, score := range in.a.set.All() {
		in.sorted, in.scores = append(in.sorted, member), append(in.scores, score)
	}
	in.ours, _ = in.a.set.MarshalBinary()
	in.gob = skiplistGob(in.a.scores)
	return in
}

func skiplistGob(scores map[string]float64) []byte {
	var stored bytes.Buffer
	_ = gob.NewEncoder(&stored).Encode(scores) // such a map always encodes
	return stored.Bytes()
}

// A skiplistCall is one call, and what one would write for it on a B-tree with a map.
// Both return the same number.
type skiplistCall struct {
	op         string
	items      int
	ours, tree func(in *skiplistBulkInput) int
}

func skiplistWholeSetCalls() []skiplistCall {
	type input = *skiplistBulkInput
	var sum skiplist.Combine[float64]
	return []skiplistCall{
		{"add-sorted", skiplistBulk, func(in input) int {
			added, _ := new(skiplistOurSet).AddMany(in.sorted, in.scores)
			return added
		}, func(in input) int {
			z, scores := skiplistNewTidwall[string](), make(map[string]float64, len(in.sorted))
			for i, member := range in.sorted {
				scores[member] = in.scores[i]
				z.tree.Load(skiplistItem{in.scores[i], member})
			}
			return len(scores)
		}},
		{"iterate", skiplistBulk, func(in input) (n int) {
			for member := range in.a.set.All() {
				n += len(member)
			}
			return n
		}, func(in input) (n int) {
			for item := range in.a.tree.Scan {
				n += len(item.member)
			}
			return n
		}},
		{"clone+remove-half", skiplistBulk, func(in input) int {
			return in.a.set.Clone().ByRank(0, skiplistBulk/2-1).Remove()
		}, func(in input) int {
			tree, scores := in.a.tree.Copy(), maps.Clone(in.a.scores)
			end, _ := tree.GetAt(skiplistBulk / 2)
			removed := tree.DeleteRange(skiplistItem{}, end, nil)
			for item := range removed.Scan {
				delete(scores, item.member)
			}
			return removed.Len()
		}},
		{"union", 2 * skiplistBulk, func(in input) int {
			z, _ := skiplist.Union(sum, in.a.set, in.b.set)
			return z.Len()
		}, func(in input) int {
			scores := maps.Clone(in.a.scores)
			for member, score := range in.b.scores {
				scores[member] += score
			}
			return skiplistTreeOf(scores).tree.Len()
		}},
		{"intersection", skiplistBulk, func(in input) int {
			z, _ := skiplist.Intersection(sum, in.a.set, in.b.set)
			return z.Len()
		}, func(in input) int {
			z := skiplistNewTidwall[string]()
			for member, score := range in.a.scores {
				if other, ok := in.b.scores[member]; ok {
					z.add(member, score+other)
				}
			}
			return z.tree.Len()
		}},
		{"difference", skiplistBulk, func(in input) int { return skiplist.Difference(in.a.set, in.b.set).Len() }, func(in input) int {
			z := skiplistNewTidwall[string]()
			for item := range in.a.tree.Scan {
				if _, ok := in.b.scores[item.member]; !ok {
					z.scores[item.member] = item.score
					z.tree.Load(item)
				}
			}
			return z.tree.Len()
		}},
		{"save", skiplistBulk, func(in input) int {
			data, _ := in.a.set.MarshalBinary()
			return len(data) - len(in.ours)
		}, func(in input) int { return len(skiplistGob(in.a.scores)) - len(in.gob) }},
		{"load", skiplistBulk, func(in input) int {
			var z skiplistOurSet
			_ = z.UnmarshalBinary(in.ours) // a failure shows in the length
			return z.Len()
		}, func(in input) int {
			var scores map[string]float64
			_ = gob.NewDecoder(bytes.NewReader(in.gob)).Decode(&scores)
			return skiplistTreeOf(scores).tree.Len()
		}},
	}
}

func skiplistMemberCalls() []skiplistCall {
	type input = *skiplistBulkInput
	each := func(call func(in input, member string) int) func(input) int {
		return func(in input) (sum int) {
			for _, member := range in.asked {
				sum += call(in, member)
			}
			return sum
		}
	}
	return []skiplistCall{
		{"score-many", skiplistAsked, func(in input) int {
			scores := make([]float64, skiplistAsked)
			in.a.set.ScoreMany(in.asked, scores, make([]bool, skiplistAsked))
			return int(scores[0] / 4)
		}, func(in input) int {
			scores := make([]float64, skiplistAsked)
			for i, member := range in.asked {
				scores[i] = in.a.scores[member]
			}
			return int(scores[0] / 4)
		}},
		{"count-by-score", skiplistAsked, each(func(in input, member string) int {
			score, _ := in.a.set.Score(member)
			return in.a.set.Range().Below(score).Len()
		}), each(func(in input, member string) int { return in.a.countBefore(skiplistItem{score: in.a.scores[member]}) })},
		{"around", skiplistAsked, each(func(in input, member string) (n int) {
			for e := range in.a.set.Around(member, 5, 5).Entries() {
				n += e.Rank
			}
			return n
		}), each(func(in input, member string) (n int) {
			center := in.a.rank(member)
			rank := max(center-5, 0)
			first, _ := in.a.tree.GetAt(rank)
			in.a.tree.Ascend(first, func(skiplistItem) bool {
				n, rank = n+rank, rank+1
				return rank <= center+5
			})
			return n
		})},
		{"10-by-member", skiplistAsked, each(func(in input, member string) (n int) {
			for range in.lex.set.Range().MemberAtLeast(member).Limit(0, 10).All() {
				n++
			}
			return n
		}), each(func(in input, member string) (n int) {
			in.lex.tree.Ascend(skiplistItem{member: member}, func(skiplistItem) bool { n++; return n < 10 })
			return n
		})},
		{"increment", skiplistAsked, each(func(in input, member string) int {
			_, _ = in.b.set.Increment(member, 1000)
			return 0
		}), each(func(in input, member string) int {
			in.b.add(member, in.b.scores[member]+1000)
			return 0
		})},
		{"fill-set-of-10", skiplistAsked, func(in input) (n int) {
			for members := range slices.Chunk(in.asked, 10) {
				n += skiplistFill(skiplistOurs[string]{new(skiplistOurSet)}, members).Len()
			}
			return n
		}, func(in input) (n int) {
			for members := range slices.Chunk(in.asked, 10) {
				n += skiplistFill(skiplistNewTidwall[string](), members).tree.Len()
			}
			return n
		}},
	}
}

// BenchmarkSkiplistCalls gives times for one member of a call on whole sets, and
// otherwise for one call.
func BenchmarkSkiplistCalls(b *testing.B) {
	calls := append(skiplistWholeSetCalls(), skiplistMemberCalls()...)
	race := func(b *testing.B) skiplistTimes {
		times, in := skiplistTimes{}, skiplistNewBulkInput()
		for _, call := range calls {
			check := skiplistAgree[int]()
			runtime.GC()
			for range *rounds {
				times.sample(call.op, "ashlar", skiplistTimed(call.items, func() { check(b, call.ours(in)) }))
				times.sample(call.op, "tidwall-btree+map", skiplistTimed(call.items, func() { check(b, call.tree(in)) }))
			}
		}
		return times
	}
	var times skiplistTimes
	for _, call := range calls {
		compare(b, "op="+call.op+"/members="+sizeName(skiplistBulk),
			times.contender(call.op, "ashlar", race), times.contender(call.op, "tidwall-btree+map", race))
	}
}
