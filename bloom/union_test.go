package bloom_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/hashing"
)

func filled(cfg bloom.Config, keys []uint64) *bloom.Filter[uint64] {
	f := must(bloom.New[uint64](cfg))
	f.AddMany(keys, nil)
	return f
}

func TestUnionEqualsAddingBoth(t *testing.T) {
	eachLayout(t, func(t *testing.T, layout bloom.Layout) {
		for _, capacity := range []int{3, 30, 3000} {
			cfg, keys := bloom.Config{Capacity: capacity, Layout: layout}, sequence(0, capacity)
			a, b, both := filled(cfg, keys[:2*capacity/3]), filled(cfg, keys[capacity/3:]), filled(cfg, keys)
			before := b.Clone()
			require.NoError(t, a.Union(b))
			require.True(t, a.Equal(both))
			require.Equal(t, both.Len(), a.Len(), "shared keys count once")
			require.True(t, b.Equal(before))

			a.AddMany(sequence(0, 9000), nil)
			requireRate(t, a, 0.01, 50_000)
		}
	})
}

func TestUnionOfGrownFilters(t *testing.T) {
	cfg, keys := bloom.Config{Capacity: 100}, sequence(0, 3000)
	grown := filled(cfg, keys)
	before := grown.Clone()
	require.NoError(t, grown.Union(grown))
	require.NoError(t, grown.Union(before))
	require.True(t, grown.Equal(before))

	small := filled(cfg, keys[:10])
	require.NoError(t, grown.Union(small))
	require.NoError(t, small.Union(grown))
	require.True(t, small.Equal(grown))
	small.AddMany(sequence(5000, 100), nil)
	require.True(t, grown.Equal(before), "the union shares no memory")
}

func TestUnionRefusesToPassTheRate(t *testing.T) {
	eachLayout(t, func(t *testing.T, layout bloom.Layout) {
		cfg, keys := bloom.Config{Capacity: 1000, Layout: layout}, sequence(0, 2000)
		a, b := filled(cfg, keys[:700]), filled(cfg, keys[1300:])
		before := a.Clone()
		require.ErrorIs(t, a.Union(b), bloom.ErrOverfull)
		require.True(t, a.Equal(before))

		// Here the first stages fit, being the same, and the second do not.
		a = filled(cfg, sequence(0, 1300))
		b = a.Clone()
		a.AddMany(sequence(10_000, 3000), nil)
		b.AddMany(sequence(20_000, 3000), nil)
		before = a.Clone()
		require.ErrorIs(t, a.Union(b), bloom.ErrOverfull)
		require.True(t, a.Equal(before))

		cfg.Fixed = true
		a = filled(cfg, keys[:1000])
		require.NoError(t, a.Union(filled(cfg, keys[1000:])))
		requireAll(t, a, keys)
		require.Greater(t, a.FalsePositiveRate(), 0.05)
	})
}

func TestUnionNeedsEqualConfigurations(t *testing.T) {
	cfg := bloom.Config{Capacity: 100}
	f := filled(cfg, sequence(0, 10))
	for _, other := range []*bloom.Filter[uint64]{
		filled(bloom.Config{Capacity: 101}, nil),
		filled(bloom.Config{Capacity: 100, FalsePositiveRate: 0.0101}, nil),
		filled(bloom.Config{Capacity: 100, Layout: bloom.Classic}, nil),
		filled(bloom.Config{Capacity: 100, Fixed: true}, nil),
		must(bloom.NewWith(hashing.Hasher[uint64]{}.WithSeed(1), cfg)),
		must(bloom.NewWith(hashing.Func("identity", func(k uint64) uint64 { return k }), cfg)),
		{},
	} {
		require.ErrorIs(t, f.Union(other), bloom.ErrIncompatible)
	}
	require.NoError(t, f.Union(filled(bloom.Config{Capacity: 100, FalsePositiveRate: 0.01}, nil)), "the default, spelled out")
	require.True(t, f.Equal(filled(cfg, sequence(0, 10))))
}
