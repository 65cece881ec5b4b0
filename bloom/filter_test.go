package bloom_test

import (
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/dataset"
	"example.com/ashlar.git/internal/simd/simdtest"
)

// Random batches go to each type of filter, and their keys one by one to a twin and to a map.
func TestAgainstModel(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		eachType(t, func(t *testing.T, build func(bloom.Config) membership[uint32]) {
			for seed := range uint64(max(scaled(24), 4)) {
				rng := rand.New(rand.NewPCG(seed, 1))
				cfg := bloom.Config{
					Capacity:          1 + rng.IntN(1<<rng.IntN(12)),
					FalsePositiveRate: []float64{0.01, 1e-5, 0.5, 1e-8, 1e-12}[seed%5],
					Layout:            bloom.Layout(seed % 2),
					Fixed:             seed%3 == 2,
				}
				checkAgainstModel(t, rng, build(cfg), build(cfg))
			}
		})
	})
}

func checkAgainstModel(t *testing.T, rng *rand.Rand, f, twin membership[uint32]) {
	model := map[uint32]bool{}
	for range 14 {
		keys := make([]uint32, rng.IntN(1+1<<rng.IntN(11)))
		for i := range keys {
			keys[i] = rng.Uint32N(3000)
		}
		input, got, want := slices.Clone(keys), make([]bool, len(keys)+1), make([]bool, len(keys)+1)
		for i := range got {
			got[i], want[i] = true, true
		}

		f.ContainsMany(keys, got)
		for i, key := range keys {
			if want[i] = twin.Contains(key); model[key] && !want[i] {
				t.Fatalf("%+v lost %d", f.Config(), key)
			}
		}
		require.Equal(t, want, got)

		count := f.AddMany(keys, got)
		for i, key := range keys {
			known := twin.Contains(key)
			if want[i], model[key] = twin.Add(key), true; want[i] == known {
				t.Fatalf("%+v: Contains and then Add both gave %t", f.Config(), known)
			} else if !known {
				count--
			}
		}
		require.Equal(t, want, got)
		require.Zero(t, count)
		require.Equal(t, input, keys)
		require.Equal(t, []any{twin.Len(), twin.SizeBytes(), twin.FalsePositiveRate()}, []any{f.Len(), f.SizeBytes(), f.FalsePositiveRate()})

		if rng.IntN(12) == 0 {
			f.Clear()
			twin.Clear()
			clear(model)
			require.Zero(t, f.Len()+countFound(f, keys))
		}
	}
}

// Single keys take a shorter way to their hash than batches do.
func TestKeyTypes(t *testing.T) {
	type id int64
	type name string
	type blob []byte
	type point struct{ x, y int32 }
	text := func(i int) string { return strings.Repeat("k", i%150) + strconv.Itoa(i) }
	checkKeys(t, hashing.Hasher[string]{}, text)
	checkKeys(t, hashing.Hasher[string]{}.WithSeed(7), text)
	checkKeys(t, hashing.Hasher[name]{}, func(i int) name { return name(text(i)) })
	checkKeys(t, hashing.Hasher[blob]{}, func(i int) blob { return blob(text(i)) })
	checkKeys(t, hashing.Hasher[id]{}, func(i int) id { return id(-i) })
	checkKeys(t, hashing.Hasher[id]{}.WithSeed(7), func(i int) id { return id(-i) })
	checkKeys(t, hashing.Hasher[int16]{}, func(i int) int16 { return int16(-i) })
	checkKeys(t, hashing.Hasher[[8]byte]{}, func(i int) [8]byte { return [8]byte{byte(i), 7: byte(i >> 8)} })
	checkKeys(t, hashing.Hasher[[16]byte]{}, func(i int) [16]byte { return [16]byte{byte(i), 15: byte(i >> 8)} })
	checkKeys(t, hashing.Func("splitmix64", func(k uint64) uint64 { return k + 1 }), func(i int) uint64 { return uint64(i) })
	checkKeys(t, hashing.Funnel("point", func(s hashing.State, p point) hashing.State { return s.Int64(int64(p.x)).Int64(int64(p.y)) }),
		func(i int) point { return point{int32(i / 20), int32(i % 20)} })

	_, err := bloom.New[point](bloom.Config{Capacity: 1})
	require.ErrorIs(t, err, hashing.ErrUnsupportedKey)
	_, err = bloom.NewConcurrentWith(hashing.Hasher[point]{}, bloom.Config{Capacity: 1})
	require.ErrorIs(t, err, hashing.ErrUnsupportedKey)
}

func checkKeys[K any](t *testing.T, h hashing.Hasher[K], key func(int) K) {
	t.Helper()
	cfg, keys := bloom.Config{Capacity: 100, FalsePositiveRate: 1e-9}, make([]K, 600)
	for i := range keys {
		keys[i] = key(i)
	}
	single, batch := must(bloom.NewWith(h, cfg)), must(bloom.NewWith(h, cfg))
	for _, key := range keys[:300] {
		require.True(t, single.Add(key))
	}
	require.Equal(t, 300, batch.AddMany(keys[:300], nil))
	require.True(t, single.Equal(batch), "%T", keys)
	require.Equal(t, 300, countFound(single, keys))
	require.True(t, batch.Clone().Contains(keys[0]))
}

func TestDeduplicatesRealURLs(t *testing.T) {
	urls := strings.Split(strings.TrimSpace(string(must(os.ReadFile(dataset.Path(t, "bloom/urls/public-apis-urls.txt"))))), "\n")
	f := must(bloom.New[string](bloom.Config{Capacity: 100, FalsePositiveRate: 1e-6}))
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(urls))), f.AddMany(urls, nil))
	requireAll(t, f, urls)
}

func TestBadConfigs(t *testing.T) {
	cases := map[string]bloom.Config{
		"Capacity is 0":              {},
		"Capacity is -1":             {Capacity: -1},
		"FalsePositiveRate is 2":     {Capacity: 1, FalsePositiveRate: 2},
		"FalsePositiveRate is -1":    {Capacity: 1, FalsePositiveRate: -1},
		"FalsePositiveRate is NaN":   {Capacity: 1, FalsePositiveRate: math.NaN()},
		"FalsePositiveRate is +Inf":  {Capacity: 1, FalsePositiveRate: math.Inf(1)},
		"FalsePositiveRate is 0.51":  {Capacity: 1, FalsePositiveRate: 0.51},
		"FalsePositiveRate is 9e-13": {Capacity: 1, FalsePositiveRate: 9e-13},
		"Layout is 2":                {Capacity: 1, Layout: 2},
		"at most 1844674 keys":       {Capacity: 1_844_675, FalsePositiveRate: 1e-12},
		"GiB, over the limit":        {Capacity: min(46e9, math.MaxInt)},
		"Capacity":                   {Capacity: math.MaxInt, FalsePositiveRate: 0.001},
	}
	for cause, cfg := range cases {
		_, filterErr := bloom.New[int](cfg)
		_, concurrentErr := bloom.NewConcurrent[int](cfg)
		_, rotatingErr := bloom.NewRotating[int](cfg, 2)
		for _, err := range []error{filterErr, concurrentErr, rotatingErr} {
			require.ErrorIs(t, err, bloom.ErrConfig)
			require.Regexp(t, "^bloom: .*"+regexp.QuoteMeta(cause), err.Error())
		}
		require.Zero(t, cfg.SizeBytes())
	}
	require.Positive(t, bloom.Config{Capacity: 1_844_674, FalsePositiveRate: 1e-12}.SizeBytes())
	require.Equal(t, bloom.Config{Capacity: 5, FalsePositiveRate: 0.01}, must(bloom.New[int](bloom.Config{Capacity: 5})).Config())
}

func TestShortOutputsPanicAndChangeNothing(t *testing.T) {
	eachType(t, func(t *testing.T, build func(bloom.Config) membership[uint64]) {
		const message = "bloom: room for 299 results for 300 keys"
		f := build(bloom.Config{Capacity: 10})
		require.PanicsWithValue(t, message, func() { f.AddMany(sequence(0, 300), make([]bool, 299, 300)) })
		require.PanicsWithValue(t, message, func() { f.ContainsMany(sequence(0, 300), make([]bool, 299, 300)) })
		require.Zero(t, f.AddMany(nil, nil)+f.Len())
		f.ContainsMany(nil, nil)
	})
}

func TestZeroValuesAreEmpty(t *testing.T) {
	for _, f := range []membership[uint64]{new(bloom.Filter[uint64]), new(bloom.Concurrent[uint64]), new(bloom.Rotating[uint64])} {
		const message = "bloom: Add to a zero filter; make it with a constructor or load it first"
		require.PanicsWithValue(t, message, func() { f.Add(1) })
		require.PanicsWithValue(t, message, func() { f.AddMany(sequence(0, 3), nil) })
		f.Clear()
		require.False(t, f.Contains(1))
		require.Zero(t, countFound(f, sequence(0, 9))+f.Len()+f.SizeBytes())
		require.Zero(t, f.FalsePositiveRate())
	}
	var zero bloom.Filter[struct{}]
	require.True(t, zero.Equal(zero.Clone()))
	require.NoError(t, zero.Union(&zero))
}

func TestCloneClearAndEqual(t *testing.T) {
	cfg, keys := bloom.Config{Capacity: 50}, sequence(0, 1000)
	f, empty := must(bloom.New[uint64](cfg)), must(bloom.New[uint64](cfg))
	f.AddMany(keys[:500], nil)
	clone := f.Clone()
	require.True(t, f.Equal(clone))
	require.Equal(t, f.Len(), clone.Len())
	require.Zero(t, clone.AddMany(keys[:500], nil))
	require.True(t, f.Equal(clone), "known keys change nothing")
	clone.Add(keys[500])
	require.False(t, f.Equal(clone))

	f.Clear()
	require.True(t, f.Equal(empty))
	require.Equal(t, cfg.SizeBytes(), f.SizeBytes())
	requireAll(t, clone, keys[:501])

	require.False(t, empty.Equal(must(bloom.New[uint64](bloom.Config{Capacity: 51}))))
	require.False(t, empty.Equal(must(bloom.NewWith(hashing.Hasher[uint64]{}.WithSeed(1), cfg))))
	require.False(t, empty.Equal(new(bloom.Filter[uint64])))
}

func TestKnownKeysNeverGrowAFilter(t *testing.T) {
	eachType(t, func(t *testing.T, build func(bloom.Config) membership[uint64]) {
		f := build(bloom.Config{Capacity: 20})
		for key := range uint64(300) {
			f.Add(key)
			size := f.SizeBytes()
			require.False(t, f.Add(key))
			require.Equal(t, size, f.SizeBytes())
		}
	})
}

func TestHotCallsAllocateNothing(t *testing.T) {
	eachType(t, func(t *testing.T, build func(bloom.Config) membership[string]) {
		eachLayout(t, func(t *testing.T, layout bloom.Layout) {
			f, keys, found := build(bloom.Config{Capacity: 10_000, Layout: layout}), names(3000), make([]bool, 300)
			require.Zero(t, testing.AllocsPerRun(5, func() {
				f.Add(keys[0])
				f.Contains(keys[1])
				f.AddMany(keys[:300], nil)
				f.ContainsMany(keys[:300], found)
				keys = keys[300:]
			}))
		})
	})
}
