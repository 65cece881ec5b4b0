package bitindex

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bitmap"
)

func TestEqualityMatchesModel(t *testing.T) {
	const rows, values = 30_000, 200
	rng, e, model := rand.New(rand.NewPCG(1, 1)), new(Equality[int]), make([]bitmap.Dense, values)
	filter := new(bitmap.Dense)
	filter.AddRange(5000, 20000)
	check := func() {
		var present []int
		for value := range model {
			want := &model[value]
			require.True(t, want.Union(&model[9]).Equal(e.Rows(value, 9, -1)), "value %d", value)
			require.Equal(t, want.Count(), e.Count(value))
			require.True(t, slices.Equal(want.AppendTo([]uint32{7}), e.AppendRows([]uint32{7}, value)))
			require.Equal(t, want.AndCount(filter, &model[1]), e.Count(value, filter, &model[1]))
			if !want.IsEmpty() {
				present = append(present, value)
			}
		}
		require.Equal(t, present, slices.Sorted(e.Values()))
		require.Equal(t, len(present), e.Len())
	}
	for range rows {
		row, value := rng.Uint32N(rows), rng.IntN(1+rng.IntN(1+rng.IntN(values))) // a few values are common
		require.Equal(t, model[value].Add(row), e.Add(row, value))
	}
	require.True(t, e.values[0].dense != nil && e.values[30].sparse != nil && e.values[100].few != nil, "every form is in use")
	check()

	original := e
	e = e.Clone()
	original.Delete(1)
	for value := range model {
		for _, row := range model[value].AppendTo(nil) {
			if row%50 != 0 || value > 30 {
				require.True(t, e.Remove(row, value) && !e.Contains(row, value) && !e.Remove(row, value))
				model[value].Remove(row)
			}
		}
	}
	require.Nil(t, e.values[0].dense, "a value that became rare is compressed again")
	check()
}

func TestEqualityEdges(t *testing.T) {
	var e Equality[float64]
	require.False(t, e.Add(1, math.NaN()) || e.Remove(1, 1) || e.Contains(1, 1) || e.Delete(1))
	e.Add(7, 1)
	e.Add(7, 2)
	e.Add(8, 2)
	e.Rows(2).Add(9)
	require.True(t, e.Delete(7))
	require.Equal(t, "{8} 1", fmt.Sprint(e.Rows(1, 2), e.Len()))

	for row := range uint32(1000) {
		e.Add(row, 3)
	}
	e.Add(math.MaxUint32, 3)
	require.Nil(t, e.values[3].dense, "one far row does not cost 512 MiB")
	e.Clear()
	require.Zero(t, e.Len())
}

func TestDictionary(t *testing.T) {
	var d Dictionary[uint64]
	require.Equal(t, "0 false", fmt.Sprint(d.Row(1)))
	rng, model := rand.New(rand.NewPCG(1, 1)), map[uint32]uint64{}
	for i := range uint32(5000) {
		model[i] = rng.Uint64()
		require.Equal(t, fmt.Sprint(i, true), fmt.Sprint(d.Add(model[i])))
		require.Equal(t, fmt.Sprint(i/2, false), fmt.Sprint(d.Add(model[i/2])))
	}
	c := d.Clone()
	d.Add(1)
	d.Clear()
	require.Equal(t, "0 true", fmt.Sprint(d.Add(2)))
	require.Equal(t, model, maps.Collect(c.All()))
	require.Equal(t, "77 true 0 false", fmt.Sprint(c.Row(model[77]))+" "+fmt.Sprint(c.Row(1)))
	require.Equal(t, "0 false", fmt.Sprint(c.Key(uint32(c.Len()))))
	require.Equal(t, []uint64{model[3], model[4999]}, c.Keys(bitmap.DenseOf(4999, 3, 5000)))
}
