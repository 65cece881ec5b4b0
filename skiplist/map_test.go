package skiplist_test

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/skiplist"
)

type pair[K any] struct {
	key   K
	value int
	ok    bool
}

func pairOf[K any](key K, value int, ok bool) pair[K] { return pair[K]{key, value, ok} }

func checkMapAgainstModel[K comparable](t *testing.T, m *skiplist.Map[K, int], compare func(a, b K) int, keyOf func(int) K) {
	rng := newRand()
	var model []pair[K]
	at := func(rank int) (p pair[K]) {
		if rank >= 0 && rank < len(model) {
			p = model[rank]
		}
		return p
	}
	for _, size := range []int{10, 0, 30, 0, scaled(5000), 0} {
		for span := 2 * max(size, len(model)); len(model) != size; {
			key := keyOf(rng.IntN(span) - span/2)
			rank, found := slices.BinarySearchFunc(model, key, func(p pair[K], key K) int { return compare(p.key, key) })
			floor, want := at(rank-1), pair[K]{key: key}
			if found {
				floor, want = at(rank), at(rank)
			}
			value, ok := m.Get(key)
			gotRank, ranked := m.Rank(key)
			requireSame(t, []pair[K]{want, floor, at(rank), at(rank), {key, rank, found}},
				[]pair[K]{{key, value, ok}, pairOf(m.Floor(key)), pairOf(m.Ceiling(key)), pairOf(m.At(rank)), {key, gotRank, ranked}})
			require.Equal(t, found, m.Contains(key))

			switch choice := rng.IntN(10); {
			case (choice > 1) == (size > 0):
				old, replaced := m.Set(key, choice)
				require.True(t, want == pairOf(key, old, replaced))
				if !found {
					model = slices.Insert(model, rank, want)
				}
				model[rank] = pair[K]{key, choice, true}
			case choice%2 == 0:
				old, deleted := m.Delete(key)
				require.True(t, want == pairOf(key, old, deleted))
				if found {
					model = slices.Delete(model, rank, rank+1)
				}
			case choice%4 == 1:
				require.True(t, at(0) == pairOf(m.PopFirst()))
				model = model[min(1, len(model)):]
			default:
				require.True(t, at(len(model)-1) == pairOf(m.PopLast()))
				model = model[:max(len(model)-1, 0)]
			}
			if rng.IntN(1+span/50) == 0 {
				m = m.Clone()
				checkMapRange(t, m, model, compare, key, keyOf(rng.IntN(span)-span/2), rng.IntN(1<<20))
			}
		}
	}
}

// checkMapRange checks one range between two keys, whose kind the bits of choice pick.
func checkMapRange[K comparable](t *testing.T, m *skiplist.Map[K, int], model []pair[K], compare func(a, b K) int, lo, hi K, choice int) {
	bit := func(i int) int { return choice >> i & 1 }
	start, offset, count := bit(3), bit(4)*3, bit(5)*70-1
	r := m.ByRank(start, -1).Limit(offset, count)
	r = []func(K) skiplist.MapRange[K, int]{r.AtLeast, r.Above}[bit(0)](lo)
	r = []func(K) skiplist.MapRange[K, int]{r.AtMost, r.Below}[bit(1)](hi)
	if bit(2) == 1 {
		r = r.Reverse()
	}
	var all, want []K
	for rank, p := range model {
		if all = append(all, p.key); rank >= start && compare(p.key, lo) >= bit(0) && compare(hi, p.key) >= bit(1) {
			want = append(want, p.key)
		}
	}
	want = limited(want, bit(2) == 1, offset, count)
	requireSame(t, all, keysOf(m.All()))
	requireSame(t, want, keysOf(r.All()))
	require.Equal(t, len(want), r.Len())

	clone := m.Clone()
	require.Equal(t, len(want), clone.Range().Above(lo).Below(lo).Remove()+r.Remove())
	require.Equal(t, len(model)-len(want), m.Len())
	require.NoError(t, m.CheckInvariants())
	for _, key := range want {
		value, _ := clone.Get(key)
		_, replaced := m.Set(key, value)
		require.False(t, replaced)
	}
}

func TestMapAgainstModel(t *testing.T) {
	checkMapAgainstModel(t, skiplist.NewMap[int64, int](), cmp.Compare, func(i int) int64 { return int64(i) << 40 })
	checkMapAgainstModel(t, new(skiplist.Map[string, int]), cmp.Compare, textMember)
	backward := func(a, b int) int { return cmp.Compare(b, a) }
	checkMapAgainstModel(t, skiplist.NewMapFunc[int, int](backward), backward, itself)
}

func TestMapOrdersAsCompare(t *testing.T) {
	floats := skiplist.NewMap[float64, int]()
	for i, key := range []float64{1, nan, -inf, 0, math.Copysign(0, -1), -nan} {
		floats.Set(key, i)
	}
	var values []int
	for _, value := range floats.All() {
		values = append(values, value)
	}
	require.Equal(t, []int{5, 2, 4, 0}, values)

	// Zero bytes look like the padding of a short key.
	var keys []string
	texts := skiplist.NewMap[string, int]()
	for n := range 20 {
		keys = append(keys, strings.Repeat("\x00", n), strings.Repeat("\xff", n)+"a", "a"+strings.Repeat("\x00", n))
	}
	for _, key := range keys {
		texts.Set(key, 0)
	}
	slices.Sort(keys)
	require.Equal(t, slices.Compact(keys), keysOf(texts.All()))
}

func TestMapKeysNeedOnlyAnOrder(t *testing.T) {
	m := skiplist.NewMapFunc[[]byte, int](bytes.Compare)
	m.Set([]byte("a"), 1)
	require.True(t, m.Contains([]byte("a")))
	m.Clear()
	require.Zero(t, m.Len())
	require.PanicsWithValue(t, "skiplist: the key type []uint8 has no natural order, so give NewMapFunc one",
		func() { new(skiplist.Map[[]byte, int]).Set(nil, 1) })
}

func TestChangingAMapInALoop(t *testing.T) {
	var m skiplist.Map[int, int]
	for key := range 300 {
		m.Set(10*key, 0)
	}
	next := 0
	for key, value := range m.All() {
		require.Equal(t, []int{next, next}, []int{key, value})
		next += 20
		m.Set(key+1, 0)
		m.Delete(key + 10)
		m.Set(next, next)
	}
	require.Equal(t, 3000, next)
}
