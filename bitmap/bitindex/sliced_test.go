package bitindex

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bitmap"
	"example.com/ashlar.git/internal/simd/simdtest"
)

func TestSlicedCases(t *testing.T) {
	var s Sliced
	require.True(t, s.AtLeast(math.MinInt64).IsEmpty() && s.Sum().Sign() == 0 && len(s.TopK(3)) == 0)
	require.Equal(t, "0 false", fmt.Sprint(s.Min()))

	s.Set(0, -15)
	s.Set(1, 16)
	require.Equal(t, "-15 true", fmt.Sprint(s.Get(0)), "widening keeps the sign")
	require.Zero(t, s.Count(nil), "a nil filter is the empty set")

	s.Clear()
	s.Set(0, 5)
	for _, value := range []int64{101, 5 + 16, 5 - 16, math.MinInt64 + 5} {
		require.True(t, s.Equal(value).IsEmpty(), "%d has the low bits of 5", value)
	}

	s.SetMany(0, []int64{math.MaxInt64, math.MaxInt64, 2})
	require.Equal(t, "18446744073709551616", s.Sum().String())
	require.Panics(t, func() { s.SetMany(math.MaxUint32, []int64{1, 2}) })

	s.Set(1<<20, 1)
	s.Delete(1 << 20)
	require.Less(t, s.SizeBytes(), uint64(10_000))
}

func TestSlicedMatchesModel(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for _, rows := range []int{70, 40_000} {
			s, model := new(Sliced), map[uint32]int64{}
			for _, width := range []int{1, 2, 9, 33, 64} {
				value := func() int64 { return int64(rng.Uint64()) >> (64 - width) }
				first, batch := rng.Uint32N(uint32(rows)), make([]int64, rng.IntN(min(rows, 500)))
				for i := range batch {
					batch[i] = value()
					model[first+uint32(i)] = batch[i]
				}
				s.SetMany(first, batch)
				filter := new(bitmap.Dense)
				for range 300 {
					row := rng.Uint32N(uint32(rows))
					filter.Add(row + uint32(rng.IntN(2)))
					if _, had := model[row]; rng.IntN(4) == 0 {
						require.Equal(t, had, s.Delete(row))
						delete(model, row)
					} else {
						model[row] = value()
						s.Set(row, model[row])
					}
				}
				checkSliced(t, rng, s, model)
				s = s.Clone()
				checkSliced(t, rng, s, model, filter)
			}
		}
	})
}

func checkSliced(t *testing.T, rng *rand.Rand, s *Sliced, model map[uint32]int64, filters ...*bitmap.Dense) {
	var entries []Entry
	sum := new(big.Int)
	for row, value := range model {
		if got, ok := s.Get(row); got != value || !ok {
			t.Fatalf("row %d has %d, not %d", row, got, value)
		}
		if len(filters) == 0 || filters[0].Contains(row) {
			entries = append(entries, Entry{row, value})
			sum.Add(sum, big.NewInt(value))
		}
	}
	require.Equal(t, sum.String(), s.Sum(filters...).String())
	require.Equal(t, uint64(len(entries)), s.Count(filters...))

	for _, sign := range []int{-1, 1} {
		slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(sign*cmp.Compare(a.Value, b.Value), cmp.Compare(a.Row, b.Row)) })
		best, extreme := s.BottomK, s.Min
		if sign < 0 {
			best, extreme = s.TopK, s.Max
		}
		require.Equal(t, fmt.Sprint(entries[0].Value, true), fmt.Sprint(extreme(filters...)))
		for _, k := range []int{0, 1, 7, len(entries) / 2, math.MaxInt} {
			require.True(t, slices.Equal(entries[:min(k, len(entries))], best(k, filters...)), "k is %d", k)
		}
	}

	bounds := []int64{math.MinInt64, math.MaxInt64, -1, 0, 1, 256, -256, entries[0].Value, entries[len(entries)-1].Value}
	for range 4 {
		bounds = append(bounds, entries[rng.IntN(len(entries))].Value)
	}
	for _, x := range bounds {
		expect := func(name string, got *bitmap.Dense, keep func(v int64) bool) {
			want := new(bitmap.Dense)
			for _, e := range entries {
				if keep(e.Value) {
					want.Add(e.Row)
				}
			}
			require.True(t, want.Equal(got), "%s %d", name, x)
		}
		y := bounds[rng.IntN(len(bounds))]
		expect("Equal", s.Equal(x, filters...), func(v int64) bool { return v == x })
		expect("NotEqual", s.NotEqual(x, filters...), func(v int64) bool { return v != x })
		expect("Less", s.Less(x, filters...), func(v int64) bool { return v < x })
		expect("AtMost", s.AtMost(x, filters...), func(v int64) bool { return v <= x })
		expect("Greater", s.Greater(x, filters...), func(v int64) bool { return v > x })
		expect("AtLeast", s.AtLeast(x, filters...), func(v int64) bool { return v >= x })
		expect("Between", s.Between(x, y, filters...), func(v int64) bool { return x <= v && v <= y })
	}
}
