package bitmap

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/exp/constraints"

	"example.com/ashlar.git/internal/simd"
)

// The model of a set is a sorted slice. This file has its operations, and the checks of each type's invariants.

func sorted[T constraints.Integer](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func countThrough[T constraints.Integer](model []T, x T) int {
	i, found := slices.BinarySearch(model, x)
	if found {
		i++
	}
	return i
}

func modelOp[T constraints.Integer](op simd.BitOp, a, b []T) (result []T) {
	for len(a)+len(b) > 0 {
		inA, inB := len(b) == 0 || len(a) > 0 && a[0] <= b[0], len(a) == 0 || len(b) > 0 && b[0] <= a[0]
		var x T
		if inA {
			x, a = a[0], a[1:]
		}
		if inB {
			x, b = b[0], b[1:]
		}
		if [...]bool{inA && inB, true, inA != inB, !inB}[op] {
			result = append(result, x)
		}
	}
	return result
}

func modelShift[T constraints.Integer](model []T, offset int64) (result []T) {
	exact := func(z *big.Int, x T) *big.Int {
		if x < 0 {
			return z.SetInt64(int64(x))
		}
		return z.SetUint64(uint64(x))
	}
	var want, got big.Int
	by := big.NewInt(offset)
	for _, x := range model {
		if y := x + T(offset); want.Add(exact(&want, x), by).Cmp(exact(&got, y)) == 0 {
			result = append(result, y)
		}
	}
	return result
}

func modelNextAbsent[T constraints.Integer](from []T, x T) (T, bool) {
	for ; len(from) > 0 && from[0] == x; from, x = from[1:], x+1 {
		if x+1 < x {
			return 0, false
		}
	}
	return x, true
}

// requireSame is require.Equal for long slices, where nil and empty are alike.
func requireSame[T comparable](t testing.TB, want, got []T, message ...any) {
	t.Helper()
	if !slices.Equal(want, got) {
		i := 0
		for i < min(len(want), len(got)) && want[i] == got[i] {
			i++
		}
		require.FailNow(t, fmt.Sprintf("lengths %d and %d; from index %d, want %v and got %v",
			len(want), len(got), i, want[i:min(i+5, len(want))], got[i:min(i+5, len(got))]), message...)
	}
}

func checkDense(t *testing.T, rng *rand.Rand, d *Dense, model []uint32) {
	require.Empty(t, trimZeros(d.words[len(d.words):cap(d.words)]), "the spare words are zero")
	require.True(t, FromWords(d.Words()).Equal(d))
	require.True(t, FromRoaring(d.ToRoaring()).Equal(d))
	scratch := DenseOf(rng.Uint32N(1 << 19))
	scratch.CopyFrom(d)
	require.True(t, scratch.Equal(d))
	requireSame(t, model, d.ToSparse().AppendTo(nil))

	index := NewRankIndex(d)
	require.Equal(t, uint64(len(model)), index.Rank(math.MaxUint32))
	checkRanks(t, rng, index, model)
}

func checkRanks[T constraints.Integer](t *testing.T, rng *rand.Rand, s interface {
	Rank(T) uint64
	Select(uint64) (T, bool)
}, model []T,
) {
	require.Equal(t, "0 false", fmt.Sprint(s.Select(uint64(len(model)))))
	for k := range min(len(model), 20) {
		i := []int{0, len(model) - 1, rng.IntN(len(model))}[min(k, 2)]
		require.Equal(t, fmt.Sprint(model[i], true), fmt.Sprint(s.Select(uint64(i))))
		require.Equal(t, uint64(i), s.Rank(model[i]))
		want, _ := slices.BinarySearch(model, model[i]+1)
		require.Equal(t, uint64(want), s.Rank(model[i]+1))
	}
}

func checkSparse[T constraints.Integer](t *testing.T, rng *rand.Rand, s *Sparse[T], model []T) {
	checkKeySet(t, s.view())
	checkRanks(t, rng, s, model)
	switch rng.IntN(10) {
	case 0:
		s.Compact()
	case 1, 2:
		data := writeRoaring(t, s)
		requireSame(t, model, readWithRoaring[T](t, data), "roaring reads what we write")
		mustReadRoaring(t, s, data)
	}
}

func checkKeySet(t *testing.T, s *keySet) {
	var previous *segment
	for g := range s.segments.all() {
		require.NoError(t, g.lows.Validate())
		require.False(t, g.lows.IsEmpty() || g.lows.GetCopyOnWrite())
		require.True(t, g.base&lowMask == 0 && (previous == nil || previous.base < g.base), "segments ascend")
		require.True(t, s.segments.find(g.base) == g && s.segments.before(g.base) == previous, "searches reach every segment")
		previous = g
		require.Zero(t, s.scattered.CountRange(g.base, g.base|lowMask), "no scattered key is in a segment")
	}
}
