package bloom_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/envelope/envelopetest"
)

// goldenConfigs cover both layouts, growth, and each size of group.
var goldenConfigs = map[string]bloom.Config{
	"blocked-grown.v1.bin": {Capacity: 20},
	"blocked-fixed.v1.bin": {Capacity: 300, Fixed: true},
	"blocked-two.v1.bin":   {Capacity: 300, FalsePositiveRate: 1e-6, Fixed: true},
	"blocked-wide.v1.bin":  {Capacity: 100, FalsePositiveRate: 4e-9},
	"classic-grown.v1.bin": {Capacity: 20, FalsePositiveRate: 0.001, Layout: bloom.Classic},
}

func sample(cfg bloom.Config) *bloom.Filter[string] {
	f := must(bloom.New[string](cfg))
	f.AddMany(names(300), nil)
	return f
}

func sampleRotating() *bloom.Rotating[string] {
	r := must(bloom.NewRotating[string](bloom.Config{Capacity: 100}, 3))
	r.AddMany(names(100), nil)
	r.Rotate()
	r.AddMany(names(300)[50:], nil)
	return r
}

func TestGoldenFiles(t *testing.T) {
	for name, cfg := range goldenConfigs {
		t.Run(name, func(t *testing.T) {
			want := sample(cfg)
			var f bloom.Filter[string]
			require.NoError(t, f.UnmarshalBinary(envelopetest.Golden(t, name, want)))
			requireAll(t, &f, names(300))
			require.Equal(t, want.Config(), f.Config())

			require.Equal(t, want.AddMany(names(2000), nil), f.AddMany(names(2000), nil))
			require.True(t, f.Equal(want), "a loaded filter grows as the original does")
		})
	}
	var r bloom.Rotating[string]
	require.NoError(t, r.UnmarshalBinary(envelopetest.Golden(t, "rotating.v1.bin", sampleRotating())))
	requireAll(t, &r, names(300))
	require.InDelta(t, 300, r.Len(), 10)
}

func TestLoaderContract(t *testing.T) {
	f := sample(bloom.Config{Capacity: 20})
	envelopetest.Check(t, f, func() *bloom.Filter[string] { return new(bloom.Filter[string]) })
	envelopetest.Check(t, f, func() *bloom.Filter[string] { return sample(bloom.Config{Capacity: 7, Layout: bloom.Classic}) })
	envelopetest.Check(t, sampleRotating(), func() *bloom.Rotating[string] { return new(bloom.Rotating[string]) })

	var c bloom.Concurrent[string]
	require.NoError(t, c.UnmarshalBinary(must(f.MarshalBinary())))
	require.True(t, c.Contains("user:7"))
	envelopetest.Check(t, &c, func() *bloom.Concurrent[string] { return new(bloom.Concurrent[string]) })

	for _, zero := range []envelopetest.Stored{new(bloom.Filter[int]), new(bloom.Concurrent[int]), new(bloom.Rotating[int])} {
		_, err := zero.MarshalBinary()
		require.ErrorContains(t, err, "bloom: a zero filter")
	}
	require.ErrorContains(t, f.UnmarshalBinary(must(sampleRotating().MarshalBinary())), "rotating Bloom filter")
}

func TestTwoFiltersInOneStream(t *testing.T) {
	filters := []*bloom.Filter[string]{sample(bloom.Config{Capacity: 50_000}), sample(bloom.Config{Capacity: 5, Layout: bloom.Classic})}
	var stream bytes.Buffer
	sizes := []int64{must(filters[0].WriteTo(&stream)), must(filters[1].WriteTo(&stream))}
	stream.WriteString("rest")
	for i, want := range filters {
		var got bloom.Filter[string]
		require.Equal(t, sizes[i], must(got.ReadFrom(&stream)))
		require.True(t, got.Equal(want))
	}
	require.Equal(t, "rest", stream.String())
}

func TestLoadingChecksTheHasher(t *testing.T) {
	cfg := bloom.Config{Capacity: 10}
	with := func(h hashing.Hasher[string]) *bloom.Filter[string] { return must(bloom.NewWith(h, cfg)) }
	length := func(s string) uint64 { return uint64(len(s)) }
	hashers := []hashing.Hasher[string]{
		{}, hashing.Hasher[string]{}.WithSeed(9), hashing.Func("xxh64", length), hashing.Func("length", length),
	}
	for i, h := range hashers {
		f := with(h)
		f.Add("key")
		data := must(f.MarshalBinary())
		for j, other := range hashers {
			if receiver := with(other); i == j {
				require.NoError(t, receiver.UnmarshalBinary(data))
				require.True(t, receiver.Contains("key"))
			} else {
				require.ErrorIs(t, receiver.UnmarshalBinary(data), bloom.ErrIncompatible)
				require.True(t, receiver.Equal(with(other)))
			}
		}
		if zero := new(bloom.Filter[[]byte]); h.ID().Custom {
			require.ErrorIs(t, zero.UnmarshalBinary(data), bloom.ErrIncompatible)
		} else {
			require.NoError(t, zero.UnmarshalBinary(data))
			require.True(t, zero.Contains([]byte("key")))
		}
		require.ErrorIs(t, new(bloom.Filter[int]).UnmarshalBinary(data), bloom.ErrIncompatible)
		require.ErrorIs(t, new(bloom.Filter[struct{}]).UnmarshalBinary(data), bloom.ErrIncompatible)
	}
}

func TestLoadingChecksTheStructure(t *testing.T) {
	// Offsets from docs/formats.md, with a five-letter hasher name.
	const custom, capacity, rate, layout, fixed, stages, probes, words, bits = 16, 31, 39, 47, 48, 49, 50, 51, 59
	put := binary.LittleEndian.PutUint64
	for cause, damage := range map[string]func(data []byte){
		"custom hasher byte is 2": func(data []byte) { data[custom] = 2 },
		"Capacity is 0":           func(data []byte) { put(data[capacity:], 0) },
		"does not fit an int":     func(data []byte) { put(data[capacity:], 1<<63) },
		"where its configuration": func(data []byte) { put(data[capacity:], 1e9) },
		"Rate is NaN":             func(data []byte) { put(data[rate:], math.Float64bits(math.NaN())) },
		"layout byte is 2":        func(data []byte) { data[layout] = 2 },
		"fixed byte is 2":         func(data []byte) { data[fixed] = 2 },
		"3 stages for":            func(data []byte) { data[fixed] = 1 },
		"0 stages":                func(data []byte) { data[stages] = 0 },
		"unused bytes":            func(data []byte) { data[stages] = 2 },
		"bytes remain":            func(data []byte) { data[stages] = 255 },
		"and 16 bits a key":       func(data []byte) { data[probes] = 16 },
		"has 0 words":             func(data []byte) { put(data[words:], 0) },
		"has 137438953472 words":  func(data []byte) { put(data[words:], 1<<37) },
		"past its limit":          func(data []byte) { copy(data[bits:], bytes.Repeat([]byte{255}, 64)) },
	} {
		data := must(sample(bloom.Config{Capacity: 20}).MarshalBinary())
		damage(data)
		err := new(bloom.Filter[string]).UnmarshalBinary(envelopetest.Reseal(data))
		require.ErrorIs(t, err, bloom.ErrCorrupt, cause)
		require.ErrorContains(t, err, cause)
	}
}

func exercise(t *testing.T, f membership[string]) {
	keys := names(200)
	f.AddMany(keys, nil)
	requireAll(t, f, keys)
	require.Positive(t, f.FalsePositiveRate())
	require.GreaterOrEqual(t, f.Len(), 0)
}

func FuzzFilter(f *testing.F) {
	samples := []*bloom.Filter[string]{sample(bloom.Config{Capacity: 1, Fixed: true})}
	for _, cfg := range goldenConfigs {
		samples = append(samples, sample(cfg))
	}
	envelopetest.Fuzz(f, func() *bloom.Filter[string] { return new(bloom.Filter[string]) }, func(t *testing.T, loaded *bloom.Filter[string]) {
		var shared bloom.Concurrent[string]
		require.NoError(t, shared.UnmarshalBinary(must(loaded.MarshalBinary())))
		exercise(t, loaded)
		exercise(t, &shared)
		require.True(t, loaded.Equal(shared.Snapshot()))
	}, samples...)
}

func FuzzRotating(f *testing.F) {
	envelopetest.Fuzz(f, func() *bloom.Rotating[string] { return new(bloom.Rotating[string]) }, func(t *testing.T, r *bloom.Rotating[string]) {
		r.Rotate()
		exercise(t, r)
	}, sampleRotating(), must(bloom.NewRotating[string](bloom.Config{Capacity: 1, Layout: bloom.Classic, Fixed: true}, 2)))
}
