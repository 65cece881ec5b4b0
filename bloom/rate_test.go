package bloom_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/hashing"
)

func TestMeasuredRateHoldsAtCapacity(t *testing.T) {
	keys := sequence(0, 2_000_000)
	eachLayout(t, func(t *testing.T, layout bloom.Layout) {
		for _, capacity := range []int{1, 10, 100, 3000, 100_000, 2_000_000} {
			if quick() && capacity > 3000 {
				break
			}
			for i, rate := range []float64{0.5, 0.1, 0.01, 1e-3, 1e-4, 1e-6} {
				for _, fixed := range []bool{true, false} {
					if capacity > 100_000 && (!fixed || i%2 == 1 && rate > 1e-6) {
						continue
					}
					cfg := bloom.Config{Capacity: capacity, FalsePositiveRate: rate, Layout: layout, Fixed: fixed}
					f := must(bloom.New[uint64](cfg))
					f.AddMany(keys[:capacity], nil)
					requireAll(t, f, keys[:min(capacity, 100_000)])
					requireRate(t, f, rate, scaled(int(min(2000/rate, 500_000))))
					require.Equal(t, cfg.SizeBytes(), f.SizeBytes(), "%+v grew before its Capacity", cfg)
					require.InDelta(t, capacity, f.Len(), 3*math.Sqrt(float64(capacity))+0.5, "%+v", cfg)
				}
			}
		}
	})
}

func TestTinyFiltersReachLowRates(t *testing.T) {
	eachLayout(t, func(t *testing.T, layout bloom.Layout) {
		for _, capacity := range []int{1, 10, 100} {
			f := must(bloom.New[uint64](bloom.Config{Capacity: capacity, FalsePositiveRate: 1e-7, Layout: layout, Fixed: true}))
			f.AddMany(sequence(0, capacity), nil)
			requireRate(t, f, 1e-7, scaled(3_000_000))
		}
	})
}

// A filter sized for the mean would fail this about half the time.
func TestEachOfManySmallFiltersHoldsItsRate(t *testing.T) {
	eachLayout(t, func(t *testing.T, layout bloom.Layout) {
		for _, rate := range []float64{0.5, 0.01, 1e-4, 1e-6, 1e-8, 1e-12} {
			for trial := range scaled(150) {
				capacity := 1 + trial*trial/8
				f := must(bloom.New[uint64](bloom.Config{Capacity: capacity, FalsePositiveRate: rate, Layout: layout, Fixed: true}))
				f.AddMany(sequence(uint64(trial)<<32, capacity), nil)
				require.LessOrEqual(t, f.FalsePositiveRate(), rate, "capacity %d", capacity)
			}
		}
	})
}

func TestRateHoldsPastCapacity(t *testing.T) {
	keys := sequence(0, scaled(100_000))
	eachType(t, func(t *testing.T, build func(bloom.Config) membership[uint64]) {
		eachLayout(t, func(t *testing.T, layout bloom.Layout) {
			for _, cfg := range []bloom.Config{
				{Capacity: len(keys) / 20, FalsePositiveRate: 0.01},
				{Capacity: len(keys) / 20, FalsePositiveRate: 1e-6},
				{Capacity: 1, FalsePositiveRate: 0.5},
			} {
				cfg.Layout = layout
				f := build(cfg)
				f.AddMany(keys, nil)
				requireAll(t, f, keys)
				requireRate(t, f, cfg.FalsePositiveRate, scaled(100_000))
				require.InEpsilon(t, len(keys), f.Len(), 0.01+cfg.FalsePositiveRate/10, "%+v", cfg)
				sized := bloom.Config{Capacity: len(keys), FalsePositiveRate: cfg.FalsePositiveRate / 100, Layout: layout}
				require.Less(t, f.SizeBytes(), 4*sized.SizeBytes(), "%+v", cfg)
			}
		})
	})
}

func TestFixedFilterReportsItsRisingRate(t *testing.T) {
	eachLayout(t, func(t *testing.T, layout bloom.Layout) {
		cfg := bloom.Config{Capacity: 2000, Layout: layout, Fixed: true}
		f := must(bloom.New[uint64](cfg))
		f.AddMany(sequence(0, 6000), nil)
		require.Greater(t, f.FalsePositiveRate(), 0.2)
		requireRate(t, f, 1, 20_000)
		require.InEpsilon(t, 6000, f.Len(), 0.05)

		f.AddMany(sequence(0, 100_000), nil)
		require.InDelta(t, 1, f.FalsePositiveRate(), 1e-9)
		require.Greater(t, f.Len(), 20_000, "a saturated filter")
		require.Less(t, f.Len(), 100_000, "a saturated filter")
		require.Equal(t, cfg.SizeBytes(), f.SizeBytes())
	})
}

// A filter for each shard sees only keys whose hashes agree in some bits.
func TestRateHoldsForKeysShardedByTheirHash(t *testing.T) {
	for name, mask := range map[string]uint64{"high": 63 << 58, "low": 63, "middle": 63 << 28} {
		var keys []uint64
		for key := uint64(0); len(keys) < 20_000; key++ {
			if hashing.Uint64(key)&mask == 0 {
				keys = append(keys, key)
			}
		}
		eachLayout(t, func(t *testing.T, layout bloom.Layout) {
			f := must(bloom.New[uint64](bloom.Config{Capacity: 5000, Layout: layout, Fixed: true}))
			f.AddMany(keys[:5000], nil)
			require.Less(t, countFound(f, keys[5000:]), 180, "%s bits", name)
		})
	}
}

func TestRateCountsHashCollisions(t *testing.T) {
	f := must(bloom.New[uint64](bloom.Config{Capacity: 100_000, FalsePositiveRate: 1e-12}))
	require.Zero(t, f.FalsePositiveRate())
	f.AddMany(sequence(0, 100), nil)
	require.InEpsilon(t, 100/0x1p64, f.FalsePositiveRate(), 0.01)
}

// docs/bloom.md has this table.
func TestBitsForEachKey(t *testing.T) {
	var got []string
	for _, rate := range []float64{0.1, 0.01, 1e-3, 1e-4, 1e-6, 1e-9, 1e-12} {
		row := fmt.Sprint(rate)
		for _, fixed := range []bool{false, true} {
			for _, layout := range []bloom.Layout{bloom.Blocked, bloom.Classic} {
				size := bloom.Config{Capacity: 1e6, FalsePositiveRate: rate, Layout: layout, Fixed: fixed}.SizeBytes()
				row += fmt.Sprintf(" %.1f", 8*float64(size)/1e6)
			}
		}
		got = append(got, row)
	}
	require.Equal(t, []string{
		"0.1 7.4 6.6 6.0 4.9",
		"0.01 12.1 11.4 10.2 9.7",
		"0.001 18.5 16.3 15.9 14.6",
		"0.0001 23.6 21.2 23.9 19.4",
		"1e-06 37.8 30.9 34.8 29.2",
		"1e-09 58.5 45.6 56.9 43.7",
		"1e-12 87.0 60.2 83.1 58.4",
	}, got)
	require.LessOrEqual(t, 8*float64(bloom.Config{Capacity: 20e6, Fixed: true}.SizeBytes())/20e6, 10.3)
	require.Equal(t, 142, bloom.Config{Capacity: 1e8}.SizeBytes()>>20)
}
