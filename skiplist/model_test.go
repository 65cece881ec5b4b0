package skiplist_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/internal/simd/simdtest"
	"example.com/ashlar.git/skiplist"
)

var configs = []skiplist.Config{{}, {Descending: true}, {ByArrival: true}, {Descending: true, ByArrival: true}}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// scaled returns n, or a fraction of it under -short.
func scaled(n int) int {
	if testing.Short() {
		return n / 5
	}
	return n
}

// A model is a sorted set as a sorted slice. The ranks in it are not kept up.
type model[M comparable] struct {
	skiplist.Config
	compare func(a, b M) int
	entries []skiplist.Entry[M, int]
}

func (m *model[M]) rank(member M) int {
	return slices.IndexFunc(m.entries, func(e skiplist.Entry[M, int]) bool { return e.Member == member })
}

func (m *model[M]) remove(member M) bool {
	rank := m.rank(member)
	if rank >= 0 {
		m.entries = slices.Delete(m.entries, rank, rank+1)
	}
	return rank >= 0
}

func (m *model[M]) score(member M) (int, bool) {
	if rank := m.rank(member); rank >= 0 {
		return m.entries[rank].Score, true
	}
	return 0, false
}

func (m *model[M]) add(member M, score int) (added bool) {
	if old, ok := m.score(member); ok && old == score {
		return false
	}
	added = !m.remove(member)
	rank, _ := slices.BinarySearchFunc(m.entries, member, func(e skiplist.Entry[M, int], member M) int {
		if e.Score == score && m.ByArrival {
			return -1
		}
		order := cmp.Or(cmp.Compare(e.Score, score), m.compare(e.Member, member))
		if m.Descending {
			return -order
		}
		return order
	})
	m.entries = slices.Insert(m.entries, rank, skiplist.Entry[M, int]{Member: member, Score: score})
	return added
}

func (m *model[M]) ranked() (entries []skiplist.Entry[M, int]) {
	for rank, e := range m.entries {
		e.Rank = rank
		entries = append(entries, e)
	}
	return entries
}

// A trial applies the same random commands to a set and to its model.
type trial[M comparable] struct {
	*testing.T
	*rand.Rand
	set    *skiplist.SortedSet[M, int]
	model  model[M]
	member func() M
	score  func() int
}

func (t *trial[M]) write() {
	member, score := t.member(), t.score()
	if t.IntN(4) > 0 {
		added, err := t.set.Add(member, score)
		require.NoError(t, err)
		require.Equal(t, t.model.add(member, score), added)
		return
	}
	old, _ := t.model.score(member)
	delta := t.IntN(3) - 1
	sum, err := t.set.Increment(member, delta)
	require.NoError(t, err)
	require.Equal(t, old+delta, sum)
	t.model.add(member, sum)
}

func (t *trial[M]) erase() {
	n := len(t.model.entries)
	if choice := t.IntN(8); choice < 2 && n > 0 {
		member, score, _ := []func() (M, int, bool){t.set.PopFirst, t.set.PopLast}[choice]()
		require.Equal(t, t.model.entries[choice*(n-1)], skiplist.Entry[M, int]{Member: member, Score: score})
		t.model.remove(member)
		return
	}
	member := t.member()
	if n > 0 && t.IntN(8) > 0 {
		member = t.model.entries[t.IntN(n)].Member
	}
	require.Equal(t, t.model.remove(member), t.set.Remove(member))
}

func (t *trial[M]) read() {
	member := t.member()
	want, present := t.model.score(member)
	score, ok := t.set.Score(member)
	rank, ranked := t.set.Rank(member)
	shared, _ := t.set.SharedRank(member)
	require.Equal(t, []bool{present, present, present}, []bool{ok, ranked, t.set.Contains(member)})
	if present {
		first := slices.IndexFunc(t.model.entries, func(e skiplist.Entry[M, int]) bool { return e.Score == want })
		require.Equal(t, []int{want, t.model.rank(member), first}, []int{score, rank, shared})
		found, _, _ := t.set.At(rank - t.IntN(2)*t.set.Len())
		require.Equal(t, member, found)
	}
}

// randomRange returns a range made by random calls, and what it should select.
func (t *trial[M]) randomRange() (skiplist.Range[M, int], []skiplist.Entry[M, int]) {
	r, want, n := t.set.Range(), t.model.ranked(), len(t.model.entries)
	keep := func(test func(e skiplist.Entry[M, int]) bool) {
		want = slices.DeleteFunc(want, func(e skiplist.Entry[M, int]) bool { return !test(e) })
	}
	switch a, b := t.IntN(2*n+6)-n-3, t.IntN(2*n+6)-n-3; t.IntN(4) {
	case 0:
		r = t.set.ByRank(a, b)
		keep(func(e skiplist.Entry[M, int]) bool {
			return (a >= 0 && e.Rank >= a || a < 0 && e.Rank-n >= a) && (b >= 0 && e.Rank <= b || b < 0 && e.Rank-n <= b)
		})
	case 1:
		member := t.member()
		r = t.set.Around(member, a, b)
		rank := t.model.rank(member)
		keep(func(e skiplist.Entry[M, int]) bool {
			return rank >= 0 && e.Rank >= rank-max(a, 0) && e.Rank <= rank+max(b, 0)
		})
	}
	reverse, offset, count := false, 0, -1
	for range t.IntN(5) {
		score, member, which := t.score(), t.member(), t.IntN(4)
		admits := func(order int) bool { return []bool{order >= 0, order > 0, order <= 0, order < 0}[which] }
		switch t.IntN(5) {
		case 0:
			r = []func(int) skiplist.Range[M, int]{r.AtLeast, r.Above, r.AtMost, r.Below}[which](score)
			keep(func(e skiplist.Entry[M, int]) bool { return admits(cmp.Compare(e.Score, score)) })
		case 1:
			r = []func(M) skiplist.Range[M, int]{r.MemberAtLeast, r.MemberAbove, r.MemberAtMost, r.MemberBelow}[which](member)
			keep(func(e skiplist.Entry[M, int]) bool { return admits(t.model.compare(e.Member, member)) })
		case 2:
			r = r.AtLeast(score).AtMost(score)
			keep(func(e skiplist.Entry[M, int]) bool { return e.Score == score })
		case 3:
			r, reverse = r.Reverse(), !reverse
		default:
			offset, count = t.IntN(n/4+3)-1, t.IntN(n/2+4)-2
			r = r.Limit(offset, count)
		}
	}
	return r, limited(want, reverse, offset, count)
}

// limited applies Reverse and Limit to a slice.
func limited[T any](all []T, reverse bool, offset, count int) []T {
	if reverse {
		slices.Reverse(all)
	}
	if offset < 0 || offset >= len(all) || count == 0 {
		return nil
	}
	if all = all[offset:]; count > 0 {
		all = all[:min(count, len(all))]
	}
	return all
}

func requireSame[T comparable](t require.TestingT, want, got []T) {
	if !slices.Equal(want, got) { // far quicker than require.Equal alone
		require.Equal(t, want, got)
	}
}

func (t *trial[M]) query(mayRemove bool) {
	r, want := t.randomRange()
	require.Equal(t, len(want), r.Len())
	requireSame(t, want, slices.Collect(r.Entries()))
	var listed []skiplist.Entry[M, int]
	for member, score := range r.All() {
		listed = append(listed, skiplist.Entry[M, int]{Rank: want[len(listed)].Rank, Member: member, Score: score})
	}
	requireSame(t, want, listed)
	requireSame(t, want, readPages(t, r, 1+len(want)/4))

	slices.SortFunc(want, func(a, b skiplist.Entry[M, int]) int { return a.Rank - b.Rank })
	if mayRemove && len(want) <= 3+t.set.Len()/4 {
		collected := r.Collect()
		require.Equal(t, len(want), r.Remove())
		for i, e := range slices.Backward(want) {
			t.model.entries = slices.Delete(t.model.entries, e.Rank, e.Rank+1)
			want[i].Rank = i
		}
		requireSame(t, want, slices.Collect(collected.Range().Entries()))
	}
}

func readPages[M comparable, S skiplist.Score](t require.TestingT, r skiplist.Range[M, S], size int) (all []skiplist.Entry[M, S]) {
	for cursor := ""; ; {
		page, next, err := r.Page(cursor, size)
		require.NoError(t, err)
		if all, cursor = append(all, page...), next; next == "" {
			return all
		}
		require.Len(t, page, size)
	}
}

// audit compares everything, and goes on with a clone or a reloaded set.
func (t *trial[M]) audit() {
	require.NoError(t, t.set.CheckInvariants())
	requireSame(t, t.model.ranked(), slices.Collect(t.set.Range().Entries()))
	switch old := t.set; t.IntN(4) {
	case 0:
		t.set = old.Clone()
		for range old.Len() {
			old.PopLast()
		}
	case 1:
		data, err := old.MarshalBinary()
		require.NoError(t, err)
		require.NoError(t, old.UnmarshalBinary(data))
	}
}

// run grows the set to size and empties it again.
func (t *trial[M]) run(size int) {
	for _, growing := range []bool{true, false} {
		for growing && t.set.Len() < size || !growing && t.set.Len() > 0 {
			if (t.IntN(5) > 0) == growing {
				t.write()
			} else {
				t.erase()
			}
			t.read()
			if t.IntN(1+size/40) == 0 {
				t.query(!growing)
			}
			if t.IntN(1+size/8) == 0 {
				t.audit()
			}
		}
		t.audit()
	}
}

func runTrials[M comparable](t *testing.T, fresh func(skiplist.Config) *skiplist.SortedSet[M, int], compare func(a, b M) int,
	member func(int) M,
) {
	rng := newRand()
	for _, cfg := range configs {
		for _, size := range []int{12, 24, 70, scaled(1000)} {
			clock := 0
			for _, score := range []func() int{
				func() int { return rng.IntN(1e6) - 5e5 },
				func() int { return rng.IntN(3) }, // ties that span many leaves
				func() int { clock++; return clock/2 + rng.IntN(3) },
			} {
				pick := func() M { return member(rng.IntN(2*size) - size) }
				(&trial[M]{t, rng, fresh(cfg), model[M]{Config: cfg, compare: compare}, pick, score}).run(size)
			}
		}
	}
}

// textMember gives short strings, and long ones that share a prefix.
func textMember(i int) string {
	return []string{"", "\x00", "player:", "a/long/shared/prefix/"}[i&3] + strconv.Itoa(i>>2)
}

func TestSortedSetAgainstModel(t *testing.T) {
	t.Run("strings", func(t *testing.T) {
		simdtest.EachLevel(t, func(t *testing.T) { runTrials(t, skiplist.New[string, int], cmp.Compare, textMember) })
	})
	t.Run("integers", func(t *testing.T) {
		runTrials(t, skiplist.New[int16, int], cmp.Compare, func(i int) int16 { return int16(i) })
	})
	t.Run("compare", func(t *testing.T) {
		backward := func(a, b string) int { return 7 * cmp.Compare(b, a) }
		fresh := func(cfg skiplist.Config) *skiplist.SortedSet[string, int] {
			return skiplist.NewFunc[string, int](backward, cfg)
		}
		runTrials(t, fresh, backward, textMember)
	})
}
