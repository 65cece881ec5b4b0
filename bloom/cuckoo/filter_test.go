package cuckoo_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom/cuckoo"
	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/envelope/envelopetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sequence(first, n int) []int {
	keys := make([]int, n)
	for i := range keys {
		keys[i] = first + i
	}
	return keys
}

func countFound(f *cuckoo.Filter[int], keys []int) (count int) {
	found := make([]bool, len(keys))
	f.ContainsMany(keys, found)
	for _, ok := range found {
		if ok {
			count++
		}
	}
	return count
}

// Halving the rate adds a bit to a slot, so this covers every width.
func TestAgainstModel(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for rate := 0.0625; rate > 5e-13; rate /= 2 {
		f := must(cuckoo.New[int](cuckoo.Config{Capacity: 1 + rng.IntN(100), FalsePositiveRate: max(rate, 1e-12)}))
		var held []int // with repeats
		for range 400 {
			if key := rng.IntN(1000); len(held) == 0 || rng.IntN(3) > 0 {
				if f.Add(key) == nil {
					held = append(held, key)
					continue
				}
			}
			i := rng.IntN(len(held))
			require.True(t, f.Contains(held[i]) && f.Remove(held[i]), "rate %g", rate)
			held[i], held = held[len(held)-1], held[:len(held)-1]
		}
		var loaded cuckoo.Filter[int]
		require.NoError(t, loaded.UnmarshalBinary(must(f.MarshalBinary())))
		require.Equal(t, []int{len(held), len(held), len(held)}, []int{f.Len(), loaded.Len(), countFound(f, held)})
		require.Equal(t, len(held), f.RemoveMany(held))
		require.False(t, f.Remove(1))
		require.True(t, f.Equal(must(cuckoo.New[int](f.Config()))))
		require.Zero(t, f.Len())
	}
}

func TestCapacityFits(t *testing.T) {
	capacities := sequence(1, 150)
	if !testing.Short() {
		capacities = append(capacities, 50_000)
	}
	for _, capacity := range capacities {
		cfg, keys := cuckoo.Config{Capacity: capacity, FalsePositiveRate: 0.5}, sequence(capacity*500, capacity)
		f := must(cuckoo.New[int](cfg))
		require.Equal(t, capacity, must(f.AddMany(keys)))
		require.Equal(t, capacity, countFound(f, keys))
		require.Equal(t, cfg.SizeBytes(), f.SizeBytes())
	}
}

func TestBatchesInAFilterLargeEnoughToPrefetch(t *testing.T) {
	f, keys := must(cuckoo.New[int](cuckoo.Config{Capacity: 1e6, FalsePositiveRate: 1e-6})), sequence(0, 2000)
	require.Equal(t, []int{1000, 1000, 1000}, []int{must(f.AddMany(keys[:1000])), countFound(f, keys), f.RemoveMany(keys)})
}

func TestFullFilterLosesNothingAndHoldsItsRate(t *testing.T) {
	for _, rate := range []float64{0.5, 0.01, 0.00782, 1e-4} {
		for _, capacity := range []int{1, 5000} {
			f, keys := must(cuckoo.New[int](cuckoo.Config{Capacity: capacity, FalsePositiveRate: rate})), sequence(0, 6000)
			n, err := f.AddMany(keys)
			require.ErrorIs(t, err, cuckoo.ErrFull)
			require.Greater(t, n, capacity)
			before := f.Clone()
			require.ErrorIs(t, f.Add(keys[n]), cuckoo.ErrFull)
			require.True(t, f.Equal(before))
			require.Equal(t, []int{n, n}, []int{f.Len(), countFound(f, keys[:n])})

			const probes = 40_000
			expected := probes * f.FalsePositiveRate()
			require.LessOrEqual(t, f.FalsePositiveRate(), rate)
			require.InDelta(t, expected, countFound(f, sequence(1<<30, probes)), 5*math.Sqrt(expected)+0.1*expected)
		}
	}
}

func TestCopiesOfOneKey(t *testing.T) {
	f := must(cuckoo.New[string](cuckoo.Config{Capacity: 1000}))
	for range 8 {
		require.NoError(t, f.Add("key"))
	}
	require.ErrorIs(t, f.Add("key"), cuckoo.ErrFull)
	for range 8 {
		require.True(t, f.Remove("key"))
	}
	require.False(t, f.Contains("key"))
}

func TestBadConfigs(t *testing.T) {
	for cause, cfg := range map[string]cuckoo.Config{
		"Capacity is 0":            {},
		"FalsePositiveRate is 2":   {Capacity: 1, FalsePositiveRate: 2},
		"FalsePositiveRate is NaN": {Capacity: 1, FalsePositiveRate: math.NaN()},
		"collisions":               {Capacity: 2e6, FalsePositiveRate: 1e-12},
		"over the limit":           {Capacity: min(1e11, math.MaxInt)},
		"Capacity":                 {Capacity: math.MaxInt},
	} {
		_, err := cuckoo.New[int](cfg)
		require.ErrorIs(t, err, cuckoo.ErrConfig)
		require.ErrorContains(t, err, cause)
		require.Zero(t, cfg.SizeBytes())
	}
	_, err := cuckoo.New[float64](cuckoo.Config{Capacity: 1})
	require.ErrorIs(t, err, hashing.ErrUnsupportedKey)
}

func TestZeroFilter(t *testing.T) {
	var f cuckoo.Filter[int]
	require.ErrorIs(t, f.Add(1), cuckoo.ErrFull)
	require.False(t, f.Contains(1) || f.Remove(1))
	require.Zero(t, f.FalsePositiveRate())
	require.True(t, f.Equal(f.Clone()))
	_, err := f.MarshalBinary()
	require.ErrorContains(t, err, "cuckoo: a zero filter")
	require.PanicsWithValue(t, "cuckoo: room for 0 results for 1 keys", func() { f.ContainsMany([]int{1}, nil) })
}

func sample(rate float64) *cuckoo.Filter[int] {
	f := must(cuckoo.New[int](cuckoo.Config{Capacity: 100, FalsePositiveRate: rate}))
	must(f.AddMany(sequence(0, 130)))
	return f
}

func TestCloneAndClear(t *testing.T) {
	f := sample(0.01)
	clone := f.Clone()
	f.Clear()
	require.False(t, f.Equal(clone))
	require.Equal(t, []int{0, 0}, []int{f.Len(), countFound(f, sequence(0, 130))})
	require.Equal(t, []int{130, 130}, []int{clone.Len(), countFound(clone, sequence(0, 130))})
	require.Zero(t, testing.AllocsPerRun(10, func() { _ = clone.Add(-1) == nil && clone.Contains(-1) && clone.Remove(-1) }))
}

func TestStoredBytes(t *testing.T) {
	for name, rate := range map[string]float64{"narrow.v1.bin": 0.001, "wide.v1.bin": 1e-9} {
		t.Run(name, func(t *testing.T) {
			var f cuckoo.Filter[int]
			require.NoError(t, f.UnmarshalBinary(envelopetest.Golden(t, name, sample(rate))))
			require.Equal(t, 130, countFound(&f, sequence(0, 150)))
			envelopetest.Check(t, &f, func() *cuckoo.Filter[int] { return new(cuckoo.Filter[int]) })
		})
	}
	cfg := cuckoo.Config{Capacity: 100}
	seeded := must(cuckoo.NewWith(hashing.Hasher[int]{}.WithSeed(1), cfg))
	require.ErrorIs(t, seeded.UnmarshalBinary(must(sample(0.01).MarshalBinary())), cuckoo.ErrIncompatible)
	require.False(t, seeded.Equal(must(cuckoo.New[int](cfg))))
}

func FuzzFilter(f *testing.F) {
	envelopetest.Fuzz(f, func() *cuckoo.Filter[int] { return new(cuckoo.Filter[int]) }, func(t *testing.T, loaded *cuckoo.Filter[int]) {
		before, keys := loaded.Len(), sequence(1000, 50)
		n, _ := loaded.AddMany(keys)
		require.Equal(t, n, loaded.RemoveMany(keys[:n]))
		require.Equal(t, before, loaded.Len())
	}, sample(0.01), sample(1e-5), sample(1e-12))
}

// docs/bloom.md has these figures.
func TestBitsForEachKey(t *testing.T) {
	for rate, bits := range map[float64]float64{0.1: 8.5, 0.01: 10.6, 1e-3: 13.7, 1e-4: 18.0, 1e-6: 24.3, 1e-9: 34.9, 1e-12: 45.4} {
		require.InDelta(t, bits, 8*float64(cuckoo.Config{Capacity: 1e6, FalsePositiveRate: rate}.SizeBytes())/1e6, 0.05, "rate %g", rate)
	}
}
