package skiplist_test

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/skiplist"
)

var inf, nan = math.Inf(1), math.NaN()

// setOf returns a set of the words of members, added in turn with scores.
func setOf[S skiplist.Score](t testing.TB, cfg skiplist.Config, members string, scores ...S) *skiplist.SortedSet[string, S] {
	z := skiplist.New[string, S](cfg)
	_, err := z.AddMany(strings.Fields(members), scores)
	require.NoError(t, err)
	return z
}

// numbered returns a set of the members 0 to n-1.
func numbered(t testing.TB, cfg skiplist.Config, n int, score func(member int) int) *skiplist.SortedSet[int, int] {
	z := skiplist.New[int, int](cfg)
	for member := range n {
		mustAdd(t, z, member, score(member))
	}
	return z
}

func itself(member int) int { return member }

func mustAdd[M comparable, S skiplist.Score](t testing.TB, z *skiplist.SortedSet[M, S], member M, score S) {
	if _, err := z.Add(member, score); err != nil {
		t.Fatal(err)
	}
}

func keysOf[K, V any](all iter.Seq2[K, V]) (keys []K) {
	for key := range all {
		keys = append(keys, key)
	}
	return keys
}

func words[S any](all iter.Seq2[string, S]) string { return strings.Join(keysOf(all), " ") }

func entriesOf[M comparable, S skiplist.Score](z *skiplist.SortedSet[M, S]) []skiplist.Entry[M, S] {
	return slices.Collect(z.Range().Entries())
}

func TestCountAboveTiesThatSpanLeaves(t *testing.T) {
	var z skiplist.SortedSet[string, float64]
	for i := range 300 {
		mustAdd(t, &z, strconv.Itoa(i), 5)
	}
	require.Zero(t, z.Range().Above(5).AtMost(inf).Len())
	require.Zero(t, z.Range().Below(5).Len())
	require.Equal(t, 300, z.Range().AtLeast(5).AtMost(5).Len())
}

func TestRanksAndLimitsOutsideTheSet(t *testing.T) {
	z := setOf(t, skiplist.Config{}, "a b c", 1, 2, 3)
	require.Equal(t, "a b c", words(z.ByRank(-4, -1).All()))
	require.Equal(t, "a b c", words(z.ByRank(math.MinInt, math.MaxInt).All()))
	require.Equal(t, "a b c", words(z.Around("b", math.MaxInt, math.MaxInt).All()))
	require.Equal(t, "b a", words(z.Range().Limit(1, math.MaxInt).Reverse().All()))
	require.Empty(t, words(z.Range().Limit(9, 1).All()))
	require.Zero(t, z.ByRank(math.MaxInt, math.MinInt).Limit(math.MaxInt, math.MaxInt).Remove())
	for _, rank := range []int{3, -4, math.MaxInt, math.MinInt} {
		_, _, ok := z.At(rank)
		require.False(t, ok)
	}
}

func TestDescendingRank(t *testing.T) {
	z := setOf(t, skiplist.Config{Descending: true}, "a b c", 1, 2, 3)
	rank, _ := z.Rank("a")
	require.Equal(t, 2, rank)
	require.Equal(t, "a b c", words(z.Backward()))
}

// requireOrders checks that rising, distinct values keep their order as scores, as
// members and as keys, in a set of few and in one of blocks.
func requireOrders[T skiplist.Score](t *testing.T, rising ...T) {
	t.Helper()
	for _, copies := range []int{1, 20} {
		byScore, byMember, m := new(skiplist.SortedSet[int, T]), new(skiplist.SortedSet[T, int]), new(skiplist.Map[T, int])
		for i, x := range rising {
			for c := range copies {
				mustAdd(t, byScore, -(i*copies + c), x)
			}
			mustAdd(t, byMember, rising[len(rising)-1-i], 0)
			m.Set(x, 0)
		}
		require.NoError(t, byScore.CheckInvariants())
		require.Equal(t, rising, keysOf(byMember.All()))
		require.Equal(t, rising, keysOf(m.All()))
		for i, x := range rising {
			_, score, _ := byScore.At(i * copies)
			all, after := byScore.Range(), len(rising)-i
			require.Equal(t, x, score)
			require.Equal(t, []int{i * copies, (i + 1) * copies, after * copies, (after - 1) * copies},
				[]int{all.Below(x).Len(), all.AtMost(x).Len(), all.AtLeast(x).Len(), all.Above(x).Len()})
		}
	}
}

func TestEveryNumberTypeIsExact(t *testing.T) {
	requireOrders[int64](t, math.MinInt64, -1, 0, 1<<53, 1<<53+1, math.MaxInt64-1, math.MaxInt64)
	requireOrders[uint64](t, 0, 1, 1<<63-1, 1<<63, 1<<63+1, math.MaxUint64)
	requireOrders(t, -inf, -math.MaxFloat64, -3, -2, -5e-324, 0, 5e-324, math.MaxFloat64, inf)
	requireOrders[float32](t, float32(-inf), -3, -2, 0, 0.1, math.MaxFloat32)
	requireOrders(t, math.MinInt, -3, -2, 0, math.MaxInt)
	requireOrders[int8](t, -128, -1, 0, 127)
	requireOrders[int16](t, math.MinInt16, -1, 0, 256, math.MaxInt16)
	requireOrders[int32](t, math.MinInt32, -1, 0, 1<<16, math.MaxInt32)
	requireOrders[uint8](t, 0, 128, 255)
	requireOrders[uint16](t, 0, 255, 256, math.MaxUint16)
	requireOrders[uint32](t, 0, 1, 1<<16, math.MaxUint32)
	requireOrders[uint](t, 0, 1, 1<<31, math.MaxUint)
	requireOrders(t, 0, 1, 1<<31, ^uintptr(0))
	requireOrders(t, -time.Hour, 0, time.Second)
}

func TestNegativeScores(t *testing.T) {
	require.Equal(t, "b a c", words(setOf(t, skiplist.Config{}, "a b c", -2.0, -3, 0).All()))
}

func TestByArrival(t *testing.T) {
	for _, descending := range []bool{false, true} {
		z := setOf(t, skiplist.Config{Descending: descending, ByArrival: true}, "d c b", 1, 1, 1)
		require.Equal(t, "d c b", words(z.All()))
		mustAdd(t, z, "d", 1)
		require.Equal(t, "d c b", words(z.All()), "an unchanged score keeps its place")
		mustAdd(t, z, "d", 2)
		mustAdd(t, z, "d", 1)
		require.Equal(t, "c b d", words(z.All()))
	}
}

func TestAround(t *testing.T) {
	z := numbered(t, skiplist.Config{}, 10, itself)
	require.Equal(t, []int{0, 1, 2, 3, 4, 5, 6}, keysOf(z.Around(1, 5, 5).All()))
	require.Zero(t, z.Around(99, 5, 5).Len())
}

func TestRangeIsResolvedAtEachUse(t *testing.T) {
	z := new(skiplist.SortedSet[string, int])
	last, around, named := z.ByRank(-1, -1), z.Around("b", 1, 0), z.Range().MemberAbove("b").MemberAbove("a")
	_, err := z.AddMany([]string{"a", "b", "c"}, []int{1, 2, 3})
	require.NoError(t, err)
	require.Equal(t, []string{"c", "a b", "c"}, []string{words(last.All()), words(around.All()), words(named.All())})
}

func TestNaNChangesNothing(t *testing.T) {
	z := setOf(t, skiplist.Config{}, "a", inf)
	score, err := z.Increment("a", -inf)
	require.ErrorIs(t, err, skiplist.ErrNaN)
	require.Equal(t, inf, score)
	_, _, err = z.IncrementIf("a", -inf, skiplist.IfAbsent)
	require.NoError(t, err, "as in Redis, the sum is never made")
	for _, member := range []string{"a", "new"} {
		_, err = z.Add(member, nan)
		require.ErrorIs(t, err, skiplist.ErrNaN)
		_, err = z.AddIf(member, nan, skiplist.IfAbsent)
		require.ErrorIs(t, err, skiplist.ErrNaN)
		_, err = z.Increment(member, nan)
		require.ErrorIs(t, err, skiplist.ErrNaN)
	}
	_, err = z.AddMany([]string{"a", "b", "c"}, []float64{1, 2, nan})
	require.ErrorIs(t, err, skiplist.ErrNaN)
	require.ErrorContains(t, err, "index 2")
	require.Equal(t, []skiplist.Entry[string, float64]{{Member: "a", Score: inf}}, entriesOf(z))

	all := z.Range()
	for _, x := range []float64{nan, -nan} {
		require.Zero(t, all.AtLeast(x).Len()+all.Above(x).Len()+all.AtMost(x).Len()+all.Below(x).AtMost(inf).Len())
	}

	floats := new(skiplist.SortedSet[float64, int])
	mustAdd(t, floats, 1, 1)
	_, err = floats.Add(nan, 1)
	require.ErrorIs(t, err, skiplist.ErrNaN, "a NaN member could never be found again")
	require.Zero(t, floats.Range().MemberAtLeast(nan).Len())
}

func TestIncrementOverflowChangesNothing(t *testing.T) {
	for score := math.MinInt8; score <= math.MaxInt8; score += 5 {
		for _, delta := range []int{-128, -1, 0, 1, 127} {
			z := setOf(t, skiplist.Config{}, "a", int8(score))
			got, err := z.Increment("a", int8(delta))
			want := score + delta
			if want != int(int8(want)) {
				require.ErrorIs(t, err, skiplist.ErrOverflow)
				want = score
			} else {
				require.NoError(t, err)
			}
			kept, _ := z.Score("a")
			require.Equal(t, []int8{int8(want), int8(want)}, []int8{got, kept})
		}
	}
	_, err := setOf[uint64](t, skiplist.Config{}, "a", math.MaxUint64).Increment("a", 1)
	require.ErrorIs(t, err, skiplist.ErrOverflow)
}

func TestZeroValues(t *testing.T) {
	var z skiplist.SortedSet[string, float64]
	_, _, popped := z.PopLast()
	_, _, picked := z.Random(nil)
	_, ranked := z.Rank("a")
	require.False(t, popped || picked || ranked || z.Remove("a"))
	for _, r := range []skiplist.Range[string, float64]{z.Range(), {}} {
		r = r.MemberAbove("a").AtMost(1)
		require.Zero(t, r.Len()+r.Remove()+r.Collect().Len())
		require.Empty(t, words(r.All()))
		require.Empty(t, slices.Collect(r.Entries()))
		require.Empty(t, readPages(t, r, 1))
	}
	mustAdd(t, z.Clone(), "a", 1)

	_, err := new(skiplist.SortedSet[[2]int, int]).Add([2]int{}, 1)
	require.ErrorIs(t, err, skiplist.ErrUnsupportedMember)
}

func TestCompareSeesOnlyRealMembers(t *testing.T) {
	z := skiplist.NewFunc[*int, int](func(a, b *int) int { return cmp.Compare(*a, *b) }, skiplist.Config{})
	for i := range 500 {
		mustAdd(t, z, new(i*7%500), 0)
	}
	require.Equal(t, 100, z.Range().MemberBelow(new(100)).Remove())
	require.NoError(t, z.CheckInvariants())
}

func TestRandomMembersAreUniform(t *testing.T) {
	const n, draws = 20, 4000
	z, rng := numbered(t, skiplist.Config{}, n, itself), newRand()
	var single, sampled [n]int
	for range draws {
		member, _, _ := z.Random(rng)
		single[member]++
		sample := z.Sample(rng, 3)
		require.True(t, sample[0] != sample[1] && sample[0] != sample[2] && sample[1] != sample[2])
		sampled[sample[2].Member]++
	}
	for member := range n {
		require.InDelta(t, draws/n, single[member], 60)
		require.InDelta(t, draws/n, sampled[member], 60)
	}
	require.ElementsMatch(t, entriesOf(z), z.Sample(nil, math.MaxInt))
	require.Empty(t, z.Sample(nil, -1))
}
