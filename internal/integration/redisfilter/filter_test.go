package redisfilter_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/bloom"
	"example.com/ashlar.git/bloom/redisfilter"
	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/integration/servers"
)

func TestRedis(t *testing.T) { runAll(t, deploy(t, servers.Redis(t))) }

func TestCluster(t *testing.T) { runAll(t, deploy(t, servers.RedisCluster(t)...)) }

func runAll(t *testing.T, d *deployment) {
	for _, test := range []struct {
		name string
		run  func(*testing.T, *deployment)
	}{
		{"answers as a local filter", answersAsALocalFilter},
		{"spreads and takes its stated memory", spreadsAndTakesItsStatedMemory},
		{"racing creators and writers", racingCreatorsAndWriters},
		{"checks what is stored", checksWhatIsStored},
		{"upload merges", uploadMerges},
		{"odd names", oddNames},
		{"any lost key is an error", anyLostKeyIsAnError},
		{"flush and restore", flushAndRestore},
		{"interrupted calls", interruptedCalls},
		{"evicted upload", evictedUpload},
		{"slow creator", slowCreator},
		{"reads at maxmemory", readsAtMaxmemory},
		{"a server goes away", aServerGoesAway}, // last, for that reason
	} {
		d.flush(t)
		t.Run(test.name, func(t *testing.T) { test.run(t, d) })
	}
}

func answersAsALocalFilter(t *testing.T, d *deployment) {
	ctx, rng := t.Context(), rand.New(rand.NewPCG(1, 1))
	client := redisfilter.ClientFunc(func(ctx context.Context, commands [][]any) ([]any, error) {
		for _, command := range commands {
			require.LessOrEqual(t, len(command), 2+4*1024, "operations in one command")
		}
		return d.client.Do(ctx, commands)
	})
	for _, cfg := range []bloom.Config{
		{Capacity: 1000, Fixed: true}, // overfilled, so that false positives are compared too
		{Capacity: 200_000, FalsePositiveRate: 1e-6, Fixed: true},
		{Capacity: 50_000, FalsePositiveRate: 1e-12, Fixed: true},
	} {
		f, model := must(redisfilter.Open[int](ctx, client, "seen", cfg)), local(cfg, nil)
		for _, n := range []int{0, 1, 2049, 300} {
			keys := make([]int, n)
			for i := range keys {
				keys[i] = rng.IntN(5000)
			}
			got, want := make([]bool, n), make([]bool, n)
			require.NoError(t, f.ContainsMany(ctx, keys, got))
			model.ContainsMany(keys, want)
			require.Equal(t, want, got)
			require.Equal(t, model.AddMany(keys, want), must(f.AddMany(ctx, keys, got)))
			require.Equal(t, want, got)
		}
		for key := range 50 {
			require.Equal(t, model.Contains(key), must(f.Contains(ctx, key)))
			require.Equal(t, model.Add(key), must(f.Add(ctx, key)))
		}
		require.True(t, model.Equal(must(f.Download(ctx))))
		require.NoError(t, redisfilter.Delete(ctx, d.client, "seen"))
		require.Empty(t, d.keys(t, "*"))
	}
}

func spreadsAndTakesItsStatedMemory(t *testing.T, d *deployment) {
	f := must(d.open(t))
	must(f.AddMany(t.Context(), sequence(2000), nil))
	var used int64
	for _, key := range d.keys(t, "*") {
		used += must(d.rdb.MemoryUsage(t.Context(), key).Result())
	}
	require.InEpsilon(t, f.SizeBytes(), used, 0.03)
	for _, node := range d.nodes {
		require.Positive(t, must(node.DBSize(t.Context()).Result()))
	}
}

func racingCreatorsAndWriters(t *testing.T, d *deployment) {
	keys := sequence(1500)
	told := make([]atomic.Int32, len(keys))
	inParallel(6, func(worker int) {
		f, err := redisfilter.Open[int](t.Context(), adapt(d.connect(t, 2+worker%2)), "seen", config)
		if !assert.NoError(t, err) {
			return
		}
		for batch := range slices.Chunk(keys, 1+worker*worker*10) {
			added := make([]bool, len(batch))
			_, err := f.AddMany(t.Context(), batch, added)
			assert.NoError(t, err)
			for i, key := range batch {
				if added[i] {
					told[key].Add(1)
				}
			}
		}
	})
	for key := range told {
		require.EqualValues(t, 1, told[key].Load(), "key %d", key)
	}
	require.True(t, local(config, keys).Equal(must(must(d.open(t)).Download(t.Context()))))
}

func checksWhatIsStored(t *testing.T, d *deployment) {
	ctx, f := t.Context(), must(d.open(t))
	other, seeded := bloom.Config{Capacity: 5, Fixed: true}, hashing.Hasher[int]{}.WithSeed(1)
	_, configErr := redisfilter.Open[int](ctx, d.client, "seen", other)
	_, typeErr := redisfilter.Open[string](ctx, d.client, "seen", config)
	_, seedErr := redisfilter.OpenWith(ctx, d.client, "seen", seeded, config)
	for _, err := range []error{
		configErr, typeErr, seedErr, f.Upload(ctx, local(other, nil)), f.Upload(ctx, must(bloom.NewWith(seeded, config))),
	} {
		require.ErrorIs(t, err, bloom.ErrIncompatible)
	}

	require.NoError(t, d.rdb.Set(ctx, "text", "someone else's value", 0).Err())
	_, err := redisfilter.Open[int](ctx, d.client, "text", config)
	require.ErrorIs(t, err, bloom.ErrCorrupt)
	require.NoError(t, d.rdb.LPush(ctx, "list", 1).Err())
	_, err = redisfilter.Open[int](ctx, d.client, "list", config)
	require.ErrorContains(t, err, "WRONGTYPE")
	require.Len(t, d.keys(t, "[tl]*"), 2, "nothing was created")
}

func uploadMerges(t *testing.T, d *deployment) {
	// Large enough for two round trips, and with a hasher that a download has to keep.
	ctx, cfg := t.Context(), bloom.Config{Capacity: 4_000_000, Fixed: true}
	hasher, keys := hashing.Func("identity", func(k int) uint64 { return uint64(k) }), sequence(21_000)
	f, uploaded := must(redisfilter.OpenWith(ctx, d.client, "seen", hasher, cfg)), must(bloom.NewWith(hasher, cfg))
	uploaded.AddMany(keys[1000:], nil)
	inParallel(2, func(worker int) {
		if worker == 0 {
			assert.NoError(t, f.Upload(ctx, uploaded))
			return
		}
		for batch := range slices.Chunk(keys[:1000], 10) {
			must(f.AddMany(ctx, batch, nil))
		}
	})
	uploaded.AddMany(keys, nil)
	require.True(t, uploaded.Equal(must(f.Download(ctx))))
	require.Empty(t, d.keys(t, "*upload*"))
	require.True(t, uploaded.Equal(must(must(redisfilter.Restore(ctx, d.client, "copy", uploaded)).Download(ctx))))
}

func oddNames(t *testing.T, d *deployment) {
	ctx, cfg := t.Context(), bloom.Config{Capacity: 10, FalsePositiveRate: 1e-6, Fixed: true}
	for i, name := range []string{"a", "a:0", "{tenant}:seen", "open{", "}close", "two words\r\nFLUSHALL\r\n", "*", "名前\x00"} {
		f := must(redisfilter.Open[int](ctx, d.client, name, cfg))
		require.NoError(t, f.Upload(ctx, local(cfg, []int{i})))
		require.True(t, local(cfg, []int{i}).Equal(must(f.Download(ctx))), name)
	}
	require.NoError(t, redisfilter.Delete(ctx, d.client, "*"))
	require.Len(t, d.keys(t, "*"), 2*7)
}
