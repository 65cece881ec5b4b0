package bench

import (
	"cmp"
	"math"
	"sort"

	"github.com/bytedance/gopkg/collection/zset"
	google "github.com/google/btree"
	huandu "github.com/huandu/skiplist"
	tidwall "github.com/tidwall/btree"

	"example.com/ashlar.git/skiplist"
)

// A skiplistSet is what every contender does.
type skiplistSet[M any] interface {
	add(member M, score float64)
	remove(member M) bool
	pop() float64
	score(member M) float64
	// fromScore adds up the first skiplistPage scores that are at least the given one.
	fromScore(score float64) float64
}

// A skiplistRanked also has ranks.
type skiplistRanked[M any] interface {
	rank(member M) int
	at(rank int) float64
	fromRank(rank int) float64
}

const skiplistPage = 100

type skiplistOurs[M cmp.Ordered] struct {
	*skiplist.SortedSet[M, float64]
}

func (z skiplistOurs[M]) add(member M, score float64) { _, _ = z.Add(member, score) }
func (z skiplistOurs[M]) remove(member M) bool        { return z.Remove(member) }
func (z skiplistOurs[M]) pop() float64                { _, score, _ := z.PopFirst(); return score }
func (z skiplistOurs[M]) score(member M) float64      { score, _ := z.Score(member); return score }
func (z skiplistOurs[M]) rank(member M) int           { rank, _ := z.Rank(member); return rank }
func (z skiplistOurs[M]) at(rank int) float64         { _, score, _ := z.At(rank); return score }

func (z skiplistOurs[M]) fromRank(rank int) (sum float64) {
	for _, score := range z.ByRank(rank, rank+skiplistPage-1).All() {
		sum += score
	}
	return sum
}

func (z skiplistOurs[M]) fromScore(least float64) (sum float64) {
	for _, score := range z.Range().AtLeast(least).Limit(0, skiplistPage).All() {
		sum += score
	}
	return sum
}

type skiplistGopkg struct{ *zset.Float64Set }

func (z skiplistGopkg) add(member string, score float64) { z.Add(score, member) }
func (z skiplistGopkg) remove(member string) bool        { _, ok := z.Remove(member); return ok }
func (z skiplistGopkg) pop() float64                     { return z.RemoveRangeByRank(0, 0)[0].Score }
func (z skiplistGopkg) score(member string) float64      { score, _ := z.Score(member); return score }
func (z skiplistGopkg) rank(member string) int           { return z.Rank(member) }
func (z skiplistGopkg) at(rank int) float64              { return z.Range(rank, rank)[0].Score }

func (z skiplistGopkg) fromRank(rank int) (sum float64) {
	for _, node := range z.Range(rank, rank+skiplistPage-1) {
		sum += node.Score
	}
	return sum
}

// fromScore goes through a rank, as zset's range by score has no limit.
func (z skiplistGopkg) fromScore(least float64) float64 {
	return z.fromRank(z.Len() - z.Count(least, math.Inf(1)))
}

// A skiplistPair is what the ordered peers hold beside a map of scores.
type skiplistPair[M cmp.Ordered] struct {
	score  float64
	member M
}

func skiplistLess[M cmp.Ordered](a, b skiplistPair[M]) bool {
	return a.score < b.score || a.score == b.score && a.member < b.member
}

type skiplistHuandu[M cmp.Ordered] struct {
	list     *huandu.SkipList
	elements map[M]*huandu.Element
}

func skiplistNewHuandu[M cmp.Ordered]() skiplistSet[M] {
	z := &skiplistHuandu[M]{elements: map[M]*huandu.Element{}}
	z.list = huandu.New(z)
	return z
}

// CalcScore lets the list settle most comparisons without a call.
func (*skiplistHuandu[M]) CalcScore(key any) float64 { return key.(skiplistPair[M]).score }

func (*skiplistHuandu[M]) Compare(a, b any) int {
	x, y := a.(skiplistPair[M]), b.(skiplistPair[M])
	return cmp.Or(cmp.Compare(x.score, y.score), cmp.Compare(x.member, y.member))
}

func (z *skiplistHuandu[M]) add(member M, score float64) {
	if old := z.elements[member]; old != nil {
		z.list.RemoveElement(old)
	}
	z.elements[member] = z.list.Set(skiplistPair[M]{score, member}, nil)
}

func (z *skiplistHuandu[M]) remove(member M) bool {
	old := z.elements[member]
	z.list.RemoveElement(old)
	delete(z.elements, member)
	return old != nil
}

func (z *skiplistHuandu[M]) pop() float64 {
	first := z.list.RemoveFront().Key().(skiplistPair[M])
	delete(z.elements, first.member)
	return first.score
}

func (z *skiplistHuandu[M]) score(member M) float64 { return z.elements[member].Score() }

func (z *skiplistHuandu[M]) fromScore(least float64) (sum float64) {
	for n, e := 0, z.list.Find(skiplistPair[M]{score: least}); n < skiplistPage && e != nil; n, e = n+1, e.Next() {
		sum += e.Score()
	}
	return sum
}

type skiplistTidwall[M cmp.Ordered] struct {
	tree   *tidwall.BTreeG[skiplistPair[M]]
	scores map[M]float64
}

func skiplistNewTidwall[M cmp.Ordered]() *skiplistTidwall[M] {
	return &skiplistTidwall[M]{tidwall.NewBTreeGOptions(skiplistLess[M], tidwall.Options{NoLocks: true}), map[M]float64{}}
}

func (z *skiplistTidwall[M]) add(member M, score float64) {
	if old, ok := z.scores[member]; ok {
		z.tree.Delete(skiplistPair[M]{old, member})
	}
	z.scores[member] = score
	z.tree.Set(skiplistPair[M]{score, member})
}

func (z *skiplistTidwall[M]) remove(member M) bool {
	old, ok := z.scores[member]
	if ok {
		z.tree.Delete(skiplistPair[M]{old, member})
		delete(z.scores, member)
	}
	return ok
}

func (z *skiplistTidwall[M]) pop() float64 {
	first, _ := z.tree.PopMin()
	delete(z.scores, first.member)
	return first.score
}

func (z *skiplistTidwall[M]) score(member M) float64 { return z.scores[member] }
func (z *skiplistTidwall[M]) at(rank int) float64    { pair, _ := z.tree.GetAt(rank); return pair.score }

func (z *skiplistTidwall[M]) rank(member M) int {
	return z.countBefore(skiplistPair[M]{z.scores[member], member})
}

// countBefore bisects the ranks, as the tree finds the item at a rank but not the reverse.
func (z *skiplistTidwall[M]) countBefore(want skiplistPair[M]) int {
	return sort.Search(z.tree.Len(), func(rank int) bool {
		pair, _ := z.tree.GetAt(rank)
		return !skiplistLess(pair, want)
	})
}

func (z *skiplistTidwall[M]) fromRank(rank int) float64 {
	first, _ := z.tree.GetAt(rank)
	return z.from(first)
}

func (z *skiplistTidwall[M]) fromScore(least float64) float64 {
	return z.from(skiplistPair[M]{score: least})
}

func (z *skiplistTidwall[M]) from(first skiplistPair[M]) (sum float64) {
	n := 0
	z.tree.Ascend(first, func(pair skiplistPair[M]) bool {
		sum, n = sum+pair.score, n+1
		return n < skiplistPage
	})
	return sum
}

type skiplistGoogle[M cmp.Ordered] struct {
	tree   *google.BTreeG[skiplistPair[M]]
	scores map[M]float64
}

func (z *skiplistGoogle[M]) add(member M, score float64) {
	if old, ok := z.scores[member]; ok {
		z.tree.Delete(skiplistPair[M]{old, member})
	}
	z.scores[member] = score
	z.tree.ReplaceOrInsert(skiplistPair[M]{score, member})
}

func (z *skiplistGoogle[M]) remove(member M) bool {
	old, ok := z.scores[member]
	if ok {
		z.tree.Delete(skiplistPair[M]{old, member})
		delete(z.scores, member)
	}
	return ok
}

func (z *skiplistGoogle[M]) pop() float64 {
	first, _ := z.tree.DeleteMin()
	delete(z.scores, first.member)
	return first.score
}

func (z *skiplistGoogle[M]) score(member M) float64 { return z.scores[member] }

func (z *skiplistGoogle[M]) fromScore(least float64) (sum float64) {
	n := 0
	z.tree.AscendGreaterOrEqual(skiplistPair[M]{score: least}, func(pair skiplistPair[M]) bool {
		sum, n = sum+pair.score, n+1
		return n < skiplistPage
	})
	return sum
}

// A skiplistMaker makes one contender's empty sets.
type skiplistMaker[M any] struct {
	name            string
	isBTree, ranked bool
	fresh           func() skiplistSet[M]
}

// skiplistMakers returns ours, the two B-trees, and the skip lists that take an M.
func skiplistMakers[M cmp.Ordered]() []skiplistMaker[M] {
	makers := []skiplistMaker[M]{
		{"ashlar", false, true, func() skiplistSet[M] { return skiplistOurs[M]{skiplist.New[M, float64](skiplist.Config{})} }},
		{"tidwall-btree+map", true, true, func() skiplistSet[M] { return skiplistNewTidwall[M]() }},
		{"google-btree+map", true, false, func() skiplistSet[M] {
			return &skiplistGoogle[M]{google.NewG(32, skiplistLess[M]), map[M]float64{}}
		}},
		{"huandu+map", false, false, skiplistNewHuandu[M]},
	}
	var gopkg any = func() skiplistSet[string] { return skiplistGopkg{zset.NewFloat64()} }
	if fresh, ok := gopkg.(func() skiplistSet[M]); ok {
		makers = append(makers, skiplistMaker[M]{"gopkg-zset", false, true, fresh})
	}
	return makers
}
